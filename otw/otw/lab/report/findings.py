"""The corrections and rules found so far, gathered into habits as they come."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest

import attrs

from otw.lab.report.known import Forgotten, Ruling
from otw.lab.report.planning import Plan
from otw.lab.report.scanning import Prompt
from otw.learning.judges import Judge
from otw.learning.remembering import ALL_HABITS_UP_TO, NEAREST_HABITS
from otw.store.queries.evidence import MAX_CANDIDATES
from otw_events.judging import Candidate, Verdict
from otw_events.values import Habit
from otw_policies.grammar import stands_alone
from otw_policies.habits.evidence import Standing, as_candidate, by_words, clarity, standing
from otw_policies.habits.gist import gist
from otw_policies.judging.looking_back import Memory
from otw_policies.text.words import terms

HABITS_PER_WORD = 50
OPENING_CHARS = 200
"""A request is a prompt cut short, so only its opening can be compared."""


@attrs.define(eq=False)
class Finding:
    id: str
    prompt: Prompt
    verdict: Verdict
    judge: str
    habit: str
    """The id of the finding that made it one, or a stored habit's. It spans projects."""
    replaces: str | None
    stands: Standing
    """What it has become by now, which a later message may change."""

    @property
    def lasts(self) -> bool:
        return self.stands in {"suggestion", "habit"} and not self.verdict.lifts

    @property
    def held(self) -> bool:
        return self.lasts and (self.verdict.held or self.stands == "suggestion")


