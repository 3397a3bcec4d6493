"""Which of the topics in `topics.txt` a text touches."""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from otw_plugins.retriever.terms import script, stem

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

LONGEST_UNSPACED_ENTRY = {"han": 5, "hangul": 6, "katakana": 8, "hiragana": 0}
AMBIGUITY_DISCOUNT = 0.25


def keys(words: Sequence[str]) -> set[str]:
    """Give every word, phrase and part of an unspaced run that the lexicon might list."""
    stems = [stem(word) for word in words]
    found = {*stems, *map(" ".join, pairwise(stems))}
    for word in words:
        if not word.isascii() and (kind := script(word[0])):
            # Korean spaces its words, and only adds particles to their ends.
            starts = range(1 if kind == "hangul" else len(word))
            lengths = range(2, LONGEST_UNSPACED_ENTRY[kind] + 1)
            found.update(word[start : start + length] for start in starts for length in lengths)
    return found


def code(topic: int, *, sign: bool) -> int:
    """Number an entry by its topic, and by whether it names or only suggests it."""
    return topic * 2 + sign


def weigh(entries: Iterable[Sequence[int]], sign_weight: float) -> dict[int, float]:
    """Add up the evidence for each topic, given the `code`s of each key that was found."""
    totals: dict[int, float] = {}
    for codes in sorted(map(tuple, filter(None, entries))):  # A set's order must not reach a sum.
        for topic, weight in _shares(codes, sign_weight):
            totals[topic] = totals.get(topic, 0) + weight
    return totals


@cache
def _shares(codes: tuple[int, ...], sign_weight: float) -> list[tuple[int, float]]:
    """An entry that is listed under many topics says less about each."""
    weights = {each // 2: sign_weight if each % 2 else 1.0 for each in codes}
    meanings = sum(weight**2 for weight in weights.values()) / max(weights.values()) ** 2
    return [(topic, weight / meanings**AMBIGUITY_DISCOUNT) for topic, weight in weights.items()]
