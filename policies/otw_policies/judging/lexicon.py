"""Finds the topics that a text speaks of."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, NamedTuple, cast

from otw_policies.judging.stems import stem, words
from otw_policies.judging.topics import TOPICS

if TYPE_CHECKING:
    from otw_events.values import Kind


class Topic(NamedTuple):
    kind: Kind
    triggers: tuple[str, ...]
    """As `_searchable` spells them."""
    cues: dict[str, list[str]]
    """By language."""


def topics_of(text: str) -> list[Topic]:
    """The most specific comes first."""
    searched = f"{_searchable(text)} {text}"
    return [topic for topic in _topics() if any(map(searched.__contains__, topic.triggers))]


@cache
def _topics() -> list[Topic]:
    return [_parse(paragraph) for paragraph in TOPICS.strip().split("\n\n")]


def _parse(paragraph: str) -> Topic:
    head, english, others = paragraph.replace("\n  ", " ").splitlines()
    kind, *names = head.split()
    lists = (each.split(", ") for each in (english, *others.split(" | ")))
    return Topic(
        cast("Kind", kind.rstrip(":")),
        tuple(_searchable(name) if name.isascii() else name.replace("-", " ") for name in names),
        dict(zip(("en", "ko", "ja", "zh"), lists, strict=True)),
    )


def _searchable(text: str) -> str:
    """Stems between bars, so that a substring search finds only whole words."""
    return "|" + "|".join(map(stem, words(text.replace("-", " ")))) + "|"
