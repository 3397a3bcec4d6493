"""Edits JSON in place. Removing what was added gives back the very same text."""

import json
import re
from contextlib import suppress
from json import JSONDecodeError
from typing import Any

from otw_hostadapters.wiring.jsonc import Item, Node, parse

Pointer = tuple[str | int, ...]

USUAL_INDENT = "  "


class Document:
    """New values follow the text's own line ends and indentation."""

    def __init__(self, text: str) -> None:
        self._set_text(text)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._indent = indented[1] if indented else USUAL_INDENT

    @property
    def strict(self) -> bool:
        """It has no comment and no trailing comma."""
        try:
            json.loads(self.text)
        except ValueError:
            return False
        return True

    def get(self, pointer: Pointer, default: Any = None) -> Any:
        try:
            return self._node(pointer).value
        except KeyError:
            return default

    def add(self, pointer: Pointer, value: Any, key: str | None = None) -> None:
        """Add to the end of a list or, with a `key`, of an object."""
        parent = self._node(pointer)
        last = parent.items[-1] if parent.items else None
        margin = self._margin_inside(parent)
        lead = " " * bool(last) if margin is None else self.newline + margin
        label = "" if key is None else json.dumps(key) + ": "
        new = lead + label + self._dump(value, margin)
        close = parent.end - 1
        at = len(self.text[:close].rstrip())
        if margin is not None and self._is_blank(parent) and "\n" not in self.text[at:close]:
            new += self.newline + self._margin_at(parent.start)
        before = self.text[:at]
        if last and last.comma is None:
            before = f"{before[: last.node.end]},{before[last.node.end :]}"
        elif last:
            new += ","
        self._set_text(before + new + self.text[at:])

    def replace(self, pointer: Pointer, value: Any) -> None:
        node = self._node(pointer)
        if node.value != value:
            spread = "\n" in self.text[node.start : node.end]
            new = self._dump(value, self._margin_at(node.start) if spread else None)
            self._set_text(self.text[: node.start] + new + self.text[node.end :])

    def remove(self, pointer: Pointer) -> None:
        parent = self._node(pointer[:-1])
        item = _item(parent, pointer[-1])
        before, after = self.text[: item.start], self.text[item.node.end :]
        if item.comma is not None:
            after = self.text[item.node.end : item.comma] + self.text[item.comma + 1 :]
        elif len(parent.items) > 1 and (comma := parent.items[-2].comma):
            before = before[:comma] + before[comma + 1 :]
        self._set_text(before + after)
        # Closing the gap too could pull the rest of the line into a comment on the line before.
        with suppress(JSONDecodeError):
            if parse(closed := before.rstrip() + after).value == self._root.value:
                self._set_text(closed)

    def blank(self, pointer: Pointer) -> str | None:
        """Give the text of a list or object that holds nothing, not even a comment."""
        node = self._node(pointer)
        return self.text[node.start : node.end] if self._is_blank(node) else None

    def respell(self, pointer: Pointer, spelling: str) -> None:
        node = self._node(pointer)
        self._set_text(self.text[: node.start] + spelling + self.text[node.end :])

    def _set_text(self, text: str) -> None:
        self._root = parse(text)
        self.text = text

    def _node(self, pointer: Pointer) -> Node:
        node = self._root
        for key in pointer:
            node = _item(node, key).node
        return node

    def _is_blank(self, node: Node) -> bool:
        inside = self.text[node.start + 1 : node.end - 1]
        return isinstance(node.value, dict | list) and not inside.strip()

    def _margin_at(self, at: int) -> str:
        line = self.text[:at].rpartition("\n")[2]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _margin_inside(self, parent: Node) -> str | None:
        """Give a new item's indentation, or `None` if it belongs on the same line."""
        around = parent if parent.items else self._root
        if around.items and "\n" not in self.text[around.start : around.end]:
            return None
        if parent.items and "\n" in self.text[parent.start : parent.items[0].start]:
            return self._margin_at(parent.items[0].start)
        return self._margin_at(parent.start) + self._indent

    def _dump(self, value: Any, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value)
        return json.dumps(value, indent=self._indent).replace("\n", self.newline + margin)


def _item(parent: Node, key: str | int) -> Item:
    """Of two members with one name, hosts read the last."""
    return {item.key: item for item in parent.items}[key]
