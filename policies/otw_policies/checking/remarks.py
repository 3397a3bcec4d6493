"""Tells an English clause that asks the agent for a thing from one that only remarks on it.

A wrong waiver loses the protection and a wrong send-back costs one retry, so a clause is a remark
unless it has the form of a request. The grammar is judged by a few closed classes of words, so that
it holds for any stack's nouns.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.mentions import has_any, words_of

if TYPE_CHECKING:
    from otw_policies.checking.mentions import Mention

RUNNING = frozenset(
    "call do execute fire invoke kick launch need re-run redo repeat rerun retry run running start "
    "trigger try use using via with".split()
)
ASKING = RUNNING.union("add allow include insert keep pass put slap want write".split())
MODIFIERS = frozenset(
    "a an another bare fresh full in off one plain quick raw real regular simple some the".split()
)

_FILLERS = frozenset(
    "- actually again ahead alright also always and but cool finally first go good great hey just "
    "kindly lets lgtm let's maybe next now ok okay only please pls plz really simply so still sure "
    "temporarily then yeah yep yes".split()
)
# Each hands the rest of its clause to the agent.
_OPENERS = (
    *(f"{modal} {you}" for modal in ("can", "could", "would", "will") for you in ("you", "u")),
    *(f"you {modal}" for modal in ("can", "could", "may", "should", "must", "will")),
    *(f"{who} {must} to" for who in ("you", "we", "you'll") for must in ("need", "have")),
    *(f"{wish} you to" for wish in ("i want", "i need", "i'd like", "i would like", "i allow")),
    *(
        f"{it} {fine} to"
        for it in ("it's", "its", "it is")
        for fine in ("ok", "okay", "fine", "safe")
    ),
    *(f"you have {leave} to" for leave in ("my ok", "my approval", "my permission", "permission")),
    *(
        f"{you} {free} to"
        for you in ("you're", "you are")
        for free in ("allowed", "clear", "free", "good")
    ),
    *("feel free to", "don't forget to", "remember to", "make sure to", "make sure you", "try to"),
    *("be sure to", "time to", "it's time to", "need to", "to", "we should", "we can", "why not"),
    *("this time", "this one time", "this once", "for now", "mind", "sure thing", "help me"),
    "i give you permission to",
    *("i'm ok with you", "i'm fine with you", "i'm ok with", "i'm fine with"),
    *("i think", "i'm happy for you to"),
)
_WISHES = (["i", "need"], ["we", "need"], ["i", "want"], ["time", "for"], ["for"])
_MEANS = frozenset({"using", "via", "with"})
# An imperative has no subject, no auxiliary and no clause inside it.
_GRAMMAR = frozenset(
    "are can could he how i i'd i'll i'm i've is might must she should there they was we we'll "
    "were what when whether who why will would".split()
)
_TALKING = frozenset(
    "ask be careful compare describe explain help issue let problem remind show teach tell "
    "trouble wait wrong".split()
)
_LEADING_TO_A_VERB = _GRAMMAR.union("last me them to us you".split())
_COPULAS = frozenset({"is", "it's", "its", "looks"})
_SUBORDINATING = (" if ", " because ", " since ")
_ANOTHERS_PLAN = (
    *(" i'll ", " i will ", " we'll ", " will ", " i can ", " let me ", " how to ", " remind me "),
    *(" ask me ", " script to ", " script that ", " job to ", " job that ", " approval "),
    *(" i'm going ", " i plan ", " sign-off ", " my ok "),
)
_AWAITING = (
    *(
        f"{when} i {verb}"
        for when in ("once", "after", "when", "if")
        for verb in ("approve", "confirm", "give", "ok", "review", "say", "sign", "tell")
    ),
    *("wait for m", "wait until i", "once approved", "after approval", "once i've", "after i've"),
)
_NOT_NOW = frozenset({"later", "myself", "ourselves", "tomorrow"})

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
_DETERMINERS = frozenset("a an everybody everyone his her my our people the their this".split())
_PREPOSITIONS = frozenset("after afterwards at for from in inside on under".split())
_NOT_VERBS = frozenset("always as is it's let's pls requires this wants yes".split())
_TOPIC_MARKS = frozenset(
    "about after against before besides each every except for from like of on over than to".split()
)
_PRONOUNS = frozenset({"it", "that", "them", "what", "whatever"})


def is_left_to_the_agent(mention: Mention) -> bool:
    """It is not a condition, a part of someone else's plan, or a step that awaits the user."""
    earlier = mention.lead.removesuffix(mention.before)
    if earlier.endswith(_SUBORDINATING) or has_any(mention.sentence, _AWAITING):
        return False
    # In "I'll review it and run X", the clause borrows its subject from the one before.
    joined = earlier.endswith((" and ", " then ")) or mention.before.startswith(("and ", "then "))
    borrows = joined and "you" not in words_of(mention.before)
    previous = (
        earlier.replace(", then ", " ").replace(", and ", " ").rstrip(", ") if borrows else ""
    )
    for mark in (", ", "; ", " so ", " but ", "go ahead"):
        previous = previous.rpartition(mark)[2]
    clause = " ".join(words_of(previous) + _past_openers(words_before(mention)))
    return not has_any(f" {clause} ", _ANOTHERS_PLAN) and _NOT_NOW.isdisjoint(
        words_of(mention.after)
    )


