"""`python -m otw.worker`, as the hook starts it."""

import os
import sys
from contextlib import suppress
from importlib import import_module

from otw import config, faults
from otw.processes.stopping import stoppable
from otw.store.db import StoreMissing, fault_code
from otw.store.locks import lock

USUAL_DESCRIPTORS = 1024


def main() -> None:
    home = config.home()
    if sys.platform != "win32":
        os.closerange(3, _highest_descriptor() + 1)
        with suppress(PermissionError):  # A sandbox may forbid it.
            os.nice(5)
    os.chdir(os.path.abspath(os.sep))  # Or it would keep the project's folder from being deleted.
    try:
        _work(home)
    except (StoreMissing, FileNotFoundError, config.ConfigInvalid):
        pass  # The store was deleted, or the hook will have told the user.
    except Exception as error:  # noqa: BLE001
        faults.note(home, fault_code(error) or "worker-failed", error=error)


def _highest_descriptor() -> int:
    """Asked, since closing each up to the system's limit can take minutes."""
    try:
        return max(map(int, os.listdir("/dev/fd")))
    except (OSError, ValueError):
        return USUAL_DESCRIPTORS


def _work(home: str) -> None:
    while True:
        with lock(home, "worker", wait=False) as taken:
            if not taken:
                return
            # By name, so that a worker that finds the lock taken has cost next to nothing.
            shift = import_module("otw.worker.shift")
            with stoppable(home):
                outcome = shift.work(home)
        # A hook that appended in the meantime found the lock taken, and left its work to us.
        if outcome.stopped or not shift.has_news(home, outcome.seen):
            return


if __name__ == "__main__":
    main()
    os._exit(0)  # A thread that a plugin left running would keep every worker alive.
