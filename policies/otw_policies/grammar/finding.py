"""Finds the sentences of a chat message whose form alone makes them lasting rules."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import dropwhile

from otw_events.host import ToolRequested
from otw_events.judging import Verdict
from otw_policies.grammar.clauses import Clause, clauses, prepared
from otw_policies.grammar.items import Item
from otw_policies.grammar.mentions import is_inflected
from otw_policies.grammar.notions import RIVALS, VERBS
from otw_policies.grammar.reading import read_rule
from otw_policies.grammar.rules import mood_of
from otw_policies.grammar.vagueness import stands_alone
from otw_policies.text.gloss import glossed
from otw_policies.text.lexicon import listed
from otw_policies.text.sentences import sentences

MAX_RULE_CHARS = 300
MAX_LOOSE_WORDS = 2
LONGEST_REMARK_CHARS = 600
"""The middle of a longer message describes a task, or is pasted."""

_TEXTS = (
    r"readme|docs?|documentation|comment|description|title|message|email|changelog|guide|wiki|prompt"
    r"|\S+\.(?:md|txt|rst)|file|note|sentence|line|text|string|heading|bullet|section|banner|tooltip"
    r"|grammar|spelling|typos?|wording|punctuation"
)
# What follows is text to work on, and not the user's wish.
_DICTATION = re.compile(
    r"(?i)(?:^|[.!?,] )\W*(?:(?:please|now|also|and|then|ok|can you|could you)\W+)*"
    r"(?:(?:translate|proofread|rephrase|reword|paraphrase|summari[sz]e|transcribe|spell.?check)\b"
    rf"|(?:write|edit|put|add|append|insert|type|print|post|draft|note|document|say|change|set|update|fix)\b"
    rf"[^.:\n]{{0,60}}\b(?:{_TEXTS})\b[^.:\n]{{0,30}}(?::|\bthat\b|\bsaying\b|\bto say\b)"
    r"|(?:tell|message|email|text|remind|reply to) (?!me\b|us\b)[^.:\n]{1,30}:)"
    r"|\b(?:says|said|reads|wrote|should (?:say|read)|(?:review|check|at|of|about) this) ?:"
)
_LOG_LINE = re.compile(r"\[\w+:[\w:.-]+\] |\S+\.\w+:\d+:\d+: ")
_CUE = re.compile(
    r"(?i)\b(?:n(?:o|ot|ever)|don'?t|always|stop|quit|avoid|from|forward|future|instead|rather|use[sd]?"
    r"|only|ask|before|banned|forbidden|limits|circumstances|without)\b"
)
_FOR_GOOD = re.compile(
    r"(?i)\b(?:from now on|going forward|from here on)\b|^\W*(?:\w+\W+)?in (?:the )?future\b"
)
_EMPHATIC = re.compile(
    r"(?:(?P<stop>stop|quit)|never(?: ever)?|(?:don'?t|do not) ever|always|under no circumstances)"
    r"(?: \w+ly)? (?P<verb>[^ ]+) ?(?P<object>[^ ]*)"
)
_NOT_IMPERATIVE = listed("not_imperative", "en")
_LEADING = frozenset({"filler", "want", "allow", "joint"})
_TOOL_SHAPES = ("program", "library", "option", "trailer")


def find_rules(
    message: str, now: datetime | None, calls: Sequence[ToolRequested] = ()
) -> list[Verdict]:
    """Read each sentence that is plainly a rule. Its quote is a span of the message."""
    found = []
    own = own_sentences(message)
    is_remark = len(message) <= LONGEST_REMARK_CHARS
    for sentence in own:
        english = prepared(sentence) if len(sentence) <= MAX_RULE_CHARS else ""
        said = clauses(english) if _CUE.search(english) and "?" not in english else []
        if (
            not said
            or any(each.role == "once" for each in _items(said))
            or not stands_alone(sentence)
        ):
            continue
        is_prominent = is_remark or sentence in (own[0], own[-1])
        is_glossed = is_prominent and not sentence.isascii()
        if _is_for_good(english, said, is_glossed=is_glossed) or (
            is_prominent and _is_emphatic(said)
        ):
            found.append(read_rule(sentence, now, calls))
        elif is_remark and _is_terse(said):
            reading = read_rule(sentence, now, calls)
            found += [reading] if _binds(reading, said) else []
    return found


def own_sentences(message: str) -> list[str]:
    """Those that are the user's own wishes: not what they dictate, paste or want translated."""
    found = []
    for sentence in sentences(message):
        dictation = _DICTATION.search(glossed(sentence))
        if dictation and not _FOR_GOOD.search(sentence[: dictation.end()]):
            # After a colon, the text may run on for the rest of the message.
            if ":" in sentence or "：" in sentence:
                break
        elif not _LOG_LINE.match(sentence):
            found.append(sentence)
    return found


