"""Objections that are no plain rule, and whether the user has made one before."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources

from otw.api import Candidate, Habit, ToolRequested, Turn
from otw_plugins.judge.local.features import features
from otw_plugins.judge.local.signals import signals
from otw_policies.grammar import TOOLS, own_sentences, relate
from otw_policies.judging.turns import last_steps
from otw_policies.judging.verdicts import USERS_OWN_STEPS
from otw_policies.shell.commands import split_commands
from otw_policies.text.sentences import span
from otw_policies.text.words import fold, terms, without_names, words

OBJECTS_FROM = 0.5
"""With this, about as many corrections are found as there are."""
QUOTED_FROM = 0.3
"""Beside an objecting sentence, a likely one is quoted too: it often says what to do instead."""
QUOTE_CHARS = 200
REMARK_CHARS = 300
"""Up to this length a message is about one thing."""
POINTED_UP_TO_CHARS = 400
LOOSELY_ALIKE_FROM = 0.5

_STOPPING = {"interrupt", "feedback"}


def may_object(turn: Turn) -> bool:
    """Some way of speaking hints at it. Only then is the model worth loading."""
    return not turn.first and (turn.via in _STOPPING or bool(_roles(turn) - {"other"}))


def is_pointed(turn: Turn) -> bool:
    if turn.first or len(turn.reply) > POINTED_UP_TO_CHARS:
        return False
    return turn.via == "feedback" or bool(_roles(turn) & {"pointed", "standing"})


def objection_in(turn: Turn) -> str:
    """The span of the reply that most likely objects, if any does."""
    if not (may_object(turn) and (texts := own_sentences(turn.reply))):
        return ""
    ran = {program for program, *_ in _commands(last_steps(turn.calls))}
    if len(texts) == 1 and is_pointed(turn) and _programs(texts[0]) & ran:
        return texts[0]
    # scikit-learn takes longer to load than all the rest of a turn's work.
    from otw_plugins.judge.local.model import chances  # noqa: PLC0415

    whole, *each = chances([features(turn, part) for part in (texts, *([text] for text in texts))])
    best = max(range(len(texts)), key=each.__getitem__)
    # The more sentences there are, the likelier that one looks like an objection by chance.
    alone = each[best] / (each[best] + (1 - each[best]) * len(texts) ** 2)
    if max(whole, alone) < OBJECTS_FROM:
        return ""
    start, end = best, best + 1
    while end < len(texts) and each[end] >= QUOTED_FROM and _fits(turn, texts[start : end + 1]):
        end += 1
    while start and each[start - 1] >= QUOTED_FROM and _fits(turn, texts[start - 1 : end]):
        start -= 1
    return span(turn.reply, texts[start:end])


def themed_remark(turn: Turn) -> str:
    """The sentence of a short reply that raises one of the common themes."""
    texts = own_sentences(turn.reply) if len(turn.reply) <= REMARK_CHARS and not turn.first else []
    return next(filter(themes, texts), "")


def themes(text: str) -> set[str]:
    prose = fold(without_names(text))
    return {name for name, pattern in _themes().items() if pattern.search(prose)}


def made_before(quote: str, turn: Turn, earlier: Sequence[Candidate]) -> list[Candidate]:
    """The earlier objections that surely want the same."""
    named, ran = _programs(quote), _commands(last_steps(turn.calls))
    said, raised = set(terms(quote)), themes(quote)
    return [
        each
        for each in earlier
        if raised & themes(each.quote)
        or (named and _is_about_one_command(named, _programs(each.quote), ran, each))
        or (said.intersection(terms(each.quote)) and relate(quote, [_as_habit(each)]).repeats)
    ]


def loosely_alike(quote: str, earlier: Sequence[Candidate]) -> list[Candidate]:
    """Those that share most of their words with it, and do not ask for the opposite."""
    said = set(terms(without_names(quote))) - USERS_OWN_STEPS

    def is_alike(other: Candidate) -> bool:
        theirs = set(terms(without_names(other.quote))) - USERS_OWN_STEPS
        shared = len(said & theirs)
        if shared < 2 or shared < LOOSELY_ALIKE_FROM * max(len(said), len(theirs)):
            return False
        return not relate(quote, [_as_habit(other)]).replaces

    return list(filter(is_alike, earlier))


def names_a_program(quote: str) -> bool:
    return bool(_programs(quote))


def _is_about_one_command(
    named: set[str], theirs: set[str], ran: set[tuple[str, ...]], other: Candidate
) -> bool:
    """Both follow the same command, and name either it or the same program to use instead."""
    for program, *_ in ran & _commands(other.before) if theirs else ():
        ours, others = named - {program}, theirs - {program}
        if program in named | theirs or ours == others:
            return ours == others or not (ours and others)
    return False


def _programs(quote: str) -> set[str]:
    return (set(words(quote)) & TOOLS) - USERS_OWN_STEPS


def _commands(calls: Sequence[ToolRequested]) -> set[tuple[str, ...]]:
    lines = (call.command for call in calls if call.action == "command")
    return {tuple(each.words[:2]) for line in lines for each in split_commands(line) if each.words}


def _as_habit(candidate: Candidate) -> Habit:
    return Habit(id=candidate.id, quote=candidate.quote, time=candidate.time)


def _roles(turn: Turn) -> set[str]:
    found = {signal for sentence in own_sentences(turn.reply) for signal in signals(sentence)}
    return {"pointed" if signal.name == "again" else signal.role for signal in found}


def _fits(turn: Turn, texts: Sequence[str]) -> bool:
    return 0 < len(span(turn.reply, texts)) <= QUOTE_CHARS


@cache
def _themes() -> dict[str, re.Pattern[str]]:
    rows = tomllib.loads(resources.files(__package__).joinpath("themes.toml").read_text("utf-8"))
    return {name: re.compile(pattern.replace("\n", "")) for name, pattern in rows.items()}
