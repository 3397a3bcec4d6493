"""The corrections and rules found so far, gathered into habits as they come."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest

import attrs

from otw.lab.report.known import Forgotten, Ruling
from otw.lab.report.scanning import Prompt
from otw.learning.judges import NEAREST_HABITS
from otw_events.judging import Verdict
from otw_events.values import Habit
from otw_policies.habits.relate import relate
from otw_policies.judging.verdicts import gist
from otw_policies.recall.quoting import stands_alone

STEM_CHARS = 4
HABITS_PER_WORD = 50
OPENING_CHARS = 200
"""A request is a prompt cut short, so only its opening can be compared."""


@attrs.frozen(eq=False)
class Finding:
    id: str
    prompt: Prompt
    verdict: Verdict
    judge: str
    habit: str
    """Its first finding's id, or a stored habit's. Unlike a stored habit, it spans projects."""
    replaces: str | None


class Findings:
    def __init__(self, forgotten: Forgotten, erased: Iterable[Prompt]) -> None:
        self.all: list[Finding] = []
        self.habits: dict[str, list[Finding]] = defaultdict(list)
        self._erased = {prompt.turn.reply[:OPENING_CHARS] for prompt in erased}
        self._is_forgotten = forgotten.has_words
        self._habit_of: dict[str, str] = {}
        self._by_gist: dict[str, str] = {}
        self._by_word: dict[str, list[str]] = defaultdict(list)

    def add(self, prompt: Prompt, ruling: Ruling) -> None:
        for index, verdict in enumerate(ruling.verdicts):
            if self._is_forgotten(verdict.quote):
                self._erased.add(verdict.quote)
                continue
            id_ = f"{prompt.turn.id}-{index}"
            repeats, replaces = self._relations(verdict) if verdict.lasting else (None, None)
            finding = Finding(id_, prompt, verdict, ruling.judge, repeats or id_, replaces)
            self.all.append(finding)
            if verdict.lasting:
                self._index(finding)

    def is_erased(self, text: str) -> bool:
        """Whether a text holds words that the user had otw forget, and that history still has."""
        return any(words in text for words in self._erased)

    def conceal(self, prompt: Prompt) -> None:
        """A turn's request is the prompt before it, which may be one that the user erased."""
        if self.is_erased(prompt.turn.request):
            prompt.turn = prompt.turn.replace(request="")

    def nearest(self, prompt: Prompt) -> list[Habit]:
        """Earlier habits from the same directory, which a judge may say that the prompt repeats."""

        def precedes(finding: Finding) -> bool:
            return finding.prompt.cwd == prompt.cwd and finding.prompt.time < prompt.time

        return self._alike(prompt.turn.reply, precedes)

    def _relations(self, verdict: Verdict) -> tuple[str | None, str | None]:
        repeats, replaces = verdict.repeats, verdict.replaces
        if not (repeats or replaces):
            repeats, replaces = relate(verdict.quote, self._alike(verdict.quote, lambda _: True))
        if not repeats and stands_alone(verdict.quote):
            repeats = self._by_gist.get(gist(verdict.quote))
        repeats, replaces = (id_ and self._habit_of.get(id_, id_) for id_ in (repeats, replaces))
        return repeats, replaces

    def _index(self, finding: Finding) -> None:
        self.habits[finding.habit].append(finding)
        self._habit_of[finding.id] = finding.habit
        self._by_gist[gist(finding.verdict.quote)] = finding.habit
        for word in _words(finding.verdict.quote):
            if finding.habit not in self._by_word[word][-HABITS_PER_WORD:]:
                self._by_word[word].append(finding.habit)

    def _alike(self, text: str, counts: Callable[[Finding], bool]) -> list[Habit]:
        """Those that share the rarest words with a text, then the latest."""
        scores: dict[str, float] = defaultdict(float)
        for word in _words(text):
            having = self._by_word.get(word, [])
            for habit in having[-HABITS_PER_WORD:]:
                scores[habit] += 1 / len(having)
        ranked = nlargest(HABITS_PER_WORD, scores, key=scores.__getitem__)
        latest = (each.habit for each in reversed(self.all[-HABITS_PER_WORD:]))
        found = []
        for habit in dict.fromkeys((*ranked, *latest)):
            if said := list(filter(counts, self.habits.get(habit, ()))):
                shown = clearest(said)
                found.append(Habit(id=shown.id, quote=shown.verdict.quote, time=shown.prompt.time))
            if len(found) == NEAREST_HABITS:
                break
        return found


def clearest(findings: list[Finding]) -> Finding:
    """The last that makes sense alone, else the last."""
    alone = (each for each in reversed(findings) if stands_alone(each.verdict.quote))
    return next(alone, findings[-1])


def _words(text: str) -> list[str]:
    """Rough stems. Text that has no spaces yields overlapping pairs of characters."""
    stems: list[str] = []
    for word in gist(text).split():
        pairs = (word[start : start + 2] for start in range(len(word) - 1))
        stems += [word[:STEM_CHARS]] if word.isascii() else pairs
    return list(dict.fromkeys(stems))
