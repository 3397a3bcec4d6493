"""Append host events, so that each counts once however often it is delivered."""

import os
from datetime import datetime

from otw.store.log import Store
from otw.store.queries.changes import last_of_agent
from otw.store.rows import Where, entry, storable, to_ms
from otw_events.base import Event
from otw_events.encode import without_text
from otw_events.host import Observed, PromptSubmitted
from otw_policies.privacy.scrubbing import NAME_CHARS, scrub

COPY_WITHIN_MS = 2000
_LIKENESS = 8


def where_of(host: str, observed: Observed, project: str = "") -> Where:
    session, agent = (storable(name[:NAME_CHARS]) for name in (observed.session, observed.agent))
    return Where(host, session, agent, project)


def prompt_key(store: Store, where: Where, via: str, call: str) -> str:
    """The key of words that belong to a call, whether a hook or the transcript brings them."""
    return event_key(store, where, PromptSubmitted.type, f"{via}:{call}")


def event_key(store: Store, where: Where, name: str, key: str) -> str:
    return store.digest(where.host, where.session, name, key)


def append_observed(
    store: Store,
    observed: Observed,
    event: Event,
    where: Where,
    now: datetime,
    *,
    capture: bool,
    delivery: str = "",
) -> tuple[Event, str | None]:
    """Return the event as it is kept, and its key, which is `None` if it was a copy.

    An event that its host gave no id is known again by the id of its `delivery`.
    """
    if call := getattr(event, "call", ""):
        event = event.replace(call=storable(call[:NAME_CHARS]))
    kept = scrub(event) if capture else without_text(event)
    with store.writing():
        if isinstance(event, PromptSubmitted) and event.call:
            key = prompt_key(store, where, event.via, event.call)
        elif observed.key or call:
            key = event_key(store, where, event.type, call or observed.key)
        else:
            # The key starts with a hash of the content, by which the next event can tell a copy.
            likeness = store.digest(observed.turn, observed.event)[:_LIKENESS]
            key = likeness + store.digest(delivery or os.urandom(8))[:_LIKENESS]
            for last, time in last_of_agent(store.db, where):
                if (last or "").startswith(likeness) and to_ms(now) - time < COPY_WITHIN_MS:
                    return kept, None
        (fresh,) = store.append(entry(kept, where, key=key, time=now))
    return kept, key if fresh else None
