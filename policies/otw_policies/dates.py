"""Dates as people and programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECONDS_FROM = 1e11
"""As seconds, this number would lie in the year 5138."""
_MAX_CHARS = 100
_NOT_A_DATE = "is not a date; write it like 2026-11-02T09:30:00Z"
_TIMESTAMP = re.compile(r"\d{9,16}(\.\d+)?")
_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
"""The library would read "GMT+1" as POSIX does, an hour behind."""
_MAIL_ZONES = {
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1\d")


def parse_time(value: object) -> datetime:
    """Read a time. One with no zone is UTC. Raises `ValueError`, also where it is ambiguous."""
    try:
        found = _parse(value.strip() if isinstance(value, str) else value)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None
    if found < _EPOCH:
        raise ValueError("is before 1970")
    return found


def _parse(value: object) -> datetime:
    if isinstance(value, str) and _TIMESTAMP.fullmatch(value):
        value = float(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _EPOCH + timedelta(seconds=value / 1000 if value > _MILLISECONDS_FROM else value)
    if not isinstance(value, str) or len(value) > _MAX_CHARS:
        raise ValueError(_NOT_A_DATE)
    with suppress(ValueError):  # What programs write, read a hundred times as fast.
        return datetime.fromisoformat(value)
    return _spelled(_BEFORE_OFFSET.sub("", value))


def _spelled(text: str) -> datetime:
    year_last = _YEAR_LAST.search(text) if not re.match(r"\d{4}", text) else None
    dotted = bool(year_last and year_last[1] == ".")
    # A part that the text leaves out comes from the default, so two defaults show it up.
    one = _read(text, _EPOCH.replace(tzinfo=None), dayfirst=dotted)
    if one != _read(text, one.replace(1972, 3, 3, 0, 0, 0, 0, None), dayfirst=dotted):
        raise ValueError(_NOT_A_DATE)
    if year_last and not dotted and one != _read(text, one, dayfirst=True):
        raise ValueError("could be day first or month first; write it like 2026-11-02")
    return one


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, *"年月日년월일"]  # noqa: RUF012


def _read(text: str, default: datetime, *, dayfirst: bool) -> datetime:
    try:
        return parser.parse(text, _Words(), default=default, dayfirst=dayfirst, tzinfos=_zone)
    except parser.ParserError:
        raise ValueError(_NOT_A_DATE) from None


def _zone(name: str | None, offset: int | None) -> int | None:
    if not name or offset is not None:
        return offset
    if name not in _MAIL_ZONES:
        raise ValueError(f"has the zone {name}; write its offset, as in 2026-11-02T09:30:00+01:00")
    return _MAIL_ZONES[name] * 3600
