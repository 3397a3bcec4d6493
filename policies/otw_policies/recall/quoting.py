"""Turns a habit into the words that the model or the user is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_events.values import Quote
from otw_policies.recall.framing import defuse, frame, printable
from otw_policies.vagueness import stands_alone

if TYPE_CHECKING:
    from datetime import datetime

    from otw_events.values import Habit

__all__ = ["frame", "printable", "quote", "shorten", "stands_alone"]

QUOTE_CHARS = 200
ABOUT_CHARS = 60
MIN_KEPT = 0.6
"""A boundary is sensible only if it keeps this share of the room."""
_BOUNDARIES = (
    (". ", "! ", "? ", "。", "！", "？"),
    ("; ", ", ", "；", "，", "、"),
    (" ",),
)


def quote(habit: Habit, now: datetime) -> Quote:
    return Quote(
        text=_one_line(habit.quote, QUOTE_CHARS),
        days=max(0, (now - habit.time).days),
        count=habit.count,
        about=_one_line(habit.about, ABOUT_CHARS),
    )


def shorten(text: str, limit: int) -> str:
    """Cut after a sentence, else a clause, else a word. The closing `…` counts towards `limit`."""
    if len(text) <= limit:
        return text
    if limit < 1:
        return ""
    for marks in _BOUNDARIES:
        end = max(text.rfind(mark, 0, limit - 2 + len(mark)) for mark in marks) + 1
        if end >= limit * MIN_KEPT:
            return text[:end].rstrip(" ,;，；、") + "…"
    return text[: limit - 1].rstrip() + "…"


def _one_line(text: str, limit: int) -> str:
    lines = printable(text, lines=True).replace("\t", " ").split("\n")
    return shorten(defuse(" ".join(filter(None, map(str.strip, lines)))), limit)
