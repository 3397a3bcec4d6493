"""What the local judge says of one reply. It makes a habit only where it can be sure."""

from collections.abc import Iterator, Sequence

from otw.api import Candidate, Turn, Verdict
from otw_plugins.judge.local.objections import is_pointed, loosely_alike, made_before, objection_in
from otw_plugins.judge.local.routines import Asked, asked_for, enforcement, named_steps
from otw_plugins.judge.local.signals import signals
from otw_policies.grammar import find_rules, own_sentences, read_rule, relate, stands_alone
from otw_policies.text.sentences import sentences
from otw_policies.text.words import terms

MAX_RULES = 4
REMARK_CHARS = 300
"""Up to this length a message is about one thing, and may retell or end a habit in passing."""


def find_verdicts(turn: Turn, earlier: Sequence[Candidate]) -> list[Verdict]:
    if turn.given:
        return [read_rule(turn.reply, turn.time).replace(stated=True)]
    if verdicts := [*_rules(turn, earlier)] or [*_retellings(turn)]:
        return verdicts[:MAX_RULES]
    if asked := asked_for(turn.reply, turn.after):
        return [_routine(turn, asked, earlier)]
    if quote := objection_in(turn):
        return [_objection(turn, quote, earlier)]
    return []


def _rules(turn: Turn, earlier: Sequence[Candidate]) -> Iterator[Verdict]:
    for rule in find_rules(turn.reply, turn.time, turn.calls):
        if _picks_an_option(turn, rule.quote):
            continue
        relation = relate(rule.quote, turn.habits)
        if relation.lifts:
            yield Verdict(quote=rule.quote, kind=rule.kind, lifts=relation.lifts)
            continue
        yield rule.replace(
            # Saying a stored habit again is an objection, however it is put.
            stated=turn.first or (not relation.repeats and _is_announcement(turn)),
            repeats=relation.repeats,
            replaces=relation.replaces,
            again=tuple(each.id for each in made_before(rule.quote, turn, _objections(earlier))),
        )


def _retellings(turn: Turn) -> Iterator[Verdict]:
    is_remark = turn.habits and len(turn.reply) <= REMARK_CHARS
    for text in own_sentences(turn.reply) if is_remark else ():
        relation = relate(text, turn.habits)
        if relation.lifts:
            yield Verdict(quote=text, kind=read_rule(text, turn.time).kind, lifts=relation.lifts)
        elif relation.repeats and is_pointed(turn) and not named_steps(text):
            yield _reading(turn, text).replace(repeats=relation.repeats)


def _routine(turn: Turn, asked: Asked, earlier: Sequence[Candidate]) -> Verdict:
    def wants_it(quote: str) -> bool:
        named = [step for step, _ in named_steps(quote)]
        return asked.step in named or (not asked.step.names and asked.step.name in quote)

    def asked_for_it(other: Candidate) -> bool:
        theirs = asked_for(other.quote, other.after) if other.routine else None
        return theirs is not None and theirs.step == asked.step

    habits = (habit.id for habit in turn.habits if habit.routine and wants_it(habit.quote))
    check, near = enforcement(asked, turn)
    return Verdict(
        quote=asked.quote,
        kind=asked.step.kind,
        cues=read_rule(asked.quote, turn.time, context=turn.request).cues,
        routine=True,
        repeats=next(habits, None) or relate(asked.quote, turn.habits).repeats,
        again=tuple(each.id for each in earlier if asked_for_it(each)),
        check=check,
        near=near,
    )


def _objection(turn: Turn, quote: str, earlier: Sequence[Candidate]) -> Verdict:
    reading = _reading(turn, quote)
    if _is_for_once(quote):
        return Verdict(quote=quote, kind=reading.kind, lasting=False)
    others = _objections(earlier) if len(turn.reply) <= REMARK_CHARS else []
    same = made_before(quote, turn, others)
    alike = same or (loosely_alike(quote, others) if stands_alone(quote) else [])
    checks = (read_rule(each.quote, each.time, each.before).check for each in same)
    return reading.replace(
        candidate=True,
        again=tuple(each.id for each in alike),
        doubtful=not same,
        check=reading.check or next(filter(None, checks), None),
    )


def _reading(turn: Turn, quote: str) -> Verdict:
    return read_rule(quote, turn.time, turn.calls, turn.request)


def _objections(earlier: Sequence[Candidate]) -> list[Candidate]:
    return [each for each in earlier if not (each.routine or _is_for_once(each.quote))]


def _is_for_once(quote: str) -> bool:
    return any(signal.name == "once" for signal in signals(quote))


def _picks_an_option(turn: Turn, quote: str) -> bool:
    """Words such as "Redis, not Postgres" only settles the task when the agent has asked which."""
    if any(signal.role == "standing" for signal in signals(quote)):
        return False
    question = "".join(sentences(turn.answer)[-1:])
    offered = question.endswith(("?", "？")) and set(terms(quote)) <= set(terms(question))
    return offered or turn.via == "answer"


def _is_announcement(turn: Turn) -> bool:
    """It gives a rule for the future, and turns nothing down."""
    found = {signal for text in own_sentences(turn.reply) for signal in signals(text)}
    pointed = any(signal.role == "pointed" for signal in found)
    return turn.via == "typed" and not pointed and any(s.name == "from now on" for s in found)
