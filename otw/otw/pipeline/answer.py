"""A request's way, from the host's bytes to its reply. Start reading here."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

import attrs

from otw import faults
from otw.pipeline import admit, steps
from otw.pipeline.memory import Memory
from otw.pipeline.record import where_of
from otw.pipeline.visit import Arrival, Visit
from otw.plugin_host.registry import Plugins
from otw.processes import spawn
from otw.store.db import StoreError, fault_code
from otw.store.files import make_folder
from otw.store.rows import entry
from otw_events.host import Observed, PromptSubmitted, Reply, WindowOpened
from otw_events.session import FaultNoted
from otw_launch.request import Request, is_set
from otw_policies.chat import chat_command

OPENING_SHARE_OF_DEADLINE = 0.6
PROBE_ANSWER = "otw-probe-ok"
CONFIG_NOTICE = "otw is off, because its config.json is invalid. Run `otw doctor` to see why."


class Caller(Protocol):
    """The hook whose request this is."""

    def draft(self, reply: str) -> None:
        """Give it what to print, unless a better reply follows in time."""

    def calling(self, plugin: str) -> None:
        """Name the third party's plugin that is to blame if no answer comes, or none."""

    def is_waiting(self) -> bool: ...


@attrs.frozen
class Answering:
    request: Request
    caller: Caller
    memory: Memory
    plugins: Plugins
    config_is_valid: bool
    chat: Callable[[Visit, str, str], Reply]
    """Answers a command typed in the chat."""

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
        try:
            payload = admit.parse(request.payload)
        except admit.BadPayload as error:
            code = "payload-unfinished" if request.unfinished else str(error)
            faults.note(home, code, adapter.owner)
            return
        self.caller.draft(admit.worded(adapter, payload, Reply()))
        events = admit.events(adapter, payload, self.plugins.config)
        if events and (reply := self._reply(events)) != Reply():
            self.caller.draft(admit.worded(adapter, payload, reply))

    def _reply(self, events: Sequence[Observed]) -> Reply:
        try:
            return self._visit_each(events) if self.config_is_valid else self._refuse(events[-1])
        except (StoreError, sqlite3.Error, OSError) as error:
            self.memory.close_store()
            faults.note(self.request.home, fault_code(error) or "store-failed", error=error)
            return Reply()

    def _visit_each(self, events: Sequence[Observed]) -> Reply:
        store = self.memory.store(OPENING_SHARE_OF_DEADLINE * self.request.deadline)
        replies = []
        for arrival in self._arrivals(events):
            observed, visit = arrival.observed, Visit(arrival, store, self.plugins, self.memory)
            if command := _chat_command(observed):
                replies.append(self.chat(visit, *command))
            elif not visit.paused:
                replies.append(steps.handle(visit))
            elif isinstance(observed.event, WindowOpened):  # So that a resume brings the brief.
                visit.observe(observed.event)
            self.memory.catch_up(store)
        if replies:
            wanted = spawn.is_wanted(store, self.plugins, events)
        else:  # A pause does not keep text for longer.
            wanted = store.current and spawn.has_text_to_delete(store, self.plugins)
        if wanted:
            spawn.start(store.home)
        return _joined(replies)

    def _arrivals(self, events: Sequence[Observed]) -> list[Arrival]:
        host, time = self.request.host, datetime.fromtimestamp(self.request.time, UTC)
        return [
            Arrival(observed, host, time, f"{self.request.id}-{number}", self.caller.is_waiting)
            for number, observed in enumerate(events)
        ]

    def _refuse(self, observed: Observed) -> Reply:
        """With an invalid config, record only the fault, and tell the user once per session."""
        store = self.memory.store(OPENING_SHARE_OF_DEADLINE * self.request.deadline)
        where = where_of(self.request.host, observed)._replace(agent="")
        event = FaultNoted(code="config-invalid")
        once = entry(event, where, key=store.digest(event.code, *where))
        first = "notice" in observed.accepts and store.append(once)[0]
        if _chat_command(observed):
            return Reply(answer=CONFIG_NOTICE)
        return Reply(notice=CONFIG_NOTICE if first else "")


def _chat_command(observed: Observed) -> tuple[str, str] | None:
    event = observed.event
    if isinstance(event, PromptSubmitted) and "answer" in observed.accepts and not event.automated:
        return chat_command(event.text)
    return None


def _joined(replies: Sequence[Reply]) -> Reply:
    parts = {name: [getattr(reply, name) for reply in replies] for name in attrs.fields_dict(Reply)}
    return Reply(**{name: "\n".join(filter(None, texts)) for name, texts in parts.items()})
