"""End a running worker. Its turns stay queued."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from otw.store.files import private
from otw.store.locks import POLL_SECONDS, lock

PATIENCE_SECONDS = 5


@contextmanager
def stoppable(home: str) -> Iterator[None]:
    """Publish this worker's process id. The second lock shows that the id is not a stale one."""
    with open(_pid_file(home), "w", encoding="ascii", opener=private) as file:
        file.write(str(os.getpid()))
    with lock(home, "worker-pid"):
        yield


def stop_worker(home: str) -> None:
    with suppress(OSError, ValueError):
        if os.path.exists(_pid_file(home)) and _is_running(home):
            with open(_pid_file(home), encoding="ascii") as file:
                os.kill(int(file.read()), signal.SIGTERM)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while _is_running(home) and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)


def _is_running(home: str) -> bool:
    with lock(home, "worker-pid", wait=False) as taken:
        return not taken


def _pid_file(home: str) -> str:
    return os.path.join(home, "worker.pid")
