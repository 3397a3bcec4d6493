"""Read `topics.txt`."""

from importlib.resources import files
from typing import NamedTuple

from otw_plugins.retriever import lookup, topics
from otw_plugins.retriever.terms import stem, words


class Topic(NamedTuple):
    """The words for a topic, and the words that only suggest it."""

    names: list[str]
    signs: list[str]


def source() -> str:
    """Return the file's text."""
    return files("otw_plugins.retriever").joinpath("topics.txt").read_text("utf-8")


def read() -> list[Topic]:
    """Return the topics in the file's order, which gives them their numbers."""
    lines = [line.split() for line in source().splitlines() if line.strip()]
    names, signs = ([line[1:] for line in lines if line[0] == key] for key in ("names:", "signs:"))
    return [Topic(*lists) for lists in zip(names, signs, strict=True)]


def key(entry: str) -> str:
    """Spell an entry as `topics.keys` would find it in a text."""
    return " ".join(map(stem, words(entry)))


def pack(lexicon: list[Topic]) -> bytes:
    """Map each entry to the `topics.code`s of its topics."""
    entries: list[tuple[str, int]] = []
    for number, topic in enumerate(lexicon):
        names = set(map(key, topic.names))
        entries += [
            (each, topics.code(number, sign=each not in names))
            for each in names.union(map(key, topic.signs))
        ]
    return lookup.pack(entries)
