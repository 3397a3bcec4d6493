"""An event on its way into the log, and on its way to the projections."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from otw_events.base import Event
from otw_events.encode import encode

GLOBAL = "global"
"""The `project` of a habit that applies everywhere."""

SYNCED = "sync"
"""The `host` of an event that came from another machine."""

DAY_MS = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MS = timedelta(milliseconds=1)


class Where(NamedTuple):
    host: str = ""
    session: str = ""
    agent: str = ""
    project: str = ""


class Row(NamedTuple):
    """A row of the log. Projections get it without its texts."""

    seq: int
    type: str
    version: int
    time: int
    host: str
    session: str
    agent: str
    project: str
    key: str | None
    data: dict[str, Any]
    stamp: int = 0
    """Its place in the order that all machines share, if it shapes habits."""


Entry = tuple[Row, dict[str, str]]
"""A row that has no `seq` yet, and its texts."""

NOWHERE = Where()


def entry(
    event: Event, where: Where = NOWHERE, *, key: str | None = None, time: datetime | None = None
) -> Entry:
    """Encode an event. Of two entries with one `key`, the log takes only the first."""
    data, texts = encode(event)
    moment = to_ms(time or datetime.now(UTC))
    row = Row(0, event.type, event.version, moment, *where, key, data)
    return row, {field: storable(body) for field, body in texts.items()}


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON and file names allow and SQLite refuses."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in text)
    return text


def to_ms(time: datetime) -> int:
    return (time - _EPOCH) // _MS


def from_ms(ms: int) -> datetime:
    return _EPOCH + ms * _MS
