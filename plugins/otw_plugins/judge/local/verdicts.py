"""Turns the model's reading of a reply into verdicts."""

from collections.abc import Iterator, Sequence

from otw.api import Turn, Verdict
from otw_plugins.judge.local.model import Weights
from otw_plugins.judge.local.reading import CERTAIN, Passage, is_readable, read, weigh
from otw_plugins.judge.local.sentences import sentences, span
from otw_policies.checking.derive import derive_check
from otw_policies.habits.relate import relate
from otw_policies.judging.describe import describe
from otw_policies.vagueness import stands_alone

NOTABLE_FROM = 0.33
SURE_FROM = 0.7
LASTING_FROM = 0.25
"""Below even odds, since a rule that is lost costs more than a one-off that is kept."""
STATED_FROM = 0.5
QUOTED_FROM = 0.25
"""Beside a correcting sentence, a likely one is quoted too: it often says what to do instead."""
QUOTE_CHARS = 200
"""Sentences are joined up to this length, which is as much as is ever quoted back."""
MAX_RULES = 4
SURE_UP_TO_CHARS = 200
"""A longer reply is often a task's description, whose demands read like rules."""
TERSE_CHARS = 50
TERSE_SURE_FROM = 0.44
TERSE_LASTING_FROM = 0.6
"""A few words, as in "no emoji", give little evidence, so sounding like a rule counts too."""


def find_verdicts(turn: Turn, weights: Weights) -> list[Verdict]:
    """Give a verdict for each separate rule in the reply, or else one for its objection."""
    reading = read(turn, weights)
    if reading.notable < NOTABLE_FROM:
        return []
    passages = [weigh(turn, run, weights) for run in _runs(turn.reply, reading.sentences)]
    best = max(passages, key=lambda passage: passage.notable)
    rules = [
        passage
        for passage in passages
        if (passage is best or passage.notable >= SURE_FROM) and _lasts(passage, turn)
    ]
    if rules or turn.first:
        return [_habit(turn, rule, reading.notable) for rule in rules[:MAX_RULES]]
    return [Verdict(quote=best.text, kind=describe(best.text).kind, lasting=False)]


def _runs(reply: str, weighed: Sequence[Passage]) -> Iterator[list[str]]:
    """Group the correcting sentences that stand side by side and make one point."""
    floor = min(QUOTED_FROM, max(sentence.notable for sentence in weighed))
    run: list[Passage] = []
    for sentence in (each for each in weighed if each.notable >= floor):
        texts = [each.text for each in run]
        joined = span(reply, [*texts, sentence.text])
        is_new_rule = _is_rule(sentence) and any(map(_is_rule, run))
        if run and (is_new_rule or not 0 < len(joined) <= QUOTE_CHARS):
            yield texts
            run = []
        run.append(sentence)
    yield [each.text for each in run]


def _is_rule(sentence: Passage) -> bool:
    return sentence.notable == CERTAIN and stands_alone(sentence.text)


def _lasts(passage: Passage, turn: Turn) -> bool:
    if passage.lasting >= LASTING_FROM:
        return True
    return passage.lasting > 0 and relate(passage.text, turn.habits)[0] is not None


def _habit(turn: Turn, rule: Passage, notable: float) -> Verdict:
    repeats, replaces = relate(rule.text, turn.habits)
    commands = (call.command for call in turn.calls[-1:])
    # Saying a stored habit again is an objection, however it is put.
    stated = turn.first or (rule.stated >= STATED_FROM and not repeats)
    return describe(rule.text, " ".join((turn.request, *commands))).replace(
        stated=stated,
        repeats=repeats,
        replaces=replaces,
        check=derive_check(rule.text, () if stated else turn.calls),
        held=not (repeats or _is_sure(turn, rule, notable)),
    )


def _is_sure(turn: Turn, rule: Passage, notable: float) -> bool:
    if rule.notable == CERTAIN:
        return True
    length = sum(map(len, sentences(turn.reply)))
    short = length <= SURE_UP_TO_CHARS
    terse = length <= TERSE_CHARS and not rule.text.endswith(("?", "？"))
    floor = TERSE_SURE_FROM if terse and rule.lasting >= TERSE_LASTING_FROM else SURE_FROM
    likely = min(notable, rule.notable) >= floor
    return short and likely and stands_alone(rule.text) and is_readable(rule.text)
