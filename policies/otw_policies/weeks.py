"""Corrections per 100 turns, week by week."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

FEWEST_TURNS = 30
"""In each half of a period. With fewer, a rise or a fall is mostly chance."""


class Rate(NamedTuple):
    corrections: int
    turns: int

    @property
    def per_100(self) -> float | None:
        return round(100 * self.corrections / self.turns, 1) if self.turns else None

    def as_json(self) -> dict[str, float | None]:
        return {"turns": self.turns, "corrections": self.corrections, "per100": self.per_100}


def week_of(time: datetime) -> date:
    """The Monday that starts a time's week."""
    return time.date() - timedelta(days=time.weekday())


def weeks_until(last: date, most: int, *, since: date) -> list[date]:
    """The Mondays from `since` to `last`, or only the latest ones."""
    count = min(most, (last - since).days // 7 + 1)
    return [last - timedelta(weeks=back) for back in reversed(range(count))]


def total(rates: Sequence[Rate]) -> Rate:
    return Rate(sum(rate.corrections for rate in rates), sum(rate.turns for rate in rates))


def halves(weeks: Sequence[Rate]) -> tuple[Rate, Rate] | None:
    """The earlier and the later half of some weeks, if both hold enough turns to compare."""
    earlier, later = total(weeks[: len(weeks) // 2]), total(weeks[len(weeks) // 2 :])
    return (earlier, later) if min(earlier.turns, later.turns) >= FEWEST_TURNS else None
