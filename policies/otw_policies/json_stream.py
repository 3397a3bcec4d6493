"""JSON values from a file of any size, each with the line that it starts on.

Values may come one to a line, spread over lines, or as the items of an array. A bad one costs only
the rest of its line, which is why no streaming parser will do: they all stop at the first error.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

MAX_VALUE_CHARS = 8_000_000
CHUNK_CHARS = 1 << 15
_GAP = re.compile(r"[\s\ufeff,\x1a\0]*")
_decode = json.JSONDecoder().raw_decode


class Unreadable(str):
    """Stands in for a value, and says what is wrong with it."""

    __slots__ = ()


def json_values(start: str, read: Callable[[int], str]) -> Iterator[tuple[int, Any]]:
    """The text is `start` and then whatever `read` gives. Its lines end in line feeds."""
    text, array_from = _Text(start, read), 0
    while next_char := text.skip_gap():
        if next_char == ("]" if array_from else "["):
            array_from = 0 if array_from else text.line
            text.advance(text.position + 1)
            continue
        line, value = text.line, text.value()
        if isinstance(value, Unreadable) and line == array_from:
            array_from = 0
        yield line, value
    if array_from:
        yield array_from, Unreadable("opens an array that is never closed. Was the file cut short?")


class _Text:
    def __init__(self, start: str, read: Callable[[int], str]) -> None:
        self._read, self._buffer = read, start
        self.position, self.line = 0, 1

    def advance(self, to: int) -> None:
        self.line += self._buffer.count("\n", self.position, to)
        self.position = to
        # An error's position costs as much as all the text before it.
        if to > CHUNK_CHARS and 2 * to > len(self._buffer):
            self._buffer, self.position = self._buffer[to:], 0

    def skip_gap(self) -> str:
        """Give the next character, or nothing at the end."""
        while True:
            gap = _GAP.match(self._buffer, self.position)
            self.advance(gap.end() if gap else self.position)
            if self.position < len(self._buffer):
                return self._buffer[self.position]
            if not self._read_more():
                return ""

    def value(self) -> Any:
        cause = "it is nested too deeply, or has a huge number"
        while True:
            try:
                value, end = _decode(self._buffer, self.position)
            except json.JSONDecodeError as error:
                cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                # No token spans lines, so only an error in the last one may be for want of more.
                if self._buffer.find("\n", error.pos) >= 0:
                    break
                if len(self._buffer) - self.position > MAX_VALUE_CHARS:
                    return self._skip_line(f"is longer than {MAX_VALUE_CHARS:,} characters")
                if not self._read_more():
                    break
            except (ValueError, RecursionError):
                break
            else:
                self.advance(end)
                return value if isinstance(value, dict) else self._skip_line("is not a JSON object")
        return self._skip_line(f"is not valid JSON: {cause}")

    def _skip_line(self, problem: str) -> Unreadable:
        while (end := self._buffer.find("\n", self.position)) < 0:
            self.advance(len(self._buffer))
            if not self._read_more():
                return Unreadable(problem)
        self.advance(end)
        return Unreadable(problem)

    def _read_more(self) -> bool:
        left = self._buffer[self.position :]
        more = self._read(max(CHUNK_CHARS, min(len(left), MAX_VALUE_CHARS + 1 - len(left))))
        self._buffer, self.position = left + more, 0
        return bool(more)
