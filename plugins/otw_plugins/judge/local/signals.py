"""Finds in a sentence the ways of speaking that `signals.txt` lists."""

import re
from functools import cache, lru_cache
from importlib import resources
from typing import NamedTuple

from otw_policies.text.sentences import QUOTED

IMPERATIVE = (
    r"(?!(?:mind|seen|been|heard|thought|had|got|knew|saw|the|an?|in|on|at|true|false|null|empty"
    r"|good|nice|happy|forget how)\b|\w+(?:[^su]s|[^e]ed|ing)\b)[a-z]"
)
"""A bare verb. A bug report that drops its subject, as "never finishes" does, has none."""

_LEAD = r"^(?:(?:ok|okay|yeah|yes|so|and|but|oh|ah|also|well|hm+|no|wait|actually|please|pls)\W+)*"


class Signal(NamedTuple):
    role: str
    name: str


def plain(text: str) -> str:
    """Fold away what people type differently: case, apostrophes, emphasis and spacing.

    Quoted sentences go too, since they are someone else's.
    """
    return " ".join(re.sub(r"['’*`]", "", QUOTED.sub("_", text).lower()).split())


@lru_cache(maxsize=256)
def signals(sentence: str) -> frozenset[Signal]:
    text = plain(sentence).rstrip(".。")
    return frozenset(signal for signal, pattern in _patterns().items() if pattern.search(text))


@cache
def _patterns() -> dict[Signal, re.Pattern[str]]:
    text = resources.files(__package__).joinpath("signals.txt").read_text("utf-8")
    text = text.replace("<LEAD>", _LEAD).replace("<IMPERATIVE>", IMPERATIVE).replace("\n  ", "")
    _, *paragraphs = (paragraph.splitlines() for paragraph in text.split("\n\n"))
    return {Signal(*head.split(": ")): re.compile("|".join(lines)) for head, *lines in paragraphs}
