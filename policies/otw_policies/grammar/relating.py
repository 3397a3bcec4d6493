"""Whether words say a stored habit again, overturn it or lift it.

Each answer takes older words out of recall, so a doubtful pair stays two habits.
"""

import re
from collections.abc import Sequence, Set

import attrs

from otw_events.checks import Check
from otw_events.values import Habit
from otw_policies.grammar.clauses import clauses, prepared
from otw_policies.grammar.finding import own_sentences
from otw_policies.grammar.notions import RIVALS
from otw_policies.grammar.reading import read_rule
from otw_policies.grammar.rules import mood_of
from otw_policies.grammar.stance import MAX_READ, TOOLS, Stance, stance
from otw_policies.grammar.subjects import ranks_of
from otw_policies.grammar.vagueness import stands_alone
from otw_policies.text.words import fold, stem

_FAMILIES = {
    tuple(map(stem, family)): set(map(stem, implied)) for family, implied in RIVALS.items()
}
_TOOLS = frozenset(map(stem, TOOLS))
_GENERAL = {"git"}
_RULE = r"(?:rule|ban|restriction)\b"
_ABOUT = r"(?:about|on|against)\b"
_REPEALS = re.compile(
    r"\b(?:forget|drop|scrap|ignore|lift|remove|cancel|delete|disregard)(?:ing)? (?:about )?"
    rf"(?:what i said|(?:that|the|my|this) (?P<name>[^.,;]{{0,40}}?){_RULE})(?: {_ABOUT})?"
    rf"|\b{_RULE}(?: {_ABOUT} (?P<of>[^.,;]{{1,40}}?))?"
    r" (?:is (?:lifted|over|gone)|no longer applies)"
)
_NO_LONGER = re.compile(
    r"\b(?:no longer (?:banned|forbidden|off.limits|required|needed|(?:need|have) to)"
    r"|(?:don't|dont|do not) (?:need|have) to(?=.*\bany ?more)|no need to(?=.*\bany ?more))"
)
_FOR_GOOD = re.compile(
    r"\b(?:from now on|going forward|in (?:the )?future|any ?more|whenever you|always)\b"
    r"|\b(?:fine|ok|okay|allowed)(?: to use)? (?:again|now)\b"
    r"|\b(?:is|are) now\b|\buse [^.,;]+ again\b"
)


@attrs.frozen
class Relation:
    """The ids of the habits that some words bear on."""

    repeats: str | None = None
    replaces: str | None = None
    lifts: str | None = None


def relate(words: str, habits: Sequence[Habit]) -> Relation:
    """`words` may be any short message. Text that they dictate bears on nothing."""
    if not habits or not own_sentences(words):
        return Relation()
    olds = [(habit, stance(habit.quote)) for habit in habits]
    if (freed := _freed(words)) is not None:
        return Relation(lifts=next((habit.id for habit, old in olds if _lifts(freed, old)), None))
    new = stance(words)
    if not (new.terms and (stands_alone(words) or new.terms.keys() & _TOOLS)) or _gives_leave(
        words
    ):
        return Relation()
    reading = read_rule(words, None)
    places = {fold(each).removeprefix("**/").rstrip("/") for each in reading.paths}
    there = attrs.evolve(
        new, terms={term: sign for term, sign in new.terms.items() if term not in places}
    )
    repeats = next(
        (habit.id for habit, old in olds if _retells(reading.check, new, old, habit)), None
    )
    if words.rstrip().endswith(("?", "？")):
        return Relation(repeats)
    # A rule for one directory overturns a wider one only there.
    replaced = (habit.id for habit, old in olds if _replaces(new if habit.paths else there, old))
    return Relation(repeats, next((each for each in replaced if each != repeats), None))


def _gives_leave(words: str) -> bool:
    moods = {mood_of(each) for each in clauses(prepared(words[:MAX_READ]))}
    return "allow" in moods and moods <= {"allow", "remark"}


def _freed(words: str) -> Stance | None:
    """What the words set free for good, if they do."""
    text = fold(prepared(words[:MAX_READ]))
    said = clauses(text)
    roles = {item.role for clause in said for item in clause.items}
    if "once" in roles or any(each.is_question for each in said):
        return None
    repealed, repeals = _REPEALS.subn(lambda found: f" {found['name'] or found['of'] or ''} ", text)
    eased, eases = _NO_LONGER.subn(" ", repealed)
    is_leave = any(mood_of(each) == "allow" and "allow" in each.main.whole().roles for each in said)
    if not (repeals or eases or (is_leave and _FOR_GOOD.search(text))):
        return None
    freed = stance(re.sub(r"\b(?:again|no)\b", " ", eased))
    return None if freed.refused else freed


def _lifts(freed: Stance, old: Stance) -> bool:
    """It frees all that the old words ban, or demand, and no mere part or kind of it."""
    banned = old.refused or old.wanted
    core = (banned & (old.named | _TOOLS)) or banned
    beyond = freed.terms.keys() - old.terms.keys()
    is_narrower = beyond & (freed.named | freed.places)
    return (
        bool(core)
        and core - _GENERAL <= freed.terms.keys()
        and not is_narrower
        and bool(core & freed.terms.keys())
    )


