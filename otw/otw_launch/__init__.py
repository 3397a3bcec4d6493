"""Where each of otw's processes begins, and the client that hooks are.

Hooks start inside the user's project, where `PYTHONPATH=.` would let a folder named `otw` or a
`json.py` run in place of ours. So every process enters here, under a name that no project has, and
imports the rest only once the import path is clean.

This package runs for every event, so it imports next to nothing: not even `typing`.
"""

# ruff: noqa: PLC0415

import gc
import os
import sys

_RARELY = 200_000
"""New objects between garbage collections, while imports make many and no garbage."""


def hook() -> None:
    """`otw-hook HOST`. It parses no options: a usage error's status 2 would block the prompt."""
    _prepare()
    gc.disable()  # The process ends before any garbage matters.
    from otw_launch import client

    client.main()


def cli() -> None:
    """`otw`."""
    _prepare()
    gc.set_threshold(_RARELY)
    from otw.cli import main

    try:
        main()
    finally:
        gc.freeze()  # The teardown then skips a last collection.


def courier() -> None:
    """Deliver the request on stdin, for a hook whose time ran out."""
    from otw_launch import client, detach

    detach.settle()
    client.deliver_late()


def resident() -> None:
    """Listen first: hooks can then queue up while the pipeline loads, and a rival ends at once."""
    from otw_launch import address, detach, locking

    detach.settle()
    place = address.Place(sys.argv[1])
    if (lock := locking.claim(place)) is not None:
        from otw.resident.door import Door

        door = Door(place, lock)
        try:
            usual = gc.get_threshold()
            gc.set_threshold(_RARELY)
            from otw.resident.server import serve

            gc.freeze()
            gc.set_threshold(*usual)
            serve(door)
        finally:
            door.close()


def _prepare() -> None:
    _distrust_working_directory()
    # The threads that numpy would start cost more than they save on arrays as small as otw's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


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
