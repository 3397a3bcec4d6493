"""Checks on the final answer: words that are banned, and claims that need their evidence."""

from collections.abc import Sequence
from itertools import dropwhile

from otw_events.checks import Check
from otw_policies.grammar.items import Item, items
from otw_policies.grammar.notions import is_ordinary
from otw_policies.grammar.rules import Rule, facet, strays
from otw_policies.grammar.step_checks import awaited
from otw_policies.grammar.text_checks import FILE_WORDS
from otw_policies.text.gloss import glossed
from otw_policies.text.lexicon import listed

MAX_PHRASE_WORDS = 5

_SPEAKING = frozenset({"say", "begin", "end"})
_VERBATIM = ("say", "call", "telling")
_NOT_A_PHRASE = frozenset("anything how it something that things what whether why you".split())
_CLICHES = listed("cliches", "en")
_EVIDENCE = (":test:", ":build:", "curl")


def banned_wording(rule: Rule) -> Check | None:
    """For "no emojis", "never say X" and "don't start a reply with X"."""
    parts = [rule.main, *rule.parts]
    things = [each for part in parts for each in part.things]
    places = [each for each in things if each.sense.shape == "answer"]
    is_spoken = bool(places or rule.verbs & _SPEAKING or "wording" in rule.main.roles)
    is_spoken |= any(each.sense.shape == "answer" for each in rule.offered)
    if rule.mood != "ban" or rule.is_hedged or rule.headed("unless", "without", "except"):
        return None
    is_edge = bool(rule.verbs & {"begin", "end"}) or (
        rule.says("start", "starting", "open", "opening")
        and any(each.sense.shape in ("quote", "answer") for each in things)
    )
    # As in `don't hedge with "probably"`.
    is_spoken |= len(rule.main.items) > 1 and _is_about_wording(rule)
    worded = [each for each in things if _is_wording(each, is_spoken=is_spoken or is_edge)]
    for part in rule.parts:
        is_known = any(each in places or each in worded for each in part.things)
        is_known |= part.word == "about" and "say" in rule.verbs and bool(worded)
        if not (is_known or part.whole().roles & _SPEAKING or part.word.startswith("at the end")):
            return None
    in_files = any(
        each.text in FILE_WORDS for part in rule.clause.main.phrases for each in part.items
    )
    in_files |= "add" in rule.verbs and rule.main.says("comment", "comments")
    if in_files and not places:
        return None
    before, after = strays(rule.main, [*worded, *places])
    has_subject = [each.role for each in rule.main.items[:1]] == ["loose"]
    if has_subject or (
        worded and not is_spoken and (before or after[1:] or "instead" in rule.main.roles)
    ):
        return None
    said = facet(worded, "says")
    if is_edge and not ("end" in rule.verbs or rule.says("end", "ending")):
        said = tuple(f"^{each}" for each in said)
    said = said or _unquoted(rule.main.items)
    return Check(on="answer", contains=said) if said else None


def unproven_claim(rule: Rule) -> Check | None:
    """For "don't say the tests pass unless you ran them"."""
    conditions = rule.headed("unless", "without", "before", "when")
    is_said = "say" in rule.verbs or any(each.sense.shape == "quote" for each in rule.main.things)
    if rule.mood != "ban" or not is_said or not conditions:
        return None
    quotes = [each for each in rule.main.things if each.marked and each.sense.says]
    quoted = [each for quote in quotes for each in items(glossed(quote.text))]
    asked = [each for part in conditions for each in part.whole().things]
    meant = asked if rule.main.says("they") else []
    subjects = [each for each in (*rule.main.things, *quoted, *meant) if each.sense.claims]
    words = tuple(each.text.lower() for each in rule.main.items if each.role == "claim")
    contains = facet(quotes, "says") or facet(subjects, "claims") or words
    is_claimed = "claim" in {each.role for each in quoted} or any(
        each.text.lower().startswith("should") for each in quoted
    )
    if not ("say" in rule.verbs or subjects or is_claimed):
        return None
    spelled = [each for each in asked if each.sense.shape in ("command", "program")]
    evidence = spelled or subjects or asked
    unless = tuple(step for each in evidence for step in awaited(each)) or _EVIDENCE
    return Check(on="answer", contains=contains, unless=unless) if contains else None


def _is_about_wording(rule: Rule) -> bool:
    verbs, _ = strays(rule.main, ())
    quotes = [each for part in rule.headed("with", "to") for each in part.things if each.marked]
    is_english = all(is_ordinary(word) for each in quotes for word in each.text.lower().split())
    is_english &= all(each.sense.shape in ("quote", "name") for each in quotes)
    return len(verbs) == 1 and bool(quotes) and is_english and not verbs[0].sense.commands


def _is_wording(thing: Item, *, is_spoken: bool) -> bool:
    shape = thing.sense.shape
    if shape == "trailer":
        return False
    if shape == "quote":
        is_exclaimed = thing.text.istitle() and thing.text.endswith("!")
        return is_spoken or is_exclaimed or " " in thing.text or thing.text.lower() in _CLICHES
    return shape == "speech" or (is_spoken and bool(thing.sense.says))


def _unquoted(row: Sequence[Item]) -> tuple[str, ...]:
    """The words after "say", as in "stop saying you're absolutely right"."""
    verb, *rest = [*dropwhile(lambda each: each.role != "say", row)] or [Item("", "")]
    words = [word for each in rest for word in each.text.split()]
    words = list(dropwhile(lambda each: each.lower() in ("me", "i'm", "that"), words))
    while words and words[-1].lower() in ("again", "please", "anymore", "ever"):
        words.pop()
    is_verbatim = verb.text.lower().startswith(_VERBATIM) or any(i.text == "I'm" for i in rest)
    if not (words and is_verbatim) or len(words) > MAX_PHRASE_WORDS:
        return ()
    if words[0].lower() in _NOT_A_PHRASE or any(each.role == "done" for each in rest):
        return ()
    return tuple(" ".join(words).replace(" , ", " or ").split(" or "))
