"""The hook's one path: read, normalize, append, hand over to a handler, and answer."""

from __future__ import annotations

import os
import sqlite3
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import attrs

from otw import config, faults
from otw.hook import chat, deadline
from otw.hook import payload as payloads
from otw.pipeline.record import where_of
from otw.pipeline.steps import handle
from otw.pipeline.visit import Visit
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import WrongType, many, one
from otw.processes import spawn
from otw.store import projections, spool
from otw.store.db import StoreError, fault_code
from otw.store.files import make_folder
from otw.store.log import HurriedStore
from otw.store.projections.activity import HOST_EVENTS
from otw.store.rows import Where, entry
from otw_events.host import Observed, PromptSubmitted, Reply
from otw_events.session import FaultNoted
from otw_policies.chat import chat_command

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.hook import Guard
    from otw.plugin_host.registry import Plugin
    from otw.store.log import Store

LOCK_WAIT_SECONDS = 0.4
OPENING_SHARE_OF_DEADLINE = 0.6
PROBE_ANSWER = "otw-probe-ok"
CONFIG_NOTICE = "otw is off, because its config.json is invalid. Run `otw doctor` to see why."


def run(host: str, guard: Guard) -> None:
    if not host:
        # A host that also runs another's hooks drops their arguments, and may refuse on silence.
        guard.reply = "{}"
        payloads.read()
        return
    home = config.home()
    try:
        settings, valid = config.load(home), True
    except config.ConfigInvalid:
        settings, valid = config.all_off(), False
    silent = config.switched_off() or os.environ.get("OTW_PROBE")
    if not silent:
        with suppress(OSError):  # Faults are noted there. If it cannot be made, the store says so.
            make_folder(home)
    plugins = Plugins(home, settings)
    adapter = plugins.get("host", host)
    try:
        try:
            guard.reply = _format(adapter, {}, Reply())
        finally:  # Even with no adapter, or the host's write would fail.
            guard.waiting_for = "payload-unfinished"
            data = payloads.read()
            guard.waiting_for = "timed-out"
        if os.environ.get("OTW_PROBE"):
            guard.reply = PROBE_ANSWER
        if silent:
            return
        payload = payloads.parse(data)
        guard.reply = _format(adapter, payload, Reply())
        observed = adapter.call("otw_parse", host_events, payload=payload)
        if events := [item for item in observed if not settings.excludes(item.cwd)]:
            reply = _answer(plugins, host, events) if valid else _refuse(home, host, events[-1])
            guard.reply = _format(adapter, payload, reply)
    except payloads.BadPayload as error:
        faults.note(home, str(error), adapter.owner)
    except PluginFault:
        pass  # The registry has noted it.
    except (StoreError, sqlite3.Error, OSError) as error:
        faults.note(home, fault_code(error) or "store-failed", error=error)


def _format(adapter: Plugin, payload: dict[str, Any], reply: Reply) -> str:
    return adapter.call("otw_format", one(str), payload=payload, reply=reply)


def host_events(result: object) -> list[Observed]:
    observed = many(Observed)(result)
    for item in observed:
        if getattr(item.event, "type", None) not in HOST_EVENTS:
            raise WrongType("Observed.event must be a host event")
        one(type(item.event))(item.event)
    return observed


def _open(home: str) -> HurriedStore:
    """A write that cannot wait is spooled. Opening waits longer: spooling needs the store's key."""
    store = HurriedStore.open(home, create=True, wait=OPENING_SHARE_OF_DEADLINE * deadline())
    store.db.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}")
    return store


def _answer(plugins: Plugins, host: str, events: Sequence[Observed]) -> Reply:
    replies = []
    with _open(plugins.home) as store:
        if not store.current:
            projections.create(store.db, temporary=True)
        if spool.paths(plugins.home):
            store.drain()  # Or the session would be read as it stood before those events.
        for observed in events:
            visit = Visit(store, plugins, host, observed)
            plugins.now = visit.now
            if command := _chat_command(observed):
                replies.append(chat.handle(visit, *command))
            elif not visit.paused:
                replies.append(handle(visit))
        if replies:
            wanted = spawn.is_wanted(store, plugins, events)
        else:  # A pause does not keep text for longer.
            wanted = store.current and spawn.has_text_to_delete(store, plugins)
    if wanted:
        spawn.start(plugins.home)
    parts = {name: [getattr(reply, name) for reply in replies] for name in attrs.fields_dict(Reply)}
    return Reply(**{name: "\n".join(filter(None, texts)) for name, texts in parts.items()})


def _chat_command(observed: Observed) -> tuple[str, str] | None:
    event = observed.event
    if isinstance(event, PromptSubmitted) and "answer" in observed.accepts and not event.automated:
        return chat_command(event.text)
    return None


def _refuse(home: str, host: str, observed: Observed) -> Reply:
    """With an invalid config, record only the fault, and tell the user once per session."""
    can_tell = "notice" in observed.accepts
    with _open(home) as store:
        first = can_tell and _note_once(store, where_of(host, observed)._replace(agent=""))
    if _chat_command(observed):
        return Reply(answer=CONFIG_NOTICE)
    return Reply(notice=CONFIG_NOTICE if first else "")


def _note_once(store: Store, where: Where) -> bool:
    event = FaultNoted(code="config-invalid")
    return store.append(entry(event, where, key=store.digest(event.code, *where)))[0]