class Findings:
    def __init__(self, plan: Plan, forgotten: Forgotten, dropped: Iterable[str]) -> None:
        self.all: list[Finding] = []
        self.candidates: dict[str, Candidate] = {}
        self._plan = plan
        self._erased = {prompt.turn.reply[:OPENING_CHARS] for prompt in plan.forgotten}
        self._is_forgotten = forgotten.has_words
        self._dropped = set(dropped)
        self._habits: dict[str, list[Finding]] = defaultdict(list)
        self._by_turn: dict[str, Finding] = {}
        self._by_project: dict[str, list[Finding]] = defaultdict(list)
        self._habit_of: dict[str, str] = {}
        self._by_gist: dict[str, str] = {}
        self._by_word: dict[str, list[str]] = defaultdict(list)

    def add(self, prompt: Prompt, ruling: Ruling) -> None:
        for index, verdict in enumerate(ruling.verdicts):
            if self._is_forgotten(verdict.quote):
                self._erased.add(verdict.quote)
            else:
                self._add(f"{prompt.turn.id}-{index}", prompt, verdict, ruling.judge)

    def is_erased(self, text: str) -> bool:
        """Whether a text holds words that the user had otw forget, and that history still has."""
        return any(words in text for words in self._erased)

    def conceal(self, prompt: Prompt) -> None:
        """A turn's request is the prompt before it, which may be one that the user erased."""
        if self.is_erased(prompt.turn.request):
            prompt.turn = prompt.turn.replace(request="")

    def beside(self, stored: Memory, project: str, judge: Judge) -> Memory:
        """Add to what the store knows of a project whatever of these a judge may be shown."""
        found = [
            each
            for each in self._by_project[project][-2 * MAX_CANDIDATES :]
            if judge.may_see(each.prompt.host, each.prompt.provider)
        ]
        live: dict[str, list[Finding]] = defaultdict(list)
        for each in found:
            if each.lasts and not each.held and each.prompt not in self._plan.stored:
                live[each.habit].append(each)
        for habit in (*(each.id for each in stored.habits), *(each.replaces for each in found)):
            live.pop(habit or "", None)
        unsure = (_turn_of(each.prompt) for each in found if each.stands != "habit")
        candidates = {turn: self.candidates[turn] for turn in unsure if turn in self.candidates}
        candidates |= {each.id: each for each in stored.candidates}
        habits = dict(list(live.items())[-ALL_HABITS_UP_TO:])
        checks = ((habit, each.verdict.check) for habit, said in habits.items() for each in said)
        return attrs.evolve(
            stored,
            habits=[*stored.habits, *map(_as_habit, habits.values())],
            checks=[*stored.checks, *dict.fromkeys((h, check) for h, check in checks if check)],
            candidates=sorted(candidates.values(), key=lambda each: each.time)[-MAX_CANDIDATES:],
        )

    def _add(self, id_: str, prompt: Prompt, verdict: Verdict, judge: str) -> None:
        project, turn = self._plan.projects.of(prompt).id, _turn_of(prompt)
        earlier = [self._by_turn[each] for each in verdict.again if each in self._by_turn]
        repeats, replaces = self._relations(verdict, earlier) if verdict.lasting else (None, None)
        here = [
            each
            for each in self._habits.get(repeats or "", ())
            if self._plan.projects.of(each.prompt).id == project
        ]
        evidence = [self.candidates[each] for each in verdict.again if each in self.candidates]
        in_project = verdict.repeats or (repeats if here else None)
        stands = standing(verdict.replace(repeats=in_project), prompt.turn, evidence)
        if any(
            each.stands == "suggestion" and each.prompt.session == prompt.session for each in here
        ):
            stands = "suggestion"  # Only another session ends the doubt.
        finding = Finding(id_, prompt, verdict, judge, repeats or id_, replaces, stands)
        self.all.append(finding)
        self._by_turn.setdefault(turn, finding)
        self._by_project[project].append(finding)
        if stands != "habit" and turn not in self.candidates:
            made = as_candidate(verdict, prompt.turn, prompt.host, prompt.provider)
            self.candidates[turn] = made.replace(id=turn, dropped=turn in self._dropped)
            self._by_turn[turn] = finding
        if finding.lasts:
            for each in here:
                each.stands = stands
            for each in [*(each for each in earlier if not each.lasts), finding]:
                each.habit, each.stands = finding.habit, stands
                self._index(each)

    def _relations(
        self, verdict: Verdict, earlier: Sequence[Finding]
    ) -> tuple[str | None, str | None]:
        repeats, replaces = verdict.repeats, verdict.replaces or verdict.lifts
        if replaces in self._by_turn:
            replaces = self._by_turn[replaces].habit
        repeats = repeats or next((each.habit for each in earlier if each.lasts), None)
        if not (repeats or replaces):
            relation = by_words(verdict, self._alike(verdict.quote))
            repeats, replaces = relation.repeats, relation.replaces
        if not repeats and stands_alone(verdict.quote):
            repeats = self._by_gist.get(gist(verdict.quote))
        repeats, replaces = (id_ and self._habit_of.get(id_, id_) for id_ in (repeats, replaces))
        return repeats, replaces

    def _index(self, finding: Finding) -> None:
        self._habits[finding.habit].append(finding)
        self._habit_of[finding.id] = finding.habit
        self._by_gist[gist(finding.verdict.quote)] = finding.habit
        for word in terms(finding.verdict.quote):
            if finding.habit not in self._by_word[word][-HABITS_PER_WORD:]:
                self._by_word[word].append(finding.habit)

    def _alike(self, text: str) -> list[Habit]:
        """Those that share the rarest words with a text."""
        scores: dict[str, float] = defaultdict(float)
        for word in dict.fromkeys(terms(text)):
            having = self._by_word.get(word, [])
            for habit in having[-HABITS_PER_WORD:]:
                scores[habit] += 1 / len(having)
        ranked = nlargest(NEAREST_HABITS, scores, key=scores.__getitem__)
        return [_as_habit(self._habits[habit][-HABITS_PER_WORD:]) for habit in ranked]


def clearest(findings: Sequence[Finding]) -> Finding:
    """Of equals, the last."""
    return max(
        reversed(findings),
        key=lambda each: (
            {True: 2, None: 1, False: 0}[each.verdict.clearer],
            clarity(
                each.verdict.quote, routine=each.verdict.routine, remark=each.verdict.candidate
            ),
        ),
    )


def _turn_of(prompt: Prompt) -> str:
    """The id by which the store knows it, or would."""
    return prompt.captured or prompt.turn.id


def _as_habit(said: Sequence[Finding]) -> Habit:
    shown = clearest(said)
    return Habit(
        id=shown.habit,
        quote=shown.verdict.quote,
        time=shown.prompt.time,
        about=shown.verdict.about,
        count=len(said),
        routine=all(each.verdict.routine for each in said),
    )
