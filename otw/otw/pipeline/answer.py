"""A request's way, from the host's bytes to its reply. Start reading here."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

import attrs

from otw import faults
from otw.files import make_folder
from otw.pipeline import admit, aside, steps, trouble
from otw.pipeline.memory import Memory
from otw.pipeline.visit import Arrival, Visit
from otw.plugin_host.registry import Plugins
from otw.processes import spawn
from otw.store.db import StoreError, fault_code
from otw_events.host import Observed, PromptSubmitted, Reply, WindowOpened
from otw_launch.request import Request, is_set
from otw_policies.chat import chat_command

OPENING_SHARE_OF_DEADLINE = 0.5
PROBE_ANSWER = "otw-probe-ok"
_PASSING = ("store-locked", "store-outdated")


class Caller(Protocol):
    """The hook whose request this is."""

    def draft(self, reply: str) -> None:
        """Give it what to print, unless a better reply follows in time."""

    def calling(self, plugin: str) -> None:
        """Name the third party's plugin that is to blame if no answer comes, or none."""

    def is_waiting(self) -> bool: ...


class Chat(Protocol):
    """Answers commands typed in the chat."""

    def handle(self, visit: Visit, command: str, text: str) -> Reply: ...

    def handle_without_store(self, home: str, command: str, trouble: str) -> Reply: ...


@attrs.frozen
class Answering:
    request: Request
    caller: Caller
    memory: Memory
    plugins: Plugins
    config_is_valid: bool
    chat: Chat
    follow: Callable[[Visit], str] = lambda visit: ""
    """Takes up what has changed in the rules files, and gives a line for the user."""

    def answer(self) -> None:
        """Draft the reply in the host's own words. Raises `PluginFault` if its adapter fails."""
        request, home = self.request, self.request.home
        silent = is_set("OTW_OFF") or is_set("OTW_PROBE")
        if not silent:
            with suppress(OSError):  # Faults are noted there. If it fails, so will the store.
                make_folder(home)
        adapter = self.plugins.get("host", request.host)
        neutral = ""
        try:
            neutral = admit.worded(adapter, {}, Reply())
        finally:
            self.caller.draft(neutral)
        if is_set("OTW_PROBE"):
            self.caller.draft(PROBE_ANSWER)
        if silent:
            return
        if request.stranded:
            faults.note(home, "resident-unstarted")
        try:
            payload = admit.parse(request.payload)
        except admit.BadPayload as error:
            code = "payload-unfinished" if request.unfinished else str(error)
            faults.note(home, code, adapter.owner)
            return
        self.caller.draft(admit.worded(adapter, payload, Reply()))
        events = admit.events(adapter, payload, self.plugins.config)
        if events and (reply := self._reply(self._arrivals(events))) != Reply():
            self.caller.draft(admit.worded(adapter, payload, reply))

    def _arrivals(self, events: Sequence[Observed]) -> list[Arrival]:
        host, time = self.request.host, datetime.fromtimestamp(self.request.time, UTC)
        return [
            Arrival(observed, host, time, f"{self.request.id}-{number}", self.caller.is_waiting)
            for number, observed in enumerate(events)
        ]

    def _reply(self, arrivals: Sequence[Arrival]) -> Reply:
        if not self.config_is_valid:
            return self._without_store("config-invalid", arrivals)
        try:
            return self._visit_each(arrivals)
        except (StoreError, sqlite3.Error, OSError) as error:
            code = fault_code(error) or "store-failed"
            faults.note(self.request.home, code, error=error)
            self.memory.meet(code)
            return self._without_store(code, arrivals)

    def _visit_each(self, arrivals: Sequence[Arrival]) -> Reply:
        store = self.memory.store(OPENING_SHARE_OF_DEADLINE * self.request.deadline)
        taken_up = aside.take_up(store, self.plugins)
        replies = []
        for arrival in arrivals:
            visit = Visit(arrival, store, self.plugins, self.memory)
            if command := _chat_command(visit.observed):
                replies.append(self.chat.handle(visit, *command))
            elif not visit.paused:
                replies.append(Reply(notice=self.follow(visit)))
                self.memory.catch_up(store)
                replies.append(steps.handle(visit))
            elif isinstance(visit.observed.event, WindowOpened):  # A resume then brings the brief.
                visit.observe(visit.observed.event)
            self.memory.catch_up(store)
        if replies:
            events = [arrival.observed for arrival in arrivals]
            wanted = taken_up or spawn.is_wanted(store, self.plugins, events)
            self.memory.has_turns |= not wanted and spawn.has_turns(store, self.plugins, events)
        else:  # A pause does not keep text for longer.
            wanted = spawn.has_text_to_delete(store, self.plugins)
        if wanted:
            spawn.start(store.home)
        return _joined(replies)

    def _without_store(self, code: str, arrivals: Sequence[Arrival]) -> Reply:
        """Keep what can be kept, and say what is wrong."""
        home, last = self.request.home, arrivals[-1]
        if code in _PASSING:
            try:
                aside.keep([a for a in arrivals if not _chat_command(a.observed)], self.plugins)
                spawn.start(home)  # It waits for the lock.
            except OSError:
                code = "store-unwritable"
        if command := _chat_command(last.observed):
            return self.chat.handle_without_store(home, command[0], trouble.line(code))
        heard = "notice" in last.observed.accepts and last.is_awaited()
        if heard and trouble.is_news(home, code, last.host, last.observed.session):
            return Reply(notice=trouble.line(code))
        return Reply()


def _chat_command(observed: Observed) -> tuple[str, str] | None:
    event = observed.event
    if isinstance(event, PromptSubmitted) and "answer" in observed.accepts and not event.automated:
        return chat_command(event.text)
    return None


def _joined(replies: Sequence[Reply]) -> Reply:
    parts = {name: [getattr(reply, name) for reply in replies] for name in attrs.fields_dict(Reply)}
    return Reply(**{name: "\n".join(filter(None, texts)) for name, texts in parts.items()})
