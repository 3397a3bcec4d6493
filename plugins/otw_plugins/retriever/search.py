"""Rank indexed habits by the words, topics and meaning that they share with a prompt."""

import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice, repeat

import numpy as np

from otw.api import Habit, Match, Query
from otw_plugins.retriever import domain, index, static, vectors
from otw_plugins.retriever.clipping import clip, edges
from otw_plugins.retriever.scan import scan
from otw_plugins.retriever.vectors import Matrix
from otw_policies.text import topics
from otw_policies.text.words import is_content, word_terms, words

Encode = Callable[[str], Matrix]

# What each kind of likeness adds to a score. The static embeddings' cosine counts once.
WORDS_WEIGHT = 0.2
TOPICS_WEIGHT = 0.7
SENTENCE_WEIGHT = 0.7
REPEAT_BONUS = 0.05
BEFORE_WEIGHT = 0.9

# A habit is related if it shares a term, or reaches one of these cosines.
RELATED_TOPICS = 0.12
RELATED_MEANING = 0.2
RELATED_SENTENCE = 0.21
RELATED_EVERYDAY = 0.1
"""Of meaning, for a habit that is not about software, since no topic can speak for it."""

# A match is strong by its score, by most of the prompt's wording, or by its topics alone.
STRONG_SCORE = 0.75
STRONG_WORDS = 0.3
STRONG_SHARE = 0.6
STRONG_TOPICS = 0.7

SIGN_WEIGHT = 0.7
ON_TOPIC = 0.9  # More than one sign: "green" or "weekend" alone is no talk of software.
TYPICAL_TERMS = 10
HALF_SCORE_COUNT = 2  # A term counts twice for each time that a quote or a cue has it.

# These bound the cost of a long prompt. Edges are counted from its head and from its tail.
EDGE_TERMS = 40
EDGE_WORDS = 20
MAX_SHARED_TERMS = 20
MAX_TOPICS = 20
MAX_MATCHES = 60  # Each costs a query, and what ranks lower is not worth a place.


class _Text:
    """A prompt, or what came before it, in each form in which it is compared."""

    def __init__(self, text: str, axis: Matrix, encode: Encode | None) -> None:
        found = words(text := clip(text))
        distinct = list(dict.fromkeys(found))
        self.terms = edges([term for word in distinct for term in word_terms(word)], EDGE_TERMS)
        evidence = topics.evidence(found, SIGN_WEIGHT)
        self.on_topic = math.hypot(*evidence.values()) >= ON_TOPIC
        main = sorted(evidence.items(), key=lambda item: -item[1])[:MAX_TOPICS]
        self.topics = dict(main) if self.on_topic or len(self.terms) <= 1 else {}
        self.vector: Matrix = static.embed([edges(filter(is_content, distinct), EDGE_WORDS)])[0]
        self.leaning = domain.leanings(self.vector, axis)
        self.sentence = encode(text) if encode and self.terms else np.zeros(0, np.float32)
        self.features = [*self.terms, *map(index.topic_feature, self.topics)]


def search(
    query: Query,
    habits: Mapping[str, Habit],
    db: sqlite3.Connection | None,
    encode: Encode | None = None,
) -> Iterable[Match]:
    """Rank the eligible habits, best first. `encode` adds a sentence encoder's opinion."""
    try:
        scored = _score_all(query, db, encode) if db else None
    except sqlite3.OperationalError:  # A large import holds the lock, or the format is old.
        scored = None
    return scan(query, habits) if scored is None else islice(_ranked(scored, habits), MAX_MATCHES)


def _score_all(
    query: Query, db: sqlite3.Connection, encode: Encode | None
) -> list[tuple[float, str, bool]] | None:
    """Return `None` if nothing in scope has been indexed yet."""
    scope = index.InScope(db, query.projects)
    if not scope.size or index.made_with(db, "recipe") != index.recipe():
        return None
    axis = np.frombuffer(index.made_with(db, "axis"), np.float32)
    prompt, before = _Text(query.prompt, axis, encode), _Text(query.before, axis, encode)
    holders = scope.holders({*prompt.features, *before.features})
    rows = scope.candidates(holders, before.vector if before.vector.any() else prompt.vector)
    # Scored apart, so that a long answer cannot drown the few words that follow it.
    return [
        (score * weight, habit, strong)
        for text, weight in ((prompt, 1.0), (before, BEFORE_WEIGHT))
        if text.features
        for habit, score, strong in _score(text, rows, holders, scope.size)
    ]


