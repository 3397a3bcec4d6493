"""Keep a host's events while another program locks the database, and take them up afterwards."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import cattrs

from otw.pipeline import scoping, steps
from otw.pipeline.memory import Memory
from otw.pipeline.visit import Arrival, Visit
from otw.plugin_host.registry import PluginFault, Plugins
from otw.store import aside, pausing
from otw.store.hashing import digest
from otw.store.log import Store
from otw.store.rows import to_ms
from otw_events.decode import EVENT_TYPES
from otw_events.encode import converter, plain, without_text
from otw_events.host import Observed
from otw_policies.privacy.scrubbing import scrub

_WHERE = ("session", "cwd", "agent", "turn", "key", "transcript", "provider")


def keep(arrivals: Sequence[Arrival], plugins: Plugins) -> None:
    """Write no more than the log would have taken."""
    for number, arrival in enumerate(arrivals):
        observed = arrival.observed
        if not _is_paused(plugins, observed.cwd):
            kept = scrub(observed.event) if plugins.config.capture else without_text(observed.event)
            record = {
                "type": kept.type,
                "event": plain(kept),
                "where": {name: getattr(observed, name) for name in _WHERE},
                "host": arrival.host,
                "time": arrival.time.isoformat(),
                "id": arrival.id,
            }
            aside.put(plugins.home, f"{to_ms(arrival.time)}-{number:06}-{arrival.id}", record)


def take_up(store: Store, plugins: Plugins) -> bool:
    """Send what was kept through the pipeline, and say if there was any. Nobody awaits a reply."""
    taken, now = False, plugins.now
    for record in aside.take(store.home):
        with suppress(KeyError, TypeError, ValueError, cattrs.BaseValidationError):
            steps.handle(Visit(_arrival(record), store, plugins, Memory(store.home)))
            taken = True
    plugins.now = now
    return taken


def _arrival(record: dict[str, Any]) -> Arrival:
    event = converter.structure(record["event"], EVENT_TYPES[record["type"]])
    observed, time = (
        Observed(event=event, **record["where"]),
        datetime.fromisoformat(record["time"]),
    )
    return Arrival(observed, record["host"], time, record["id"], is_awaited=lambda: False)


def _is_paused(plugins: Plugins, cwd: str) -> bool:
    paused = {name for name, holds in pausing.marked(plugins.home).items() if holds}
    if paused and cwd:
        with suppress(PluginFault):
            if project := scoping.describe(plugins, cwd):
                return not paused.isdisjoint(("", *map(digest, (*project.keys, *project.former))))
    return "" in paused
