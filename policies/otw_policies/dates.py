"""Dates as people and programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECONDS_FROM = 1e11
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)[.日일]?(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(.*)")
_NAMED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def parse_time(value: object) -> datetime:
    """Read a time. One with no zone is UTC. Raises `ValueError`, also where it is ambiguous."""
    try:
        found = _parse(value)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None
    if found < _EPOCH:
        raise ValueError("is before 1970")
    return found


def _parse(value: object) -> datetime:
    if isinstance(value, str) and re.fullmatch(r"\s*\d{9,16}(\.\d+)?\s*", value):
        value = float(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _EPOCH + timedelta(seconds=value / 1000 if value > _MILLISECONDS_FROM else value)
    if isinstance(value, str):
        with suppress(ValueError):
            return datetime.fromisoformat(value)
        text = " ".join(value.upper().replace(",", " ").split())
        if found := _spelled(text.removesuffix("UTC").removesuffix("GMT").strip()):
            return found
        with suppress(ValueError):
            return parsedate_to_datetime(value)
    raise ValueError("is not a date; write it like 2026-11-02T09:30:00Z")


def _spelled(text: str) -> datetime | None:
    text = _with_year_first(text)
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=[+-]\d\d:?\d\d$)", "", text))
    text = re.sub(r"(?<=\d)(ST|ND|RD|TH)\b", "", text)
    for layout in (day + clock for day in ("%Y-%m-%d", *_NAMED) for clock in _CLOCKS):
        with suppress(ValueError):
            return datetime.strptime(text, layout).replace(tzinfo=UTC)
    return None


def _with_year_first(text: str) -> str:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, rest = match.groups()
    elif match := _YEAR_LAST.fullmatch(text):
        day, mark, month, year, rest = match.groups()
        if int(month) > 12:
            day, month = month, day
        elif mark != "." and int(month) != int(day) <= 12:
            raise ValueError("could be day first or month first; write it like 2026-11-02")
    else:
        return text
    return f"{year}-{month:0>2}-{day:0>2}{rest}"
