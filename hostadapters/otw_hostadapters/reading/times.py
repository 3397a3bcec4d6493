"""A line's time, however it is spelled."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

Stamp = str | float | None

MILLISECONDS_FROM = 1e11
"""As seconds, this number would lie in the year 5138."""
DAYS = ("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%b %d %Y", "%B %d %Y")
CLOCKS = (" %H:%M:%S", " %H:%M:%S.%f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "")
MAX_STAMP_CHARS = 64


def read_time(stamp: Stamp, fallback: datetime) -> datetime:
    """Read a time, as UTC if it names no zone. An unreadable or ambiguous one is `fallback`."""
    if stamp is None:
        return fallback
    try:
        time = _from_text(stamp) if isinstance(stamp, str) else _from_number(stamp)
        if time.tzinfo is UTC:
            return time
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return fallback


def _from_number(number: float) -> datetime:
    return datetime.fromtimestamp(number / 1000 if number > MILLISECONDS_FROM else number, UTC)


def _from_text(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _from_other_spelling(text[:MAX_STAMP_CHARS].strip().upper().removesuffix(" UTC"))


def _from_other_spelling(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    with suppress(ValueError):
        return _from_number(float(text))
    readings = set()
    for day in DAYS:
        for clock in CLOCKS:
            with suppress(ValueError):
                readings.add(datetime.strptime(text.replace(",", "") + "Z", f"{day}{clock}%z"))
    return readings.pop() if len(readings) == 1 else parsedate_to_datetime(text)
