"""Serve hooks until there is a reason to leave.

Requests are answered one at a time, in the main thread: only there can each have the process's
environment and directory to itself, and only there can a runaway plugin be interrupted.

Leaving is the one cure for every trouble, and it is always safe. A hook that gets no answer starts
a successor and asks again.
"""

import os
import queue
import signal
import threading
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from otw import faults
from otw.hook.run import answer
from otw.pipeline.memory import Memory
from otw.processes import spawn
from otw.resident import errands, surroundings
from otw.resident.door import Door, Line
from otw.resident.installation import Installation
from otw.worker.transcripts import SETTLE_MS
from otw_launch.request import Request, starts_workers

IDLE_SECONDS = 30 * 60
LOOK_AROUND_SECONDS = 2.0
LONGEST_DELAY_SECONDS = 5.0
PLUGIN_PATIENCE_SECONDS = 0.25
"""How long a third party's plugin may keep another hook waiting."""
PATIENCE_IN_STARTS = 3
"""The same for otw's own work, in multiples of what starting a successor would take."""


class Call:
    """A hook on the line."""

    def __init__(self, line: Line) -> None:
        self.request = Request.restore(line.receive())
        self.taken = threading.Lock()
        """Whoever gets it first answers the call, or hangs up."""
        self.began = time.monotonic()
        self.plugin_began: float | None = None
        self._line = line
        self._reply: str | None = None

    def draft(self, reply: str) -> None:
        self._reply = reply

    def calling(self, plugin: str) -> None:
        self.plugin_began = time.monotonic() if plugin else None
        self._report(plugin, done=False)

    def is_waiting(self) -> bool:
        return not self.request.late and self._line.is_open()

    def finish(self) -> None:
        self._report("", done=True)
        self.hang_up()

    def hang_up(self) -> None:
        self._line.close()

    def _report(self, plugin: str, *, done: bool) -> None:
        with suppress(OSError):  # Its time ran out.
            self._line.send((self._reply, plugin, done))


class Errand(NamedTuple):
    request: Request
    """The last that left turns waiting. A worker would have had its environment."""
    due: float
    latest: float


class Server:
    def __init__(self, door: Door) -> None:
        self._door = door
        self._installation = Installation(since=door.opened)
        self._memory = Memory(door.place.home)
        self._calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self._read = surroundings.ReadAtImport()
        self._errand: Errand | None = None
        self._is_warm = False
        self._current: Call | None = None
        self._patience = PATIENCE_IN_STARTS * (time.time_ns() - door.opened) / 1e9

    def serve(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()
        last = time.monotonic()
        while self._door.is_open and not self._memory.is_spent:
            if self._errand and time.monotonic() >= self._errand.due:
                if self._is_out_of_date():
                    return
                self._run_errand(self._errand)
            wait = self._errand.due - time.monotonic() if self._errand else LOOK_AROUND_SECONDS
            try:
                call = self._calls.get(timeout=max(0, wait))
            except queue.Empty:
                if not self._errand and self._has_reason_to_leave(idle=time.monotonic() - last):
                    return
                continue
            if self._is_out_of_date() or not self._read.suit(call.request):
                return
            if call.taken.acquire(blocking=False):
                self._answer(call)
            last = time.monotonic()

    def close(self) -> None:
        self._door.close()
        self._memory.close_store()
        if self._errand:
            with surroundings.of(self._errand.request):
                spawn.start(self._memory.home)

    def _answer(self, call: Call) -> None:
        request, memory = call.request, self._memory
        call.began, self._current = time.monotonic(), call
        with surroundings.of(request):
            answer(request, call, memory, partial(self._read.noting, request))
            if not starts_workers():  # A sandbox's test may go on to copy or spoil the store.
                memory.close_store()
            elif memory.has_turns:
                self._plan_errand(request)
        memory.has_turns = False
        if memory.is_spent:
            self._door.close()
            memory.close_store()
        call.finish()
        self._current = None
        if not self._is_warm and self._calls.empty():
            self._is_warm = True
            errands.warm_up(memory)
        self._installation.note_imports()

    def _plan_errand(self, request: Request) -> None:
        """For when the transcript has settled. A stream of hooks cannot put it off for ever."""
        now = time.monotonic()
        latest = self._errand.latest if self._errand else now + LONGEST_DELAY_SECONDS
        self._errand = Errand(request, min(now + SETTLE_MS / 1000, latest), latest)

    def _run_errand(self, errand: Errand) -> None:
        with surroundings.of(errand.request):
            errands.prepare_turns(self._memory)
        self._errand = None

    def _has_reason_to_leave(self, idle: float) -> bool:
        self._memory.rest()
        return self._is_out_of_date() or idle >= IDLE_SECONDS

    def _is_out_of_date(self) -> bool:
        return not self._door.can_be_found() or self._installation.has_changed()

    def _accept(self) -> None:
        try:
            while True:
                threading.Thread(target=self._mind, args=[self._door.accept()], daemon=True).start()
        finally:
            self._door.close()

    def _mind(self, line: Line) -> None:
        """Queue a hook's request, and see that it does not wait behind one that is stuck."""
        try:
            call = Call(line)
        except (OSError, EOFError, ValueError, TypeError):
            line.close()
            return
        self._calls.put(call)
        while not call.taken.locked():
            if self._is_stuck():
                self._door.close()
            if not self._door.is_open and call.taken.acquire(blocking=False):
                call.hang_up()
            time.sleep(PLUGIN_PATIENCE_SECONDS / 5)

    def _is_stuck(self) -> bool:
        call, now = self._current, time.monotonic()
        if call is None or self._memory.is_upgrading:  # A successor could only wait for that too.
            return False
        if (began := call.plugin_began) is not None:
            return now - began > PLUGIN_PATIENCE_SECONDS
        return now - call.began > max(1.0, self._patience)


def serve(door: Door) -> None:
    def stop(*_: object) -> None:
        door.close(for_good=True)
        os._exit(0)

    signal.signal(signal.SIGTERM, stop)
    server = Server(door)
    try:
        server.serve()
    except Exception as error:  # noqa: BLE001
        faults.note(door.place.home, "hook-failed", error=error)
    server.close()
    os._exit(0)  # A plugin may have left a thread running.
