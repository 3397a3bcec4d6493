"""What the local judge says of one reply. It makes a habit only where it can be sure."""

import re
from collections.abc import Iterator, Sequence

from otw.api import Candidate, Turn, Verdict
from otw_plugins.judge.local.objections import (
    REMARK_CHARS,
    is_pointed,
    loosely_alike,
    made_before,
    names_a_program,
    objection_in,
    themed_remark,
    themes,
)
from otw_plugins.judge.local.routines import Asked, asked_for, enforcement, named_steps
from otw_plugins.judge.local.signals import signals
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from otw_policies.grammar import find_rules, own_sentences, read_rule, relate, stands_alone
from otw_policies.habits.evidence import SESSIONS_FOR_A_HABIT, SESSIONS_THAT_END_DOUBT
from otw_policies.judging.verdicts import USERS_OWN_STEPS
from otw_policies.text.sentences import sentences
from otw_policies.text.words import terms

MAX_RULES = 4
_TURNING_DOWN = ("no", "dont", "never", "instead", "stop doing", "i said", "again")
_EXCEPTION = re.compile(
    r"(?i)\b(?:just|only|^no)\b.*\bthis (?:once|time)\b|이번만|今回だけ|就这一?次"
)
_BAN = re.compile(r"(?i)(?:\w+\W+)?(?:don['’]?t|do not)\b")


def find_verdicts(turn: Turn, earlier: Sequence[Candidate]) -> list[Verdict]:
    if turn.given:
        return [read_rule(turn.reply, turn.time).replace(stated=True)]
    if verdicts := [*_rules(turn, earlier)] or [*_retellings(turn)]:
        return verdicts[:MAX_RULES]
    if quote := _exception(turn):
        return [Verdict(quote=quote, kind=_reading(turn, quote).kind, lasting=False)]
    if asked := asked_for(turn.reply, turn.after):
        return [_routine(turn, asked, earlier)]
    if quote := themed_remark(turn) or objection_in(turn):
        return [_objection(turn, quote, earlier)]
    return []


def _rules(turn: Turn, earlier: Sequence[Candidate]) -> Iterator[Verdict]:
    for rule in find_rules(turn.reply, turn.time, turn.calls) or _bans(turn):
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


def _bans(turn: Turn) -> Iterator[Verdict]:
    """A mere "don't" is a plain rule too, when it names a command that the agent has just run."""
    for text in own_sentences(turn.reply) if len(turn.reply) <= REMARK_CHARS else ():
        if _BAN.match(text) and not _is_for_once(text):
            check = (reading := _reading(turn, text)).check
            banned = set(terms(" ".join(check.starts))) - USERS_OWN_STEPS if check else set()
            if check and banned and play(check, turn.calls, scene=Scene(turn.root)):
                yield reading


def _retellings(turn: Turn) -> Iterator[Verdict]:
    is_remark = turn.habits and len(turn.reply) <= REMARK_CHARS
    for text in own_sentences(turn.reply) if is_remark else ():
        relation = relate(text, turn.habits)
        if relation.lifts:
            yield Verdict(quote=text, kind=read_rule(text, turn.time).kind, lifts=relation.lifts)
        elif relation.repeats and is_pointed(turn) and not named_steps(text):
            yield _reading(turn, text).replace(repeats=relation.repeats, candidate=True)


def _exception(turn: Turn) -> str:
    """The sentence that says in so many words that it holds only this once."""
    texts = own_sentences(turn.reply) if len(turn.reply) <= REMARK_CHARS else []
    return next(filter(_EXCEPTION.search, texts), "")


def _routine(turn: Turn, asked: Asked, earlier: Sequence[Candidate]) -> Verdict:
    def wants_it(quote: str) -> bool:
        named = [step for step, _ in named_steps(quote)]
        return asked.step in named or (not asked.step.names and asked.step.name in quote)

    theirs = ((each, asked_for(each.quote, each.after)) for each in earlier if each.routine)
    same = [(each, it.taken) for each, it in theirs if it and it.step == asked.step]
    taken_in = {each.session for each, taken in same if taken}
    taken_in |= {turn.session} if asked.taken else set()
    # History often ends before the agent's answer. Then only more sessions can show a routine.
    asked_in = {turn.session, *(each.session for each, _ in same)}
    is_evidence = bool(taken_in) or len(asked_in) >= SESSIONS_THAT_END_DOUBT
    habits = (habit.id for habit in turn.habits if habit.routine and wants_it(habit.quote))
    rules = [habit for habit in turn.habits if not habit.routine]
    check, near = enforcement(asked, turn)
    return Verdict(
        quote=asked.quote,
        kind=asked.step.kind,
        cues=read_rule(asked.quote, turn.time, context=turn.request).cues,
        routine=True,
        repeats=next(habits, None) or relate(asked.quote, rules).repeats,
        again=tuple(each.id for each, _ in same) if is_evidence else (),
        doubtful=len(taken_in) < SESSIONS_FOR_A_HABIT,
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
    raised = themes(quote)
    return reading.replace(
        repeats=next((habit.id for habit in turn.habits if raised & themes(habit.quote)), None),
        candidate=True,
        again=tuple(each.id for each in alike),
        # A request that is merely retyped, as after an interrupt, has nothing of these.
        doubtful=not (
            same and (raised or is_pointed(turn) or reading.check or names_a_program(quote))
        ),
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
    names = {signal.name for text in own_sentences(turn.reply) for signal in signals(text)}
    return turn.via == "typed" and "from now on" in names and names.isdisjoint(_TURNING_DOWN)
