"""Turn habits' words into the terms, topics and vectors that a prompt is compared with."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otw_plugins.retriever import index, lookup, static, topics, vectors
from otw_plugins.retriever.indexing import lexicon
from otw_plugins.retriever.indexing.documents import Document
from otw_plugins.retriever.terms import CACHED_WORDS, is_content, word_terms, words

Matrix = NDArray[np.float32]

FIELD_WEIGHTS = (2, 2, 1)
"""Of quotes, cues and requests. A request tells only of one occasion."""
SIGN_WEIGHT = 0.25  # A habit usually names its topic. Its other words are incidental.
TOPIC_SATURATION = 0.7
MAX_TERM_COUNT = 6


class Features(NamedTuple):
    """One habit, as the index stores it."""

    terms: str
    """Each term between its own two spaces, as many times as it counts."""
    topics: bytes
    vector: bytes
    sketch: bytes


class Embedder:
    """The static embeddings, for many texts at once. It agrees with `static.embed`."""

    def __init__(self, folder: str, pieces: bytes) -> None:
        shape = (static.PIECES, static.DIMENSIONS)
        table = np.memmap(Path(folder, static.WEIGHTS), "<f2", "r", static.HEADER_BYTES, shape)
        self._table = np.asarray(table)
        self._pieces = lookup.Lookup(pieces)
        self._word = lru_cache(CACHED_WORDS)(self._embed_word)

    def embed(self, texts: Sequence[Sequence[str]]) -> Matrix:
        """Give a vector of length 1 for each list of words, or zeros for one with no content."""
        sums = np.zeros((len(texts), static.DIMENSIONS), np.float32)
        for row, text in enumerate(texts):
            if found := [self._word(word) for word in text if is_content(word)]:
                sums[row] = np.add.reduce(found)
        return unit(sums)

    def _embed_word(self, word: str) -> Matrix:
        rows = self._table[static.tokenize(word, self._pieces)]
        return np.asarray(rows.sum(axis=0, dtype=np.float32))


def unit(rows: Matrix) -> Matrix:
    """Scale each row to length 1. Zeros stay zeros."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return (rows / np.where(lengths, lengths, 1)).astype(np.float32)


def to_bytes(rows: Matrix) -> list[bytes]:
    """Store rows as `vectors.cosines` reads them."""
    stored = np.rint(unit(rows) * vectors.SCALE + vectors.ZERO).astype(np.uint8)
    return [row.tobytes() for row in stored]


def prepare(db: sqlite3.Connection) -> None:
    """Put the lexicon and the model's vocabulary in a new index, ready for the hook to use."""
    if any(index.read_assets(db, "lexicon")):
        return
    known = lexicon.read()
    pieces, centres = b"", np.zeros((len(known), static.DIMENSIONS), np.float32)
    if folder := static.locate():
        vocabulary = json.loads(Path(folder, static.VOCABULARY).read_bytes())["model"]["vocab"]
        pieces = lookup.pack(item for item in vocabulary.items() if item[0] == item[0].lower())
        texts = [words(" ".join(topic.names + topic.signs)) for topic in known]
        centres = Embedder(folder, pieces).embed(texts)
    assets = {"lexicon": lexicon.pack(known), "pieces": pieces, "centres": centres.tobytes()}
    db.executemany("INSERT INTO assets VALUES (?, ?)", assets.items())


def describe(db: sqlite3.Connection, documents: Sequence[Document]) -> list[Features]:
    """Work out the features of a batch, in an index that has been prepared."""
    packed, pieces, stored = index.read_assets(db, "lexicon", "pieces", "centres")
    centres = np.frombuffer(stored, np.float32).reshape(-1, static.DIMENSIONS)
    fields = [(each.quotes, each.cues, each.requests) for each in documents]
    phrases = [[list(map(words, field.splitlines())) for field in each] for each in fields]
    texts = [[[word for line in field for word in line] for field in each] for each in phrases]
    evidence = _topic_evidence(phrases, lookup.Lookup(packed), len(centres))

    meaning = np.zeros((len(documents), static.DIMENSIONS), np.float32)
    if pieces and (folder := static.locate()):
        embedder = Embedder(folder, pieces)
        for field, weight in enumerate(FIELD_WEIGHTS):
            meaning += weight * embedder.embed([each[field] for each in texts])
        # Leaning towards its topics' words lets a habit meet their synonyms too, and gives one
        # written in Korean, Japanese or Chinese an English meaning.
        meaning = unit(meaning) + unit(evidence @ centres)

    signs = np.packbits(meaning[:, : vectors.SKETCH_BYTES * 8] > 0, axis=1, bitorder="little")
    columns = (
        map(_terms, texts),
        to_bytes(evidence**TOPIC_SATURATION),
        to_bytes(meaning),
        (row.tobytes() for row in signs),
    )
    return [Features(*each) for each in zip(*columns, strict=True)]


def _topic_evidence(
    documents: Sequence[Iterable[Sequence[Sequence[str]]]], known: lookup.Lookup, count: int
) -> Matrix:
    find = lru_cache(CACHED_WORDS)(known.__getitem__)
    evidence = np.zeros((len(documents), count), np.float32)
    for row, fields in enumerate(documents):
        for weight, phrases in zip(FIELD_WEIGHTS, fields, strict=True):
            entries = [find(key) for phrase in phrases for key in topics.keys(phrase)]
            for topic, found in topics.weigh(entries, SIGN_WEIGHT).items():
                evidence[row, topic] += weight * found
    return evidence


def _terms(fields: Iterable[Sequence[str]]) -> str:
    counts: Counter[str] = Counter()
    for weight, field in zip(FIELD_WEIGHTS, fields, strict=True):
        counts.update([term for word in field for term in word_terms(word)] * weight)
    return "".join(f" {term} " * min(count, MAX_TERM_COUNT) for term, count in counts.items())
