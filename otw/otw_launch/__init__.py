"""The console scripts.

Hooks start inside the user's project, where `PYTHONPATH=.` would let a folder named `otw` or a
`json.py` run in place of ours. So the scripts enter here, under a name that no project has, and
clean the import path before anything else is imported.
"""

import os
import sys


def hook() -> None:
    _distrust_working_directory()
    _main("otw.hook")


def cli() -> None:
    _distrust_working_directory()
    _main("otw.cli")


def _main(module: str) -> None:
    __import__(module)
    sys.modules[module].main()


def _distrust_working_directory() -> None:
    """Drop the working directory and relative `PYTHONPATH` entries, for child processes too."""
    try:
        here = os.getcwd()
    except OSError:  # It was deleted.
        return
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    trusted = [e for e in entries if os.path.isabs(e) and os.path.realpath(e) != here]
    dropped = {os.path.abspath(entry) for entry in entries if entry not in trusted} | {"", here}
    sys.path[:] = [entry for entry in sys.path if entry not in dropped]
    if trusted:
        os.environ["PYTHONPATH"] = os.pathsep.join(trusted)
    else:
        os.environ.pop("PYTHONPATH", None)
