"""Turns a habit into the words that the model or the user is shown."""

from datetime import datetime
from pathlib import PurePath

from otw_events.values import Habit, Quote
from otw_policies.recall.framing import defuse, frame, printable

__all__ = ["abridge", "frame", "printable", "quote", "shorten"]

ABOUT_CHARS = 60
"""Of the request that a quote answered, which only hints at its subject."""
FILE_PARTS = 2
MIN_KEPT = 0.6
"""A boundary is sensible only if it keeps this share of the room."""
_BOUNDARIES = (
    (". ", "! ", "? ", "。", "！", "？"),
    ("; ", ", ", "；", "，", "、"),
    (" ",),
)


def quote(habit: Habit, now: datetime) -> Quote:
    """The user's words are never cut: what forbids may be their last few."""
    about = _one_line(habit.about)
    return Quote(
        text=_one_line(habit.quote),
        days=max(0, (now - habit.time).days),
        count=habit.count,
        about=shorten(about, ABOUT_CHARS) if habit.about == habit.request else about,
        routine=habit.routine,
        paths=_one_line(", ".join(habit.paths)),
        voice=habit.voice,
        file=_one_line("/".join(PurePath(habit.file).parts[-FILE_PARTS:])),
        also=_one_line(habit.also),
    )


def abridge(text: str, limit: int) -> str:
    """For a line to the user: keep both ends, since a rule's point is at one of them."""
    if len(text) <= limit:
        return text
    head = shorten(text, limit // 2)
    tail = text[len(head) + 1 - limit :]
    return f"{head} {tail.partition(' ')[2] or tail}"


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


def _one_line(text: str) -> str:
    lines = printable(text, lines=True).replace("\t", " ").split("\n")
    return defuse(" ".join(filter(None, map(str.strip, lines))))
