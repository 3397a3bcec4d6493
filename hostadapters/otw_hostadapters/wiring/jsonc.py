"""Parses JSON with comments and trailing commas, and remembers where each value stands."""

from __future__ import annotations

import json
import re
from json import JSONDecodeError
from typing import Any

import attrs

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}
_SCALARS = json.JSONDecoder()


@attrs.frozen
class Node:
    value: Any
    start: int
    end: int
    items: list[Item] = attrs.Factory(list)


@attrs.frozen
class Item:
    """A member of an object or an element of a list."""

    key: str | int
    start: int
    node: Node
    comma: int | None
    """Where the comma after it stands."""


def parse(text: str) -> Node:
    """Raises `JSONDecodeError`, as `json.loads` would."""
    root = _value(text, _skip(text, 0))
    if (end := _skip(text, root.end)) != len(text):
        raise JSONDecodeError("Extra data", text, end)
    return root


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _value(text: str, start: int) -> Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        value, end = _SCALARS.raw_decode(text, start)
        return Node(value, start, end)
    items: list[Item] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if items and items[-1].comma is None:
            raise JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        key, value_start = _key(text, at) if closer == "}" else (len(items), at)
        node = _value(text, value_start)
        after = _skip(text, node.end)
        comma = after if text.startswith(",", after) else None
        items.append(Item(key, at, node, comma))
        at = after if comma is None else _skip(text, comma + 1)
    values = {item.key: item.node.value for item in items}
    return Node(values if closer == "}" else list(values.values()), start, at + 1, items)


def _key(text: str, start: int) -> tuple[str, int]:
    if not text.startswith('"', start):
        raise JSONDecodeError("Expecting a name in double quotes", text, start)
    key, end = _SCALARS.raw_decode(text, start)
    colon = _skip(text, end)
    if not text.startswith(":", colon):
        raise JSONDecodeError("Expecting ':'", text, colon)
    return key, _skip(text, colon + 1)