def is_request(mention: Mention, verbs: frozenset[str]) -> bool:
    """As in "X", "please run X" and "fix it with X". Beyond `RUNNING`, any verb may order X."""
    before, after = words_before(mention), words_of(mention.after)
    if not _STATING.isdisjoint(after[:2]) or _is_being_undone(before):
        return False
    clause = _past_openers(before)
    words = [word for word in clause if word not in MODIFIERS and word not in _FILLERS]
    if not words:
        return not _is_subject(after)
    *rest, last = words
    if clause[0] == "in":
        rest.insert(0, "in")
    if words in _WISHES:
        return before[:1] != ["for"]
    if last in _MEANS or words[-2:] == ["by", "running"]:
        return not rest or _is_imperative(clause)
    if last == "needs":
        return _GRAMMAR.isdisjoint(rest) and _REPORTING.isdisjoint(rest)
    if last in verbs and (RUNNING.issuperset(rest) or _is_an_aside(rest)):
        return True
    return verbs != RUNNING and last not in _TOPIC_MARKS and _is_imperative(clause)


def is_statement(mention: Mention) -> bool:
    """Its clause is not reported or doubted, as it is in "check that X is fine"."""
    before = set(words_before(mention))
    return before.isdisjoint(_REPORTING | {"check", "if", "sure", "verify", "whether"})


def words_before(mention: Mention) -> list[str]:
    """In "just here: run X" the request starts after the colon, unlike in "it says: run X"."""
    label, _, rest = mention.before.rpartition(": ")
    return words_of(rest if _REPORTING.isdisjoint(words_of(label)) else mention.before)


def _past_openers(words: list[str]) -> list[str]:
    clause = " ".join([*words, ""])
    opener = next((each for each in (*_OPENERS, *_FILLERS) if clause.startswith(f"{each} ")), "")
    return _past_openers(words[len(opener.split()) :]) if opener else words


def _is_imperative(words: list[str]) -> bool:
    if words[0] in _DETERMINERS or _is_inflected(words[0]) or _HANDLING.issuperset(words):
        return False
    has_a_subject = words[0] not in _PREPOSITIONS and _is_inflected(words[-1])
    others = (_GRAMMAR, _REPORTING, _TALKING)
    return not has_a_subject and all(each.isdisjoint(words) for each in others)


def _is_an_aside(words: list[str]) -> bool:
    """A comma is missing after it, as in "the hook is broken use X" and "for this one use X"."""
    if words[-2:] in (["you", "can"], ["you", "may"], ["you", "should"]):
        return words[0] in _PREPOSITIONS
    if words[-2:] in (["have", "to"], ["need", "to"]) and words[-3:-2] in (["you"], ["you'll"]):
        return words[0] in _PREPOSITIONS
    if words[-1] in _LEADING_TO_A_VERB or not _REPORTING.isdisjoint(words):
        return False
    return words[0] in _PREPOSITIONS or not _COPULAS.isdisjoint(words)


def _is_subject(after: list[str]) -> bool:
    """As in "X would drop the volume" and "X wiped my commits"."""
    words = [w for w in after if w in _PREDICATES or _ARGUMENT_MARKS.isdisjoint(w)]
    if not words or words[0] in _PRONOUNS:
        return False
    return not _PREDICATES.isdisjoint(words[:2]) or (
        _is_inflected(words[0]) and not _OBJECT_OPENERS.isdisjoint(words[1:2])
    )


def _is_inflected(word: str) -> bool:
    """It looks like a verb with a subject of its own, as "flags" and "suggested" do."""
    return (
        word.endswith(("s", "ed"))
        and not word.endswith(("ss", "us", "eed"))
        and word not in _NOT_VERBS
    )


def _is_being_undone(before: list[str]) -> bool:
    """As in "remove X", and unlike in "remove it with X"."""
    means = ASKING.intersection(before[-2:]) or before[-1:] in (["to"], ["a"])
    return not means and not _UNDOING.isdisjoint(before)
