"""A line's time."""

from datetime import datetime

from otw_policies.dates import parse_time

Stamp = str | float | None


def read_time(stamp: Stamp, fallback: datetime) -> datetime:
    """A time that is missing, unreadable or ambiguous is `fallback`."""
    try:
        return parse_time(stamp)
    except ValueError:
        return fallback
