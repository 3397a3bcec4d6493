"""Turn habits' words into the terms, topics and vectors that a prompt is compared with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from otw_plugins.retriever import domain, static
from otw_plugins.retriever.indexing.documents import Document
from otw_plugins.retriever.vectors import Matrix, sketch, to_bytes, unit
from otw_policies.text import topics
from otw_policies.text.words import word_terms, words

FIELD_WEIGHTS = (2, 2, 1)
"""Of quotes, cues and requests. A request tells only of one occasion."""
SIGN_WEIGHT = 0.25  # A habit usually names its topic. Its other words are incidental.
TOPIC_SATURATION = 0.7
MAX_TERM_COUNT = 6


class Features(NamedTuple):
    """One habit, as the index stores it."""

    leaning: float
    """Towards software, and away from everyday subjects."""
    terms: str
    """Each term between its own two spaces, as many times as it counts."""
    topics: bytes
    vector: bytes
    widened: bytes
    """The vector, drawn towards its topics' words. That lets a habit meet their synonyms too, and
    gives one written in Korean, Japanese or Chinese an English meaning."""
    sketch: bytes


def describe(documents: Sequence[Document]) -> list[Features]:
    fields = [(each.quotes, each.cues, each.requests) for each in documents]
    phrases = [[list(map(words, field.splitlines())) for field in each] for each in fields]
    texts = [[[word for line in field for word in line] for field in each] for each in phrases]
    evidence = _topic_evidence(phrases)
    meaning = np.zeros((len(documents), static.DIMENSIONS), np.float32)
    for field, weight in enumerate(FIELD_WEIGHTS):
        meaning += weight * static.embed([each[field] for each in texts])
    meaning = unit(meaning)
    widened = meaning + unit(evidence @ _centres())
    columns = (
        domain.leanings(meaning, axis()).tolist(),
        map(_terms, texts),
        to_bytes(evidence**TOPIC_SATURATION),
        to_bytes(meaning),
        to_bytes(widened),
        sketch(widened + meaning),
    )
    return [Features(*each) for each in zip(*columns, strict=True)]


@cache
def axis() -> Matrix:
    return domain.axis(_centres())


@cache
def _centres() -> Matrix:
    return static.embed([words(" ".join(topic.names + topic.signs)) for topic in topics.topics()])


def _topic_evidence(documents: Sequence[Iterable[Sequence[Sequence[str]]]]) -> Matrix:
    evidence = np.zeros((len(documents), len(topics.topics())), np.float32)
    for row, fields in enumerate(documents):
        for weight, phrases in zip(FIELD_WEIGHTS, fields, strict=True):
            for phrase in phrases:
                for topic, found in topics.evidence(phrase, SIGN_WEIGHT).items():
                    evidence[row, topic] += weight * found
    return evidence


def _terms(fields: Iterable[Sequence[str]]) -> str:
    counts: Counter[str] = Counter()
    for weight, field in zip(FIELD_WEIGHTS, fields, strict=True):
        counts.update([term for word in field for term in word_terms(word)] * weight)
    return "".join(f" {term} " * min(count, MAX_TERM_COUNT) for term, count in counts.items())
