"""End the worker and the resident. Neither holds anything that the store does not."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from otw.files import private
from otw.store.locks import POLL_SECONDS, lock
from otw_launch import address

PATIENCE_SECONDS = 5
STARTING = "worker-starting.lock"
STARTING_SECONDS = 10


@contextmanager
def stoppable(home: str) -> Iterator[None]:
    """Publish this worker's process id. The second lock shows that the id is not a stale one."""
    with open(_pid_file(home), "w", encoding="ascii", opener=private) as file:
        file.write(str(os.getpid()))
    with lock(home, "worker-pid"):
        Path(home, STARTING).unlink(missing_ok=True)
        yield


def is_starting(home: str) -> bool:
    """A worker imports for a second before it takes its lock. It deletes the mark once it has."""
    try:
        return 0 <= time.time() - os.path.getmtime(Path(home, STARTING)) < STARTING_SECONDS
    except OSError:
        return False


def let_worker_start(home: str) -> None:
    while is_starting(home):
        time.sleep(POLL_SECONDS)


def stop_worker(home: str) -> None:
    let_worker_start(home)
    with suppress(OSError, ValueError):
        if os.path.exists(_pid_file(home)) and is_held(home, "worker-pid"):
            _stop(int(Path(_pid_file(home)).read_text("ascii")), home, "worker-pid")


def residents(home: str) -> dict[str, int]:
    """The process id of each resident that takes requests, by the name of its lock."""
    found = {}
    for card in Path(home, address.FOLDER).glob("*.card"):
        with suppress(OSError, ValueError):
            if is_held(str(card.parent), card.stem):
                found[card.stem] = address.read_card(str(card))[0]
    return found


def stop_residents(home: str) -> None:
    """The next hook starts a new one, with nothing in its memory."""
    for name, process in residents(home).items():
        with suppress(OSError):
            if process != os.getpid():
                _stop(process, os.path.join(home, address.FOLDER), name)


def is_held(folder: str, name: str) -> bool:
    with lock(folder, name, wait=False) as taken:
        return not taken


def _stop(process: int, folder: str, its_lock: str) -> None:
    os.kill(process, signal.SIGTERM)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while is_held(folder, its_lock) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS / 10)


def _pid_file(home: str) -> str:
    return os.path.join(home, "worker.pid")
