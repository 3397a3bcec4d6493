"""Store what a report found, as if each turn had been judged when it happened."""

from collections.abc import Callable, Sequence

import attrs

from otw.actions.workspace import Workspace
from otw.lab.report.findings import Finding, Findings
from otw.lab.report.judging import require_unchanged
from otw.lab.report.known import Forgotten
from otw.lab.report.planning import Plan
from otw.lab.report.projects import Projects
from otw.learning.judges import with_nearest_habits
from otw.learning.recording import Recorder
from otw.store.projections.places import Place
from otw.store.queries.eligible import Eligible
from otw.store.rows import Where
from otw_events.judging import Turn, Verdict
from otw_events.values import Habit
from otw_policies.habits.relate import relate

TURNS_PER_TRANSACTION = 50
"""Few enough that no hook waits long for the store."""


@attrs.define
class Seeded:
    corrections: int = 0
    """Records, stated rules and one-offs included."""
    habits: int = 0
    held: int = 0
    known: int = 0
    """Turns that the store had already."""
    homeless: int = 0
    """Turns with no known directory."""
    paused: int = 0


def seed(
    space: Workspace,
    plan: Plan,
    projects: Projects,
    findings: Findings,
    progress: Callable[[int, int], object],
) -> Seeded:
    seeder = _Seeder(space, projects)
    by_turn: dict[str, list[Finding]] = {}
    for finding in sorted(findings.all, key=lambda each: each.prompt.time):
        by_turn.setdefault(finding.prompt.turn.id, []).append(finding)
    turns = []
    for found in by_turn.values():
        if (prompt := found[0].prompt) in plan.stored:
            seeder.seeded.known += 1
        elif not projects.of(prompt).id:
            seeder.seeded.homeless += 1
        else:
            turns.append(found)
    for start in range(0, len(turns), TURNS_PER_TRANSACTION):
        progress(start, len(turns))
        seeder.store_turns(turns[start : start + TURNS_PER_TRANSACTION])
    space.catch_up()
    return seeder.seeded


class _Seeder:
    def __init__(self, space: Workspace, projects: Projects) -> None:
        self.seeded = Seeded()
        self._space, self._projects = space, projects
        self._recorders: dict[str, Recorder] = {}
        self._stored: dict[tuple[str, str], str] = {}
        """By a project and a habit of the report, the stored habit that it became."""

    def store_turns(self, turns: Sequence[Sequence[Finding]]) -> None:
        store = self._space.store
        nearest = {finding: self._nearest(finding) for found in turns for finding in found}
        require_unchanged(self._space)
        with store.writing():
            forgotten = Forgotten(store)
            for found in turns:
                prompt = found[0].prompt
                if not self._projects.may_keep_text(prompt):
                    self.seeded.paused += 1
                elif not forgotten.has_turn(prompt.turn):
                    for finding in found:
                        if not forgotten.has_words(finding.verdict.quote):
                            self._record(finding, nearest[finding])

    def _nearest(self, finding: Finding) -> Sequence[Habit]:
        if not finding.verdict.lasting:
            return ()
        live = self._live(self._projects.of(finding.prompt))
        quote = Turn(id=finding.id, reply=finding.verdict.quote)
        return with_nearest_habits(self._space.plugins, live, quote).habits

    def _record(self, finding: Finding, nearest: Sequence[Habit]) -> None:
        space, prompt = self._space, finding.prompt
        place = self._projects.remembered(prompt)
        new = Recorder(space.store, "seed", finding.judge, approve=space.config.approve)
        event = self._recorders.setdefault(finding.judge, new).record(
            prompt.turn,
            self._related(finding, place, nearest),
            Where(prompt.host, prompt.session),
            place,
            prompt.time,
        )
        self._stored[place.id, finding.habit] = event.habit
        self.seeded.corrections += 1
        if event.habit == event.id and not event.superseded:
            self.seeded.habits += 1
            self.seeded.held += event.held

    def _related(self, finding: Finding, place: Place, nearest: Sequence[Habit]) -> Verdict:
        """The verdict, naming stored habits in place of the report's."""
        live = self._live(place)
        ours = (finding.habit, finding.replaces or "")
        repeats, replaces = (self._stored.get((place.id, habit), habit) for habit in ours)
        guessed = relate(finding.verdict.quote, [habit for habit in nearest if habit.id in live])
        return finding.verdict.replace(
            repeats=repeats if repeats in live else guessed[0],
            replaces=replaces if replaces in live else guessed[1],
        )

    def _live(self, place: Place) -> Eligible:
        return Eligible(self._space.store.db, self._space.reach(place))
