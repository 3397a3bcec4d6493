"""Vectors as the index stores them: a byte for each dimension, or in a sketch a bit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

SCALE = 127
SKETCH_BYTES = 32


def unit(rows: Matrix) -> Matrix:
    """Scale each row to length 1. Zeros stay zeros."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return (rows / np.where(lengths, lengths, 1)).astype(np.float32)


def to_bytes(rows: Matrix) -> list[bytes]:
    return [row.tobytes() for row in np.rint(unit(rows) * SCALE).astype(np.int8)]


def cosines(query: Matrix, stored: Sequence[bytes | None]) -> Matrix:
    """Give each stored vector's cosine with `query`, and 0 where there is none."""
    if not query.any():
        return np.zeros(len(stored), np.float32)
    blank = bytes(query.size)
    rows = np.frombuffer(b"".join([each or blank for each in stored]), np.int8)
    return rows.reshape(-1, query.size).astype(np.float32) @ (unit(query) / np.float32(SCALE))


def sketch(rows: Matrix) -> list[bytes]:
    """Keep only the signs. Vectors that point alike differ in few."""
    return [row.tobytes() for row in np.packbits(rows > 0, axis=1)]


def nearest(query: Matrix, sketches: bytes, count: int) -> list[int]:
    """The positions of the sketches that are most like `query`, in no order."""
    asked = np.frombuffer(sketch(query[np.newaxis])[0], np.uint64)
    stored = np.frombuffer(sketches, np.uint64).reshape(-1, asked.size)
    distances = np.zeros(len(stored), np.uint16)
    for column, signs in zip(stored.T, asked, strict=True):
        distances += np.bitwise_count(column ^ signs)
    return list(map(int, np.argpartition(distances, min(count, len(stored) - 1))[:count]))