def _items(said: Sequence[Clause]) -> list[Item]:
    return [item for clause in said for item in clause.items]


def _is_for_good(english: str, said: Sequence[Clause], *, is_glossed: bool) -> bool:
    """It says "from now on", with something to do, and no forecast or leave."""
    roles = {each.role for each in _items(said)}
    is_ordered = is_glossed and "always" in roles and bool(roles & VERBS or "please" in english)
    moods = {mood_of(each) for each in said if each.lead.role != "because"}
    return bool(_FOR_GOOD.search(english) or is_ordered) and moods <= {"ban", "want"}


def _is_emphatic(said: Sequence[Clause]) -> bool:
    """A clause opens with "never", "always" or "stop", and is an order to the agent."""
    for clause in said:
        has_subject = clause.lead.role == "comma" and not clause.lead.text
        is_remark = clause.lead.role == "because" or mood_of(clause) == "remark"
        if has_subject or is_remark or _is_about_a_program(clause):
            continue
        row = dropwhile(
            lambda each: each.role in _LEADING or each.text.lower() == "no",
            clause.main.whole().items,
        )
        words = [word for each in row for word in each.text.lower().split()]
        if _opens_an_order(words):
            return True
    return False


def _opens_an_order(words: Sequence[str]) -> bool:
    opening = _EMPHATIC.match(" ".join(words))
    if opening is None:
        return False
    verb, following = opening["verb"], opening["object"]
    if opening["stop"]:
        # "Stop adding comments" is about a kind of thing, and "stop running it" about one.
        return verb.endswith("ing") and following not in ("it", "this", "that", "the", "on")
    return not (is_inflected(verb) or verb.endswith("ing") or verb in _NOT_IMPERATIVE)


def _is_about_a_program(clause: Clause) -> bool:
    """As "if there is an error, always exit" is: its condition is nothing that the agent does."""
    conditions = (
        each.whole() for each in clause.subordinates if each.head == "when" and each.fronted
    )
    return any(
        not (
            each.roles & VERBS
            or any(
                item.text == "you" or item.text.endswith("ing") or item.sense.commands
                for item in each.items
            )
        )
        for each in conditions
    )


def _is_terse(said: Sequence[Clause]) -> bool:
    """It says little but what it wants or bans, and perhaps why."""
    stated = [each for each in said if each.lead.role != "because"]
    loose = sum(each.role == "loose" for each in _items(stated[:2]))
    return loose <= MAX_LOOSE_WORDS and not any(each.role == "hedge" for each in _items(stated))


def _binds(reading: Verdict, said: Sequence[Clause]) -> bool:
    """A choice of tool or a ban on one, which holds beyond the task though it doesn't say so."""
    items = _items(said)
    roles, words = {each.role for each in items}, {each.text.lower() for each in items}
    moods = {mood_of(each) for each in said if "instead" in each.main.roles}
    if moods == {"ban"} and any(len(words.intersection(family)) > 1 for family in RIVALS):
        return True
    check = reading.check
    is_known = any(each.sense.shape in _TOOL_SHAPES or each.sense.within for each in items)
    if check is None:
        return is_known and {"we", "always", "use"} <= roles
    if reading.ask or "banned" in roles or check.on == "answer":
        return True
    if "before" in roles:
        return bool(words & {"every", "each", "any"}) or "done" in roles
    is_choice = "instead" in roles and any(each.sense.shape == "command" for each in items)
    return is_choice or (
        is_known and bool(roles & {"use", "add", "import", "instead"} or words & {"no", "only"})
    )