def _retells(check: Check | None, new: Stance, old: Stance, habit: Habit) -> bool:
    if _flipped(new, old) or _swapped(new, old):
        return False
    if _repeats(new, old):
        return True
    if check is None or new.terms.keys().isdisjoint(old.terms):
        return False
    # Words that come to the same check are the same rule, whatever reasons they give.
    earlier = read_rule(habit.quote, None)
    return check == earlier.check and not _narrows(
        (new.terms.keys() ^ old.terms.keys())
        & (new.named | old.named) - _GENERAL - _implied(new, old),
        new,
        old,
    )


def _repeats(new: Stance, old: Stance) -> bool:
    if new.chosen & old.chosen and _only_chooses(new, old):
        return True
    shared = new.terms.keys() & old.terms.keys()
    only_new, only_old = _extras(new, old), _extras(old, new)
    if not shared:
        return not (only_new or only_old) and (_shuns_default(new, old) or _shuns_default(old, new))
    if only_new and only_old:
        return False
    # "X, not npm" and "use X" are one rule, though X is nobody's known rival.
    extras = (only_new | only_old) - (
        ((new.refused | old.refused) & _TOOLS) - new.named - old.named
    )
    is_second_ban = bool((only_new | only_old) - extras) and not (new.wanted and old.wanted)
    return len(extras) <= len(shared) and not _narrows(extras, new, old) and not is_second_ban


def _replaces(new: Stance, old: Stance) -> bool:
    ours, theirs = new.chosen - old.chosen, old.chosen - new.chosen
    if _are_rivals(ours, theirs) and _only_chooses(new, old):
        return True
    if _retires(new, old) or _renumbers(new, old):
        return True
    only_new, only_old = _extras(new, old), _extras(old, new)
    if len(only_new) > 1 or len(only_old) > 1 or only_new & new.refused:
        return False
    if _narrows((only_new | only_old) - _TOOLS, new, old):
        return False
    if _swapped(new, old):
        return True
    # The one further thing may be the successor of what is now refused, or the old one's loser.
    succeeds = not only_new or bool(new.refused & old.wanted)
    is_lost = only_old <= old.refused and bool(old.wanted)
    return _flipped(new, old) and succeeds and (not only_old or is_lost)


def _retires(new: Stance, old: Stance) -> bool:
    """The project has given up, everywhere, the one thing that the old quote asked for."""
    gone = new.dropped & old.wanted
    if not gone or new.places:
        return False
    if _are_rivals(gone, new.wanted) and gone & old.means:
        return True
    subjects = ranks_of(" ".join(new.terms))
    others = (rank for term in _extras(old, new) for rank in ranks_of(term))
    is_chosen = gone & old.means or new.wanted & old.refused
    return bool(is_chosen) and all(rank in subjects for rank in others)


def _renumbers(new: Stance, old: Stance) -> bool:
    """As "Java 21, not 17" does to "use Java 17": all else is the same."""
    changed = new.wanted ^ old.wanted
    return bool(new.refused & old.wanted) and all(term[0].isdigit() for term in changed)


def _only_chooses(new: Stance, old: Stance) -> bool:
    """Whatever else the two say is chatter, and neither a second rule nor a place."""
    return not _narrows(_extras(new, old) | _extras(old, new), new, old)


def _are_rivals(ours: Set[str], theirs: Set[str]) -> bool:
    return any(not (ours.isdisjoint(each) or theirs.isdisjoint(each)) for each in _FAMILIES)


def _flipped(new: Stance, old: Stance) -> bool:
    opposed = {term for term, wanted in new.terms.items() if old.terms.get(term, wanted) != wanted}
    return bool(opposed - _implied(new, old))


def _swapped(new: Stance, old: Stance) -> bool:
    """Each wants a different one of some rivals, or something else in the same thing's place."""
    ours, theirs = new.wanted - old.wanted, old.wanted - new.wanted
    if _are_rivals(ours, theirs):
        return True
    return (
        len(ours) == len(theirs) == 1
        and bool(new.refused & old.refused)
        and ours | theirs <= new.means | old.means | _TOOLS
    )


def _extras(one: Stance, other: Stance) -> set[str]:
    """What only `one` speaks of, apart from the rivals of what the other names."""
    rivals = {name for family in _FAMILIES if other.terms.keys() & family for name in family}
    return one.terms.keys() - other.terms.keys() - rivals - _implied(one, other) - _GENERAL


def _implied(one: Stance, other: Stance) -> set[str]:
    """What a choice of tool goes without saying: "pnpm" and "pnpm to install" are one rule."""
    common = (each for each in _FAMILIES if one.terms.keys() & each and other.terms.keys() & each)
    return set().union(*(_FAMILIES[each] for each in common))


def _narrows(extras: Set[str], new: Stance, old: Stance) -> bool:
    """Some term names a subject, a place, a command or a path of its own."""
    own = new.places | old.places | new.named | old.named
    return any(term in own or not term.isalpha() or ranks_of(term) for term in extras)


def _shuns_default(refusal: Stance, choice: Stance) -> bool:
    """As "don't use npm" does for "use pnpm"."""
    return any(
        refusal.terms.get(default) is False and choice.wanted.intersection(others)
        for default, *others in _FAMILIES
    )