def _score(
    text: _Text, rows: Sequence[index.Row], holders: Counter[str], size: int
) -> Iterator[tuple[str, float, bool]]:
    """Yield each related habit with its score, and whether the match is strong."""
    if not rows:
        return
    ids, times_said, leanings, terms, subjects, bare, widened, sentences = zip(*rows, strict=True)
    leaning = np.array(leanings, np.float32)
    # A few words say little of their subject, so the prompt and the other habits count too.
    software = domain.share_of_software((leaning + leaning.mean() + text.leaning) / 3)
    covered = domain.share_of_software((leaning + leaning.mean()) / 2)
    floor = np.interp(covered, (0, 1), (RELATED_EVERYDAY, RELATED_MEANING))
    rarities = {term: _rarity(holders[term] or 1, size) for term in text.terms}
    wording, share = map(np.array, _shared_words(rarities, holders, terms))
    asked = np.zeros(len(topics.topics()), np.float32)
    for topic, weight in text.topics.items():
        asked[topic] = weight * _rarity(1 + holders[index.topic_feature(topic)], size)
    topical = software * vectors.cosines(asked, subjects)
    meaning = software * vectors.cosines(text.vector, widened)
    meaning += (1 - software) * vectors.cosines(text.vector, bare)
    sentence = vectors.cosines(text.sentence, sentences)

    related = (
        (wording > 0)
        | (topical >= RELATED_TOPICS)
        | (meaning >= floor)
        | (sentence >= RELATED_SENTENCE)
    )
    score = meaning.clip(0) + TOPICS_WEIGHT * topical + WORDS_WEIGHT * wording
    strong = (
        (score >= STRONG_SCORE)
        | (wording >= STRONG_WORDS) & (share >= STRONG_SHARE)
        | text.on_topic & (topical >= STRONG_TOPICS)
    )
    score = (score + SENTENCE_WEIGHT * sentence.clip(0)) * (1 + REPEAT_BONUS * np.log(times_said))
    yield from compress(zip(ids, score.tolist(), strong.tolist(), strict=True), related)


def _rarity(holders: int, size: int) -> float:
    """Unlike BM25's weight, this is 1 for a word of one habit even when it is the only habit."""
    return math.log(1 + size / holders) / math.log(1 + size)


def _shared_words(
    rarities: Mapping[str, float], holders: Counter[str], habit_terms: Sequence[str]
) -> tuple[list[float], list[float]]:
    """Give each habit's lexical score, and the share of the prompt's terms that it has."""
    wordings, shares = [0.0] * len(habit_terms), [0.0] * len(habit_terms)
    # A long prompt shares a few words with everything.
    dilution = math.sqrt(max(1, len(rarities) / TYPICAL_TERMS))
    total = sum(rarities.values())
    held = sorted(filter(holders.__contains__, rarities), key=holders.__getitem__)
    for term in held[:MAX_SHARED_TERMS]:
        counts = list(map(str.count, habit_terms, repeat(f" {term} ")))
        for at, count in compress(enumerate(counts), counts):
            wordings[at] += rarities[term] * count / (count + HALF_SCORE_COUNT) / dilution
            shares[at] += rarities[term] / total
    return wordings, shares


def _ranked(
    scored: Sequence[tuple[float, str, bool]], habits: Mapping[str, Habit]
) -> Iterator[Match]:
    strong = {habit for _, habit, is_strong in scored if is_strong}
    seen = set()
    for score, habit, _ in sorted(scored, key=lambda each: -each[0]):
        # The index also holds replaced and held habits, since either may come back.
        if habit not in seen and habit in habits:
            seen.add(habit)
            yield Match(habit=habit, score=score, strong=habit in strong)
