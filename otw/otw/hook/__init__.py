"""`otw-hook HOST`: the guard. Whatever happens inside, the host gets a valid reply and status 0.

It parses no options, since a usage error's status 2 would block the user's prompt.
"""

import _signal  # type: ignore[import-not-found]  # `signal` builds three enums: 1 ms.
import _thread
import os
import sys
import time
from contextlib import suppress
from importlib import import_module

from otw import config, faults

DEADLINE_SECONDS = 2.0


class Guard:
    """Owns the real standard output, which only the reply may reach."""

    def __init__(self, stdout: int) -> None:
        self.reply = ""
        """What the host will get, even if time runs out now."""
        self.waiting_for = "timed-out"
        """The fault to note if it does."""
        self._stdout = stdout
        self._ending = _thread.RLock()

    def expire(self, *_: object) -> None:
        with self._ending:
            code = "plugin-hung" if faults.running else self.waiting_for
            faults.note(config.home(), code, faults.running)
            self.end()

    def end(self) -> None:
        with self._ending:
            with suppress(OSError), open(self._stdout, "wb") as stdout:
                stdout.write(self.reply.encode("utf-8", "replace"))
            os._exit(0)  # Skips 10 ms of teardown, and any thread that a plugin left running.


def main() -> None:
    try:
        guard = Guard(_take_stdout())
        _arm(guard)
        try:
            import_module("otw.hook.run").run(sys.argv[1] if sys.argv[1:] else "", guard)
        except BaseException as error:  # noqa: BLE001
            faults.note(config.home(), "hook-failed", error=error)
        finally:
            guard.end()
    finally:
        os._exit(0)


def deadline() -> float:
    with suppress(KeyError, ValueError):
        if 0 < (seconds := float(os.environ["OTW_DEADLINE"])) < float("inf"):
            return min(max(0.01, seconds), 3600)
    return DEADLINE_SECONDS


def _take_stdout() -> int:
    # Fill any stream that the host left closed, or the next file to be opened would become it.
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(null, True)
    stdout = os.dup(1)
    os.dup2(null, 1)
    if not config.debugging():
        os.dup2(null, 2)
    return stdout


def _arm(guard: Guard) -> None:
    """A thread ends a wait inside SQLite, which no signal does; a signal ends a runaway regex."""
    seconds = deadline()

    def watch() -> None:
        time.sleep(seconds)
        guard.expire()

    _thread.start_new_thread(watch, ())
    if sys.platform != "win32":
        _signal.signal(_signal.SIGALRM, guard.expire)
        _signal.setitimer(_signal.ITIMER_REAL, seconds)
