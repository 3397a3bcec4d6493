"""Whether a check still stands once the user has changed its habit's words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.derive import derive_check
from otw_policies.checking.mentions import find_mentions, fold
from otw_policies.checking.vetting import vet_check
from otw_policies.checking.waivers import waives

if TYPE_CHECKING:
    from otw_events.checks import Check


def outlives(check: Check, old: str, new: str) -> bool:
    """The check never came from the old words, or the new ones state the same rule."""
    derived = derive_check(new)
    if check == derive_check(old):
        return check == derived
    if vet_check(check, old, (), root="") is None:
        return derived is None
    if vet_check(check, new, (), root="") != check or waives(check, new) > waives(check, old):
        return False
    before, after = _stances(check, old), _stances(check, new)
    changed = {name for name, _ in before.items() ^ after.items()}
    if any(name in before or not after[name] for name in changed):
        return False
    return derived is None or _stances(derived, new).keys() <= after.keys()


def _stances(check: Check, quote: str) -> dict[str, bool]:
    """For each of the check's things that the quote names, whether it turns that down."""
    programs = tuple(phrase.split()[0] for phrase in check.starts)
    entries = programs + check.starts + check.contains + check.paths + check.names + check.unless
    names = (entry.lower().strip("*/( ") for entry in entries)
    found = {name: list(find_mentions(fold(quote), name)) for name in names}
    return {
        name: any(each.refused or each.listed_in_refusal for each in mentions)
        for name, mentions in found.items()
        if mentions
    }
