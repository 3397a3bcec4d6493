"""A read-only map from words to small numbers, which is used without being parsed."""

from __future__ import annotations

import struct
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_KEY_BYTES = 4
_ENTRY_BYTES = 6


def pack(entries: Iterable[tuple[str, int]]) -> bytes:
    """Lay out the words' sorted checksums, and then their numbers. A word may have several."""
    keys, values = zip(*sorted((crc32(word.encode()), n) for word, n in entries), strict=True)
    return struct.pack(f"={len(keys)}I{len(values)}H", *keys, *values)


class Lookup:
    """Reads what `pack` wrote."""

    def __init__(self, packed: bytes) -> None:
        split = len(packed) // _ENTRY_BYTES * _KEY_BYTES
        self._keys = memoryview(packed)[:split].cast("I")
        self._values = memoryview(packed)[split:].cast("H")

    def __getitem__(self, word: str) -> Sequence[int]:
        key = crc32(word.encode())
        start = bisect_left(self._keys, key)
        if start == len(self._keys) or self._keys[start] != key:
            return ()
        return self._values[start : bisect_right(self._keys, key, start)]
