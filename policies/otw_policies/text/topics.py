"""Which of the topics of software work in `topics.txt` a text touches."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from otw_policies.text.words import script, stem, words

LONGEST_UNSPACED_ENTRY = {"han": 5, "hangul": 6, "katakana": 8, "hiragana": 0}
AMBIGUITY_DISCOUNT = 0.25


class Topic(NamedTuple):
    title: str
    names: list[str]
    """The words for the topic itself."""
    signs: list[str]
    """The words that only suggest it."""


@cache
def source() -> str:
    return (files(__package__) / "topics.txt").read_text("utf-8")


@cache
def topics() -> list[Topic]:
    """In the file's order, which gives them their numbers."""
    sections = (section.splitlines() for section in source().split("\n[")[1:])
    return [
        Topic(title.removesuffix("]"), names.split()[1:], signs.split()[1:])
        for title, names, signs, *_ in sections
    ]


def evidence(phrase: Sequence[str], sign_weight: float) -> dict[int, float]:
    """By a topic's number, how strongly these `words` speak of it. A name counts 1."""
    totals: dict[int, float] = defaultdict(float)
    entries = _entries()
    for found in sorted(keys(phrase) & entries.keys()):  # A set's order must not reach a sum.
        weights = {topic: 1.0 if named else sign_weight for topic, named in entries[found].items()}
        # An entry that is listed under many topics says less about each.
        meanings = sum(weight**2 for weight in weights.values()) / max(weights.values()) ** 2
        for topic, weight in weights.items():
            totals[topic] += weight / meanings**AMBIGUITY_DISCOUNT
    return totals


def keys(phrase: Sequence[str]) -> set[str]:
    """Give every word, pair of words and part of an unspaced run that the lexicon might list."""
    stems = [stem(word) for word in phrase]
    found = {*stems, *map(" ".join, pairwise(stems))}
    for word in phrase:
        if kind := script(word[0]):
            # Korean spaces its words, and only adds particles to their ends.
            starts = range(1 if kind == "hangul" else len(word))
            lengths = range(2, LONGEST_UNSPACED_ENTRY[kind] + 1)
            found.update(word[start : start + length] for start in starts for length in lengths)
    return found


def key(entry: str) -> str:
    """Spell an entry as `keys` would find it in a text."""
    return " ".join(map(stem, words(entry)))


@cache
def _entries() -> dict[str, dict[int, bool]]:
    """For each entry, its topics, and whether it names each."""
    entries: dict[str, dict[int, bool]] = {}
    for number, topic in enumerate(topics()):
        for named, listed in ((False, topic.signs), (True, topic.names)):
            for entry in listed:
                entries.setdefault(key(entry), {})[number] = named
    return entries
