"""The console scripts.

Hooks start inside the user's project, where `PYTHONPATH=.` would let a folder named `otw` or a
`json.py` run in place of ours. So the scripts enter here, under a name that no project has, and
clean the import path before anything else is imported.
"""

import gc
import os
import sys


def hook() -> None:
    gc.disable()  # The process ends before any garbage matters.
    _distrust_working_directory()
    _main("otw.hook")


def cli() -> None:
    _distrust_working_directory()
    _main("otw.cli")


def _main(module: str) -> None:
    __import__(module)
    sys.modules[module].main()


def _distrust_working_directory() -> None:
    """Drop the project's folders from the import path, for child processes too."""
    entries = os.environ.pop("PYTHONPATH", "").split(os.pathsep)
    try:
        here = _resolved(os.getcwd()) if entries != [""] else ""
        doubted = [entry for entry in entries if here and _is_the_projects(entry, here)]
    except OSError:  # The working directory was deleted, so nothing can be imported from it.
        doubted = []
    dropped = {"", *map(os.path.abspath, doubted)}
    sys.path[:] = [entry for entry in sys.path if entry not in dropped]
    if trusted := [entry for entry in entries if os.path.isabs(entry) and entry not in doubted]:
        os.environ["PYTHONPATH"] = os.pathsep.join(trusted)


def _is_the_projects(entry: str, here: str) -> bool:
    """A folder in or above the working directory is, unless packages were installed into it."""
    folder = _resolved(entry)
    if not os.path.isabs(entry) or folder == here:
        return True
    if not (folder.startswith(here) or here.startswith(folder)):
        return False
    try:
        return not any(name.endswith(".dist-info") for name in os.listdir(folder))
    except OSError:
        return False


def _resolved(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")
