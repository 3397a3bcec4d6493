"""`python -m otw.worker`, as the hook starts it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from otw import config, faults
from otw.processes.stopping import STARTING, stoppable
from otw.store.db import StoreMissing, fault_code
from otw.store.locks import lock
from otw.worker import shift
from otw_launch.detach import settle


def main() -> None:
    home = config.home()
    settle()
    if sys.platform != "win32":
        with suppress(PermissionError):  # A sandbox may forbid it.
            os.nice(5)
    try:
        _work(home)
    except (StoreMissing, FileNotFoundError, config.ConfigInvalid):
        pass  # The store was deleted, or the hook will have told the user.
    except Exception as error:  # noqa: BLE001
        faults.note(home, fault_code(error) or "worker-failed", error=error)


def _work(home: str) -> None:
    while True:
        with lock(home, "worker", wait=False) as taken:
            if not taken:
                Path(home, STARTING).unlink(missing_ok=True)
                return
            with stoppable(home):
                outcome = shift.work(home)
        # A hook that appended in the meantime found the lock taken, and left its work to us.
        if outcome.stopped or not shift.has_news(home, outcome.seen):
            return


if __name__ == "__main__":
    main()
    os._exit(0)  # A thread that a plugin left running would keep every worker alive.
