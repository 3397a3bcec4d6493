"""A project's checks and reminders, compiled and indexed once for all the calls made there."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from itertools import islice

import attrs

from otw.pipeline.visit import Visit
from otw.store.queries.guards import Watch, turning_points, watches
from otw_events.checks import Check, Near
from otw_policies.checks.index import Index
from otw_policies.checks.kinds import Rule, compile_check
from otw_policies.checks.nearness import Vicinity
from otw_policies.recall.budgets import MAX_REMINDERS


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
    """Where some habits are shown without interrupting."""

    habits: list[str]
    """Oldest first."""
    vicinity: Vicinity
    again: bool
    """It is the habit's `near`. Otherwise it is its `paths`, and shows it only the first time."""


class Rulebook:
    """Of equal checks, only the oldest is indexed, matched and tracked. It stands for its twins."""

    def __init__(self, found: Iterable[Watch]) -> None:
        self.guards: list[Guard] = []
        self.at_calls: Index[Guard] = Index()
        self.at_answers: list[Guard] = []
        self.at_finish: dict[str, Guard] = {}
        """By id, since one matters only in a session that has marks for it."""
        self.cues: Index[Cue] = Index()
        self._oldest: dict[Hashable, Guard] = {}
        self._twins: dict[Guard, list[Guard]] = {}
        self._cues: dict[Hashable, Cue] = {}
        for watch in found:
            for seq, check in watch.checks.items():
                self._add_guard(watch, seq, check)
            if any(not pattern.startswith("!") for pattern in watch.paths):
                self._add_cue(watch.habit, Near(paths=watch.paths), (), again=False)
            if watch.near:
                self._add_cue(watch.habit, watch.near, watch.paths, again=True)
        for twins in self._twins.values():
            twins.sort(key=lambda twin: not (twin.watch.firm or twin.watch.ask))

    def with_twins(self, guards: Iterable[Guard], is_off: Callable[[str], bool]) -> list[Guard]:
        """Those that are on, and of each check no more than a reply could quote."""
        on = ((twin for twin in self._twins[guard] if not is_off(twin.habit)) for guard in guards)
        return [twin for twins in on for twin in islice(twins, MAX_REMINDERS)]

    def _add_guard(self, watch: Watch, seq: int, check: Check) -> None:
        likeness = (check, watch.paths, *map(tuple, watch.ceded), watch.local)
        if oldest := self._oldest.get(likeness):
            guard = attrs.evolve(oldest, watch=watch)
        else:
            rule = compile_check(check, watch.paths, ceded=watch.ceded, local=watch.local)
            guard = oldest = self._oldest[likeness] = Guard(
                watch, seq, rule, f"{watch.habit}.{seq}"
            )
            self.at_calls.add(guard, rule.keys())
            if check.on == "answer":
                self.at_answers.append(guard)
            elif check.on == "finish":
                self.at_finish[guard.id] = guard
        self._twins.setdefault(oldest, []).append(guard)
        self.guards.append(guard)

    def _add_cue(self, habit: str, near: Near, paths: tuple[str, ...], *, again: bool) -> None:
        if (cue := self._cues.get((near, paths, again))) is None:
            cue = self._cues[near, paths, again] = Cue([], Vicinity(near, paths), again)
            self.cues.add(cue, cue.vicinity.keys())
        cue.habits.append(habit)


def rulebook(visit: Visit) -> Rulebook:
    if not visit.place.id:
        return Rulebook(())
    db, reach = visit.store.db, visit.reach
    times = visit.cached((turning_points, reach.projects), lambda: turning_points(db, reach))
    period = bisect_right(times, reach.now)
    return visit.cached((Rulebook, reach.projects, period), lambda: Rulebook(watches(db, reach)))
