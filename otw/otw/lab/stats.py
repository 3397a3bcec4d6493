"""Is it working? The figures come from events' data, so they outlast the expiry of text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

import attrs

from otw.actions.workspace import Workspace
from otw.store.queries import usage
from otw.store.rows import GLOBAL, from_ms, to_ms
from otw_policies.weeks import Rate, week_of, weeks_until

DEFAULT_WEEKS = 12


@attrs.frozen
class Stats:
    since: date
    weeks: dict[date, Rate]
    """From the first week with a turn. Turns are a person's replies, captured live."""
    weekly: dict[date, Counter[str]]
    """Each week's share of `counts`."""
    counts: Counter[str]
    delivered: int
    """How many habits were put in front of the agent."""
    before: Counter[str]
    """By habit that was said more than once, how often that was before the agent had it."""
    repeated: Counter[str]
    """By habit, how often the user said it again after that."""

    def by_week(self, *names: str) -> list[int]:
        return [sum(counts[name] for name in names) for counts in self.weekly.values()]


def gather(space: Workspace, weeks: int, projects: Sequence[str] | None = None) -> Stats:
    """With `projects`, count only those ids. Judge calls belong to none, and always count."""
    db, this_week = space.store.db, week_of(datetime.now(UTC))
    since = this_week - timedelta(weeks=weeks - 1)
    start = to_ms(datetime.combine(since, time(), UTC))
    weekly: dict[date, Counter[str]] = defaultdict(Counter)
    for day, name, total in usage.tallies(db, start, projects):
        weekly[week_of(from_ms(day))][name] += total
    corrections = Counter(week_of(from_ms(at)) for at in usage.corrected_at(db, start, projects))
    busy = [week for week, counts in weekly.items() if counts["replies"]]
    shown = weeks_until(this_week, weeks, since=min(busy)) if busy else []
    sayings = [
        each
        for each in usage.sayings(db)
        if each.said >= start and (projects is None or each.project in {GLOBAL, *projects})
    ]
    return Stats(
        since=since,
        weeks={week: Rate(corrections[week], weekly[week]["replies"]) for week in shown},
        weekly={week: weekly[week] for week in shown},
        counts=sum(weekly.values(), Counter()),
        delivered=usage.count_given(db, start, projects),
        before=Counter(each.habit for each in sayings if not each.after),
        repeated=Counter(each.habit for each in sayings if each.after),
    )
