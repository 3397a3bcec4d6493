"""Compare one vector with many, quickly and without numpy.

A stored vector has length 1 and a byte for each dimension, which holds `ZERO + value * SCALE`.
"""

from __future__ import annotations

import math
import struct
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

ZERO = 128
SCALE = 127
SKETCH_BYTES = 31  # One short of 256 bits, so that a distance fits in a byte.

_LANE_BYTES = 4
_QUERY_SCALE = 1024
_LANE_ZERO = 1 << 30


def cosines(query: Mapping[int, float], stored: Sequence[bytes]) -> list[float]:
    """Give each stored vector's cosine with `query`, which maps dimensions to values.

    One dimension of all the vectors is laid out as the digits of one huge integer, so a single
    multiplication serves them all. That is about five times as fast as a loop over the vectors.
    """
    length = math.hypot(*query.values())
    if not length or not stored:
        return [0.0] * len(stored)
    weights = {at: round(value / length * _QUERY_SCALE) for at, value in query.items()}
    matrix, width = b"".join(stored), len(stored[0])
    # Starting each digit high keeps a negative sum from borrowing from its neighbour.
    start = _LANE_ZERO - ZERO * sum(weights.values())
    total = int.from_bytes(start.to_bytes(_LANE_BYTES, "little") * len(stored), "little")
    lanes = bytearray(_LANE_BYTES * len(stored))
    for at, weight in weights.items():
        lanes[::_LANE_BYTES] = matrix[at::width]
        total += weight * int.from_bytes(lanes, "little")
    sums = struct.unpack(f"<{len(stored)}I", total.to_bytes(len(lanes), "little"))
    return [(each - _LANE_ZERO) / (SCALE * _QUERY_SCALE) for each in sums]


def distances(query: Sequence[float], sketches: bytes) -> bytes:
    """Count the signs in which each sketch differs from `query`: few, if they point alike.

    A sketch holds a vector's first signs, a bit for each. They too are added up as digits.
    """
    total = 0
    for at in range(SKETCH_BYTES):
        signs = sum((query[at * 8 + bit] > 0) << bit for bit in range(8))
        differing = bytes((signs ^ byte).bit_count() for byte in range(256))
        total += int.from_bytes(sketches[at::SKETCH_BYTES].translate(differing))
    return total.to_bytes(len(sketches) // SKETCH_BYTES)


def nearest_first(found: bytes) -> Iterator[int]:
    """Yield the positions of `distances` in order, without sorting those that are never read."""
    for distance in range(SKETCH_BYTES * 8 + 1):
        at = len(found)
        while (at := found.rfind(distance, 0, at)) >= 0:
            yield at
