"""Bound what a long text costs. People say what they want at its head and its tail."""

from collections.abc import Iterable

EDGE_CHARS = 1000


def clip(text: str) -> str:
    if len(text) <= 2 * EDGE_CHARS:
        return text
    return f"{text[:EDGE_CHARS]} {text[-EDGE_CHARS:]}"


def edges(items: Iterable[str], count: int) -> list[str]:
    """The first and the last few distinct items."""
    distinct = list(dict.fromkeys(items))
    del distinct[count:-count]
    return distinct
