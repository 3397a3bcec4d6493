"""Store what a report found, as if each turn had been judged when it happened."""

from collections.abc import Callable, Sequence
from functools import partial

import attrs

from otw.actions.workspace import Workspace
from otw.lab.report.findings import Finding, Findings
from otw.lab.report.judging import require_unchanged
from otw.lab.report.known import Forgotten
from otw.lab.report.planning import Plan
from otw.lab.report.scanning import Prompt
from otw.learning.lessons import Lesson, learn, let_lapse, proven
from otw.learning.rechecking import MAX_TURNS, kept_past, learned_checks, weaken
from otw.learning.recording import Recorder
from otw.learning.remembering import nearest_habits
from otw.store.projections.places import Place
from otw.store.queries import evidence, records
from otw.store.queries.eligible import Eligible
from otw.store.rows import Where
from otw_events.judging import Candidate, Verdict
from otw_events.values import Habit
from otw_policies.habits.earning import Earned, Past
from otw_policies.habits.evidence import by_words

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
    findings: Findings,
    progress: Callable[[int, int], object],
) -> Seeded:
    seeder = _Seeder(space, plan, findings)
    by_turn: dict[str, list[Finding]] = {}
    for finding in sorted(findings.all, key=lambda each: each.prompt.time):
        by_turn.setdefault(finding.prompt.turn.id, []).append(finding)
    turns = []
    for found in by_turn.values():
        if (prompt := found[0].prompt) in plan.stored:
            seeder.seeded.known += 1
        elif not plan.projects.of(prompt).id:
            seeder.seeded.homeless += 1
        else:
            turns.append(found)
    for start in range(0, len(turns), TURNS_PER_TRANSACTION):
        progress(start, len(turns))
        seeder.store_turns(turns[start : start + TURNS_PER_TRANSACTION])
    seeder.recheck()
    let_lapse(space.store, space.config.keep_days)
    space.catch_up()
    return seeder.count()


class _Seeder:
    def __init__(self, space: Workspace, plan: Plan, findings: Findings) -> None:
        self.seeded = Seeded()
        self._space, self._projects, self._findings = space, plan.projects, findings
        self._prompts = plan.prompts
        self._pasts: dict[str, Past] = {}
        self._new: set[str] = set()
        self._recorders: dict[str, Recorder] = {}
        self._stored: dict[tuple[str, str], str] = {}
        """By a project and a habit of the report, the stored habit that it became."""

    def store_turns(self, turns: Sequence[Sequence[Finding]]) -> None:
        store = self._space.store
        nearest = {finding: self._nearest(finding) for found in turns for finding in found}
        earned = {
            each: proven(each.verdict, each.prompt.turn, partial(self._past, each.prompt))
            for each in nearest
        }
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
                            self._record(finding, earned[finding], nearest[finding], forgotten)

    def recheck(self) -> None:
        """The history has grown since the checks that an earlier run learned from it."""
        store = self._space.store
        learned = learned_checks(store)
        for project, prompt in {self._projects.of(p).id: p for p in self._prompts}.items():
            if project in learned:
                weaken(store, learned[project], self._past(prompt))

    def count(self) -> Seeded:
        """Only at the end, since later turns confirm or crowd out a suggestion."""
        for habit in self._new:
            if said := records.records_of(self._space.store.db, habit):
                self.seeded.habits += 1
                self.seeded.held += all(record.held for record in said)
        return self.seeded

    def _nearest(self, finding: Finding) -> Sequence[Habit]:
        if not finding.verdict.lasting:
            return ()
        live = self._live(self._projects.of(finding.prompt))
        return nearest_habits(self._space.plugins, live, finding.verdict.quote)

    def _record(
        self, finding: Finding, earned: Earned, nearest: Sequence[Habit], forgotten: Forgotten
    ) -> None:
        space, prompt = self._space, finding.prompt
        place = self._projects.remembered(prompt)
        new = Recorder(space.store, "seed", finding.judge, approve=space.config.approve)
        lesson = Lesson(
            turn=prompt.turn,
            where=Where(prompt.host, prompt.session),
            place=place,
            said=prompt.time,
            provider=prompt.provider,
        )
        event = learn(
            self._recorders.setdefault(finding.judge, new),
            lesson,
            earned._replace(verdict=self._related(finding, earned.verdict, place, nearest)),
            [each for each in self._earlier(finding) if not forgotten.has_words(each.quote)],
            space.config.keep_days,
        )
        self.seeded.corrections += bool(event)
        if event and event.habit:
            self._stored[place.id, finding.habit] = event.habit
            if event.habit == event.id and not event.superseded:
                self._new.add(event.id)

    def _past(self, prompt: Prompt) -> Past:
        """The turns of a prompt's project, from its history and from the log."""
        place = self._projects.of(prompt)
        if place.id not in self._pasts:
            ours = (each for each in self._prompts if self._projects.of(each).id == place.id)
            self._pasts[place.id] = kept_past(
                self._space.store,
                place.ids,
                place.root,
                extra=[each.turn for each in ours if not each.captured][-MAX_TURNS:],
                objected=[each.prompt.turn.id for each in self._findings.all],
            )
        return self._pasts[place.id]

    def _earlier(self, finding: Finding) -> list[Candidate]:
        """History has messages that are too old for the store to keep as candidates."""
        again, found = finding.verdict.again, self._findings.candidates
        earlier = {turn: found[turn] for turn in again if turn in found}
        earlier |= {each.id: each for each in evidence.candidates_of(self._space.store.db, again)}
        return list(earlier.values())

    def _related(
        self, finding: Finding, verdict: Verdict, place: Place, nearest: Sequence[Habit]
    ) -> Verdict:
        """The verdict, naming stored habits in place of the report's."""
        live = self._live(place)
        ours = (finding.habit, finding.replaces or "")
        repeats, replaces = (self._stored.get((place.id, habit), habit) for habit in ours)
        if verdict.lifts:
            return verdict.replace(repeats=None, replaces=None, lifts=replaces)
        guessed = by_words(verdict, [habit for habit in nearest if habit.id in live])
        return verdict.replace(
            repeats=repeats if repeats in live else guessed.repeats,
            replaces=replaces if replaces in live else guessed.replaces,
        )

    def _live(self, place: Place) -> Eligible:
        return Eligible(self._space.store.db, self._space.reach(place))
