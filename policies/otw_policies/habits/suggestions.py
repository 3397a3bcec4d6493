"""Which suggestions are still worth the user's attention."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

MAX_SUGGESTIONS = 3
"""In one project."""
LAPSES_AFTER = timedelta(days=14)


class Suggestion(NamedTuple):
    habit: str
    project: str
    offered: datetime
    messages: int
    said: datetime


def lapsed(suggestions: Sequence[Suggestion], now: datetime, kept_for: timedelta) -> list[str]:
    """Those that were ignored for long, and those that better ones of their project crowd out."""
    places: Counter[str] = Counter()
    gone = []
    for each in sorted(suggestions, key=lambda each: (each.messages, each.said), reverse=True):
        fresh = now - each.offered < min(LAPSES_AFTER, kept_for)
        places[each.project] += fresh
        if not fresh or places[each.project] > MAX_SUGGESTIONS:
            gone.append(each.habit)
    return gone
