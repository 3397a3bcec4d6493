"""A project's checks and reminders, compiled and indexed once for all the calls made there."""

from bisect import bisect_right
from collections.abc import Iterable

import attrs

from otw.pipeline.visit import Visit
from otw.store.queries.guards import Watch, turning_points, watches
from otw_events.checks import Near
from otw_policies.checks.index import Index
from otw_policies.checks.kinds import Rule, compile_check
from otw_policies.checks.nearness import Vicinity


@attrs.frozen(eq=False)
class Guard:
    """One of a habit's checks."""

    watch: Watch
    seq: int
    """Of the event that gave the check."""
    rule: Rule
    id: str
    """What a session's marks for it are kept under."""

    @property
    def habit(self) -> str:
        return self.watch.habit


@attrs.frozen(eq=False)
class Cue:
    """Where a habit is shown without interrupting."""

    habit: str
    vicinity: Vicinity
    again: bool
    """It is the habit's `near`. Otherwise it is its `paths`, and shows it only the first time."""


class Rulebook:
    def __init__(self, found: Iterable[Watch]) -> None:
        self.guards: list[Guard] = []
        self.at_calls: Index[Guard] = Index()
        self.cues: Index[Cue] = Index()
        for watch in found:
            self.guards += guards_of(watch)
            if any(not pattern.startswith("!") for pattern in watch.paths):
                self._add_cue(Cue(watch.habit, Vicinity(Near(paths=watch.paths)), again=False))
            if watch.near:
                self._add_cue(Cue(watch.habit, Vicinity(watch.near, watch.paths), again=True))
        for guard in self.guards:
            self.at_calls.add(guard, guard.rule.keys())
        self.at_stops = [each for each in self.guards if each.rule.check.on in ("finish", "answer")]

    def _add_cue(self, cue: Cue) -> None:
        self.cues.add(cue, cue.vicinity.keys())


def guards_of(watch: Watch) -> list[Guard]:
    oldest = {check: seq for seq, check in reversed(watch.checks.items())}
    return [
        Guard(
            watch,
            seq,
            compile_check(check, watch.paths, ceded=watch.ceded, local=watch.local),
            f"{watch.habit}.{seq}",
        )
        for check, seq in oldest.items()
    ]


def rulebook(visit: Visit) -> Rulebook:
    if not visit.place.id:
        return Rulebook(())
    db, reach = visit.store.db, visit.reach
    times = visit.cached((turning_points, reach.projects), lambda: turning_points(db, reach))
    period = bisect_right(times, reach.now)
    return visit.cached((Rulebook, reach.projects, period), lambda: Rulebook(watches(db, reach)))
