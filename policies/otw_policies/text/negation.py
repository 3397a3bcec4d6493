"""Whether words turn something down."""

import re
from collections.abc import Iterable

from otw_policies.text.lexicon import listed
from otw_policies.text.words import fold

NEGATIONS = listed("negation", "en")
"""English words and phrases, in lower case and with their apostrophes."""


def any_of(entries: Iterable[str]) -> str:
    """A pattern for any of the entries, the longest first. One in ASCII must stand as a word."""
    ordered = sorted(entries, key=lambda each: (-len(each), each))
    spaced = "|".join(re.escape(each) for each in ordered if each.isascii())
    unspaced = (re.escape(each) for each in ordered if not each.isascii())
    whole = [rf"(?<![a-z0-9_'-])(?:{spaced})(?![a-z0-9_'-])"] if spaced else []
    return "|".join((*whole, *unspaced))


_FALSE = re.compile(any_of(listed("false_negation")))
_NEGATION = re.compile(any_of(listed("negation")))


def negates(text: str) -> bool:
    """The text holds a negation, in a readable language. "Don't forget" is none."""
    return _NEGATION.search(_FALSE.sub(" ", fold(text))) is not None
