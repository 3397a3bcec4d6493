"""Whether a quote says a stored habit again, or overturns it.

Either answer takes the older words out of recall, so a doubtful pair stays two habits.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from otw_policies.habits.rivals import RIVALS, TOOLS
from otw_policies.judging.lexicon import topics_of
from otw_policies.judging.stance import Stance, stance
from otw_policies.judging.stems import stem
from otw_policies.vagueness import stands_alone

if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from otw_events.values import Habit

# What a choice of tool goes without saying: "pnpm" and "pnpm to install packages" are one rule.
_IMPLIED = {
    "npm": "install dependency manager command",
    "pip": "install dependency manager command python",
    "jest": "test unit runner",
    "pytest": "test unit runner",
    "cypress": "test e2e",
    "prettier": "format formatter",
    "black": "format formatter",
    "tab": "indent indentation",
}


def relate(quote: str, habits: Sequence[Habit]) -> tuple[str | None, str | None]:
    """Return the ids of the habit that the quote repeats and of the one that it replaces."""
    new = stance(quote)
    if not (new.terms and stands_alone(quote)):
        return None, None
    olds = [(habit.id, stance(habit.quote)) for habit in habits]
    repeats = next((habit for habit, old in olds if _repeats(new, old)), None)
    replaces = next((habit for habit, old in olds if _replaces(new, old)), None)
    return repeats, replaces


def _repeats(new: Stance, old: Stance) -> bool:
    if _flipped(new, old) or _swapped(new, old):
        return False
    if new.chosen & old.chosen and _only_chooses(new, old):
        return True
    shared = new.terms.keys() & old.terms.keys()
    only_new, only_old = _extras(new, old), _extras(old, new)
    if not shared:
        return not (only_new or only_old) and (_shuns_default(new, old) or _shuns_default(old, new))
    if only_new and only_old:
        return False
    # "X, not npm" and "use X" are one rule, though X is nobody's known rival.
    extras = (only_new | only_old) - ((_refused(new) | _refused(old)) & TOOLS)
    return len(extras) <= len(shared) and not _narrows(extras, new, old)


def _replaces(new: Stance, old: Stance) -> bool:
    ours, theirs = new.chosen - old.chosen, old.chosen - new.chosen
    if _are_rivals(ours, theirs) and _only_chooses(new, old):
        return True
    if _retires(new, old) or _renumbers(new, old):
        return True
    only_new, only_old = _extras(new, old), _extras(old, new)
    if len(only_new) > 1 or len(only_old) > 1 or only_new & _refused(new):
        return False
    if _narrows((only_new | only_old) - TOOLS, new, old):
        return False
    if _swapped(new, old):
        return True
    # The one further thing may be the successor of what is now refused, or the old one's loser.
    succeeds = not only_new or bool(_refused(new) & _wanted(old))
    return _flipped(new, old) and succeeds and (not only_old or _lost(only_old, old))


def _retires(new: Stance, old: Stance) -> bool:
    """The project has given up, everywhere, the one thing that the old quote asked for."""
    gone = new.dropped & _wanted(old)
    if not gone or new.places:
        return False
    subjects = topics_of(" ".join(new.terms))
    others = (topic for term in _extras(old, new) for topic in topics_of(term))
    is_chosen = gone & old.means or _wanted(new) & _refused(old)
    return bool(is_chosen) and all(topic in subjects for topic in others)


def _renumbers(new: Stance, old: Stance) -> bool:
    """As "Java 21, not 17" does to "use Java 17": all else is the same."""
    changed = _wanted(new) ^ _wanted(old)
    return bool(_refused(new) & _wanted(old)) and all(term[0].isdigit() for term in changed)


def _only_chooses(new: Stance, old: Stance) -> bool:
    """Whatever else the two say is chatter, and neither a second rule nor a place."""
    return not _narrows(_extras(new, old) | _extras(old, new), new, old)


def _are_rivals(ours: Set[str], theirs: Set[str]) -> bool:
    return any(not (ours.isdisjoint(each) or theirs.isdisjoint(each)) for each in _families())


def _lost(terms: set[str], quote: Stance) -> bool:
    return terms <= _refused(quote) and bool(_wanted(quote))


def _flipped(new: Stance, old: Stance) -> bool:
    opposed = {term for term, wanted in new.terms.items() if old.terms.get(term, wanted) != wanted}
    return bool(opposed - _implied(new, old))


def _swapped(new: Stance, old: Stance) -> bool:
    """Each wants a different one of some rivals, or something else in the same thing's place."""
    ours, theirs = _wanted(new) - _wanted(old), _wanted(old) - _wanted(new)
    if _are_rivals(ours, theirs):
        return True
    return len(ours) == len(theirs) == 1 and bool(_refused(new) & _refused(old))


def _extras(one: Stance, other: Stance) -> set[str]:
    """What only `one` speaks of, apart from the rivals of what the other names."""
    rivals = {name for family in _families() if other.terms.keys() & family for name in family}
    return one.terms.keys() - other.terms.keys() - rivals - _implied(one, other)


def _implied(one: Stance, other: Stance) -> set[str]:
    common = (each for each in _families() if one.terms.keys() & each and other.terms.keys() & each)
    return {stem(word) for family in common for word in _IMPLIED.get(family[0], "").split()}


def _narrows(extras: set[str], new: Stance, old: Stance) -> bool:
    """Some term names a subject, a place, an option or a path of its own."""
    return any(
        term in new.places | old.places
        or not term.isalpha()
        or term == stem("force")
        or topics_of(term)
        for term in extras
    )


def _shuns_default(refusal: Stance, choice: Stance) -> bool:
    """As "don't use npm" does for "use pnpm"."""
    return any(
        refusal.terms.get(default) is False and _wanted(choice).intersection(others)
        for default, *others in _families()
    )


@cache
def _families() -> list[list[str]]:
    return [[stem(name) for name in line.split()] for line in RIVALS]


def _wanted(quote: Stance) -> set[str]:
    return {term for term, wanted in quote.terms.items() if wanted}


def _refused(quote: Stance) -> set[str]:
    return quote.terms.keys() - _wanted(quote)
