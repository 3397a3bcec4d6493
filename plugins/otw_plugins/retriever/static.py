"""Static word embeddings from wordllama's files, read with the standard library alone.

The package is never imported: that would load numpy and the whole model.
"""

from __future__ import annotations

import os
import struct
from importlib.machinery import PathFinder
from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    from collections.abc import Iterable

    from otw_plugins.retriever.lookup import Lookup

WEIGHTS = os.path.join("weights", "l2_supercat_256.safetensors")
VOCABULARY = os.path.join("tokenizers", "l2_supercat_tokenizer_config.json")
PIECES = 32_000
DIMENSIONS = 256
HEADER_BYTES = 96
WORD_START = "\u2581"

_ROW = struct.Struct(f"<{DIMENSIONS}e")
_SAMPLE_BYTES = 4096
_SAMPLE_CHECKSUM = 0x5F22B9A8


def locate() -> str | None:
    """Find wordllama's folder, provided that it holds the weights which this code knows."""
    spec = PathFinder.find_spec("wordllama")
    if spec is None or spec.origin is None:
        return None
    folder = os.path.dirname(spec.origin)
    try:
        with open(os.path.join(folder, WEIGHTS), "rb", buffering=0) as file:
            known = crc32(file.read(_SAMPLE_BYTES)) == _SAMPLE_CHECKSUM
            whole = file.seek(0, os.SEEK_END) == HEADER_BYTES + PIECES * _ROW.size
    except OSError:
        return None
    return folder if known and whole and os.path.exists(os.path.join(folder, VOCABULARY)) else None


def tokenize(word: str, pieces: Lookup) -> list[int]:
    """Split a word by byte-pair merges. A character that is in no piece is left out."""
    if whole := pieces[WORD_START + word]:
        return [whole[0]]
    parts = [WORD_START, *word]

    def rank(left: str, right: str) -> int:
        return found[0] if (found := pieces[left + right]) else PIECES

    ranks = [rank(*pair) for pair in pairwise(parts)]
    while ranks and (best := min(ranks)) < PIECES:
        at = ranks.index(best)
        parts[at] += parts.pop(at + 1)
        del ranks[at]
        for beside in range(max(at - 1, 0), min(at + 1, len(ranks))):
            ranks[beside] = rank(parts[beside], parts[beside + 1])
    return [found[0] for part in parts if (found := pieces[part])]


def embed(words: Iterable[str], pieces: Lookup, folder: str) -> list[float]:
    """Sum the vectors of the words' pieces. With no piece, the list is empty."""
    rows = []
    with open(os.path.join(folder, WEIGHTS), "rb", buffering=0) as file:
        for word in words:
            for piece in tokenize(word, pieces):
                file.seek(HEADER_BYTES + piece * _ROW.size)
                rows.append(_ROW.unpack(file.read(_ROW.size)))
    return list(map(sum, zip(*rows, strict=True)))
