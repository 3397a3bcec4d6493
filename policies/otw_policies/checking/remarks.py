"""Tells an English clause that remarks on a thing from one that asks for it.

`before` and `after` are the clause's words on either side of the thing's name. The grammar is
judged by a few closed classes of words, so that it holds for any stack's nouns.
"""

from __future__ import annotations

from otw_policies.checking.mentions import words_of

ARTICLES = frozenset({"a", "an", "in", "plain", "quick", "raw", "some", "the"})
RUNNING = frozenset("call execute launch need rerun run start try use using via with".split())
ASKING = RUNNING.union("add allow do include insert keep pass put slap want write".split())

_UNDOING = frozenset(
    "change check clean convert count delete document drop explain find fix grep leftover list "
    "many mention migrate move out remove replace revert rewrite rid search skip strip swap switch "
    "undo".split()
)
_HANDLING = frozenset("audit block disable mock patch stub".split())
_REPORTING = frozenset(
    "broke crashed crashes did died dies failed fails had happened has last mentions ran said "
    "says someone there's tried used uses was".split()
)
_STATING = frozenset(
    "are breaks broke comes crashed crashes didn't doesn't errors failed failing fails gave gives "
    "hangs has is isn't keeps messed prints runs said says takes throws was went works".split()
)
_PREDICATES = _STATING.union(
    "-> = => blocks can can't cannot causes could does gets happens leaves makes may might must "
    "needs panics requires seems should take times took were will won't would".split()
)
_OBJECT_OPENERS = frozenset("a all an everything me my our the us".split())
_ARGUMENT_MARKS = frozenset("-./")
_SPEAKERS = frozenset({"i'll", "i've", "me", "we'll"})
_THIRD_PERSONS = frozenset(
    "everybody everyone he his her nobody our people she somebody the their there they "
    "users".split()
)
_FINITE = frozenset("complains does handles hate have tell tells".split())
_TURNING_TO_THE_AGENT = frozenset("just need needs please you you'll".split())
_ORDERS = frozenset("add commit pass push put run try use".split())
_PREPOSITIONS = frozenset("at for from in inside on under".split())
_NOT_VERBS = frozenset("always as is it's let's pls requires this wants yes".split())
_DEFERRING = frozenset("ask later tomorrow wait".split())
_TOPIC_MARKS = frozenset(
    "about after against before besides each every except for from like of on over than".split()
)
_RELATIVES = frozenset({"that", "where", "which"})
_RUNNERS = frozenset({"pipx", "poetry", "uv"})
_PRONOUNS = frozenset({"it", "that", "them", "what", "whatever"})


def is_remark(before: list[str], after: list[str]) -> bool:
    leading = [word for word in before if word not in ARTICLES]
    return (
        not _STATING.isdisjoint(after[:2])
        or (_is_subject(after) if not leading else _is_out_of_play(leading))
        or _is_someone_elses(before, after)
        or _is_being_undone(before)
    )


def past_a_label(before: str) -> list[str]:
    """In "just here: run X" the request starts after the colon, unlike in "it says: run X"."""
    label, _, rest = before.rpartition(": ")
    return words_of(rest if _REPORTING.isdisjoint(words_of(label)) else before)


def _is_subject(after: list[str]) -> bool:
    """As in "X would drop the volume" and "X wiped my commits"."""
    words = [w for w in after if w in _PREDICATES or _ARGUMENT_MARKS.isdisjoint(w)]
    if not words or words[0] in _PRONOUNS:
        return False
    return not _PREDICATES.isdisjoint(words[:2]) or (
        _is_inflected(words[0]) and not _OBJECT_OPENERS.isdisjoint(words[1:2])
    )


def _is_out_of_play(leading: list[str]) -> bool:
    """As in "a rule for X", "a job that runs X" and "ask before you run X"."""
    if leading[-2:] in (["go", "for"], ["time", "for"]):
        return False
    # `uv pip install` is not `pip install`.
    if leading[-1] in _TOPIC_MARKS or leading[-1] in _RUNNERS or leading[-2:] == ["opposed", "to"]:
        return True
    described = not _RELATIVES.isdisjoint(leading[-2:-1]) and leading[-1].endswith("s")
    handled = _HANDLING.issuperset(leading)
    return described or handled or leading[0] in _DEFERRING or leading[:2] == ["if", "you"]


def _is_someone_elses(before: list[str], after: list[str]) -> bool:
    """As in "I ran X", "CI will run X" and "our customers use X"."""
    if not _REPORTING.isdisjoint(before) or "myself" in after:
        return True
    if _SPEAKERS.intersection(before[-2:-1]) or before[-2:] == ["i", "run"]:
        return True
    if not before or not _TURNING_TO_THE_AGENT.isdisjoint(before):
        return False
    # In "the hook is broken use X", a comma is missing.
    if before[0] == "the" and not _ORDERS.isdisjoint(before[-3:]) and "will" not in before:
        return False
    return (
        (before[0] in _THIRD_PERSONS and len(before) > 1)
        or "will" in before[-3:]
        or (len(before) > 1 and before[0] not in _PREPOSITIONS and _is_inflected(before[-1]))
        or not _FINITE.isdisjoint(before[1:][-2:])
    )


def _is_inflected(word: str) -> bool:
    """It looks like a verb with a subject of its own, as "flags" and "suggested" do."""
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us")) and word not in _NOT_VERBS


def _is_being_undone(before: list[str]) -> bool:
    """As in "remove X", and unlike in "remove it with X"."""
    means = ASKING.intersection(before[-2:]) or before[-1:] in (["to"], ["a"])
    return not means and not _UNDOING.isdisjoint(before)
