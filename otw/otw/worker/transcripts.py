"""Read what no hook carries from live sessions' transcripts."""

import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from otw.learning.recording import withdrawal
from otw.pipeline import intake
from otw.pipeline.record import append_observed, prompt_key
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import many, one, optional
from otw.store.log import Store
from otw.store.projections import queue, sessions
from otw.store.queries import transcripts
from otw.store.queries.transcripts import Unread
from otw.store.rows import Where, entry, to_ms
from otw_events.admin import TranscriptRead
from otw_events.history import Transcript
from otw_events.host import Observed, PromptSubmitted, ToolFinished
from otw_events.judging import TurnJudged

SETTLE_MS = 1000
"""A host writes its transcript, and runs its observing hooks, a moment after the event."""


def read_transcripts(store: Store, plugins: Plugins) -> None:
    for unread in transcripts.unread(store.db):
        time.sleep(_unsettled_seconds(unread))
        _take_in(store, plugins, unread)


def read_settled(store: Store, plugins: Plugins, most_bytes: int) -> None:
    """Read only those that need no waiting, and have little that is new."""
    for unread in transcripts.unread(store.db):
        path = _path(store, unread)
        size = os.path.getsize(path) if os.path.isfile(path) else 0
        if size - unread.offset <= most_bytes and not _unsettled_seconds(unread):
            _take_in(store, plugins, unread)


def _unsettled_seconds(unread: Unread) -> float:
    return min(max(0, unread.noted_at + SETTLE_MS - to_ms(datetime.now(UTC))), SETTLE_MS) / 1000


def _path(store: Store, unread: Unread) -> str:
    return store.texts(unread.noted).get("path", "")


def _take_in(store: Store, plugins: Plugins, unread: Unread) -> None:
    transcript = _read(plugins, unread.where.host, _path(store, unread), unread.offset)
    # Words typed while otw was paused or off are in the file too, and are not ours to keep.
    since = max(unread.since, transcripts.last_pause(store.db))
    for observed in transcript.observed:
        if not observed.time or to_ms(observed.time) >= since:
            _take(store, plugins, observed, unread.where)
    store.append(entry(TranscriptRead(noted=unread.noted, offset=transcript.offset), unread.where))


def _read(plugins: Plugins, host: str, path: str, offset: int) -> Transcript:
    found = None
    if os.path.isfile(path) and ("history", host) in installed():
        with suppress(PluginFault):
            reader = plugins.get("history", host)
            found = reader.call(
                "otw_read_transcript", optional(_usable), path=Path(path), offset=offset
            )
    return found or Transcript(observed=(), offset=offset)


def _usable(result: object) -> Transcript:
    transcript = one(Transcript)(result)
    return transcript.replace(observed=tuple(many(Observed)(transcript.observed)))


def _take(store: Store, plugins: Plugins, observed: Observed, where: Where) -> None:
    event, now = observed.event, datetime.now(UTC)
    if isinstance(event, ToolFinished):
        with store.writing():
            append_observed(store, observed, event, where, now, capture=True)
            if store.has(turn := prompt_key(store, where, "feedback", event.call)):
                dropped = TurnJudged(turn=turn, dropped="unconfirmed")
                store.append(entry(dropped, where), *withdrawal(store, turn, where))
    elif isinstance(event, PromptSubmitted):
        with suppress(PluginFault):
            origin = intake.origin_of(plugins, event, None)
            with store.writing():
                session, _ = sessions.load(store.db, *where[:3])
                kept, key = append_observed(store, observed, event, where, now, capture=True)
                if key and isinstance(kept, PromptSubmitted):
                    read = intake.classify(store, key, kept, origin, capture=True).replace(
                        joins=True
                    )
                    provider = observed.provider or queue.provider_of(store.db, *where[:2])
                    store.append(
                        *intake.queue_entries(read, origin.words, session, where, now, provider)
                    )
