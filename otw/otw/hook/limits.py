"""Bound each plugin's call during a request."""

import faulthandler
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from otw import faults
from otw.pipeline.answer import Caller
from otw.plugin_host.registry import OutOfTime, Plugins
from otw.plugin_host.time_limit import QUICK_SECONDS, SLOW_SECONDS
from otw_launch.request import Request

SHARE_OF_DEADLINE = 0.7
"""What a third party's plugin may take, so that the rest of the reply is still in time."""
GRACE_SECONDS = 1.0
TICK_SECONDS = 0.05
BREATH_SECONDS = 0.002

Importing = Callable[[], AbstractContextManager[None]]
"""What a resident wraps around the import of a third party's plugin."""


class Limits:
    """otw's own plugins get far longer than the deadline: to cut one short on a busy machine would
    cost the user's words, or a model that the next request has to load again."""

    def __init__(
        self, request: Request, caller: Caller, plugins: Plugins, importing: Importing | None
    ) -> None:
        self._request = request
        self._caller = caller
        self._plugins = plugins
        self._importing = importing
        self._expires: float | None = None
        self._ticks = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Callable[[str], AbstractContextManager[None]]:
        if sys.platform != "win32" and self._ticks:
            signal.signal(signal.SIGALRM, self._tick)
            signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        return self._limit

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32" and self._ticks:
            signal.setitimer(signal.ITIMER_REAL, 0)

    @contextmanager
    def _limit(self, hook: str) -> Iterator[None]:
        plugin = self._plugins.running
        foreign = plugin.owner if plugin and not plugin.is_built_in else ""
        seconds: float = SLOW_SECONDS["import"]
        if foreign:
            self._caller.calling(foreign)
            seconds = SHARE_OF_DEADLINE * self._request.deadline
            if hook == "import" or not self._caller.is_waiting():
                seconds = max(seconds, QUICK_SECONDS)
            # It may swallow `OutOfTime`, or never return to Python. A resident can then just end.
            if self._importing:
                faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True)
        self._expires = time.monotonic() + seconds
        around = self._importing if foreign and hook == "import" else None
        try:
            with (around or nullcontext)():
                yield
        finally:
            self._expires = None
            if foreign:
                faulthandler.cancel_dump_traceback_later()
                self._caller.calling("")

    def _tick(self, *_: object) -> None:
        time.sleep(BREATH_SECONDS)  # A runaway regex would never let the other threads run.
        if (plugin := self._plugins.running) and self._expires and time.monotonic() > self._expires:
            self._expires = None
            faults.note(self._request.home, "plugin-hung", plugin.owner)
            raise OutOfTime
