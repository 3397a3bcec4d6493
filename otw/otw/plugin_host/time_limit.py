"""Bound a plugin's call in the worker and the CLI, which have no deadline of their own."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from otw.plugin_host.registry import OutOfTime

QUICK_SECONDS = 10
# These call a model, download one, or start a host.
SLOW_SECONDS = {
    "import": 60,
    "otw_apply": 900,
    "otw_diagnose": 60,
    "otw_install": 60,
    "otw_judge": 600,
    "otw_read_history": 600,
    "otw_run_trial": 600,
    "otw_triage": 60,
    "otw_trust": 30,
    "otw_uninstall": 60,
}


@contextmanager
def time_limit(hook: str) -> Iterator[None]:
    """Raise `OutOfTime` in the main thread when a call to this hook has taken too long."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    seconds = SLOW_SECONDS.get(hook, QUICK_SECONDS)
    if sys.platform == "win32":  # No alarm there, and a simulated signal cannot end a system call.
        previous = signal.signal(signal.SIGBREAK, _expire)
        timer = threading.Timer(seconds, _thread.interrupt_main, [signal.SIGBREAK])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            signal.signal(signal.SIGBREAK, previous)
    else:
        previous = signal.signal(signal.SIGALRM, _expire)
        signal.alarm(seconds)
        try:
            yield
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, previous)


def _expire(*_: object) -> None:
    raise OutOfTime
