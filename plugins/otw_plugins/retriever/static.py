"""Static word embeddings, from wordllama's two files. Its loader would bring in an HTTP client."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import numpy as np

from otw_plugins.retriever.tokens import tokenizer
from otw_plugins.retriever.vectors import Matrix, unit
from otw_policies.text.words import is_content

WEIGHTS = "weights/l2_supercat_256.safetensors"
VOCABULARY = "tokenizers/l2_supercat_tokenizer_config.json"
PIECES = 32_000
DIMENSIONS = 256
WORD_START = "\u2581"

_HEADER_BYTES = 96
_FILE_BYTES = _HEADER_BYTES + PIECES * DIMENSIONS * np.dtype("<f2").itemsize
_SAMPLE_BYTES = 4096
_SAMPLE_CHECKSUM = 0x5F22B9A8


class Embeddings:
    def __init__(self, folder: Path) -> None:
        table = np.memmap(folder / WEIGHTS, "<f2", "r", _HEADER_BYTES, (PIECES, DIMENSIONS))
        self._table = np.asarray(table)
        self._tokenize = tokenizer(folder / VOCABULARY, special_tokens=False)

    def embed(self, texts: Sequence[Sequence[str]]) -> Matrix:
        """Give a vector of length 1 for each list of words, or zeros for one with no content."""
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        for row, text in enumerate(texts):
            if content := " ".join(filter(is_content, text)):
                pieces = self._tokenize(content)
                sums[row] = self._table[pieces].sum(axis=0, dtype=np.float32)
        return unit(sums)


def vocabulary(folder: Path) -> dict[str, int]:
    return dict(json.loads((folder / VOCABULARY).read_bytes())["model"]["vocab"])


def locate() -> Path | None:
    """Find wordllama's folder, provided that it holds the weights which this code knows."""
    if not ((spec := find_spec("wordllama")) and spec.origin):
        return None
    folder = Path(spec.origin).parent
    try:
        with (folder / WEIGHTS).open("rb") as file:
            known = crc32(file.read(_SAMPLE_BYTES)) == _SAMPLE_CHECKSUM
    except OSError:
        return None
    whole = (folder / WEIGHTS).stat().st_size == _FILE_BYTES and (folder / VOCABULARY).exists()
    return folder if known and whole else None


@cache
def embeddings() -> Embeddings | None:
    return Embeddings(folder) if (folder := locate()) else None


def embed(texts: Sequence[Sequence[str]]) -> Matrix:
    """As `Embeddings.embed`, and all zeros where they are not installed."""
    model = embeddings() if any(texts) else None
    return model.embed(texts) if model else np.zeros((len(texts), DIMENSIONS), np.float32)
