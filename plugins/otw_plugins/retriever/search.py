"""Rank indexed habits by the words, topics and meaning that they share with a prompt."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from otw.api import Match
from otw_plugins.retriever import index, static, topics, vectors
from otw_plugins.retriever.lookup import Lookup
from otw_plugins.retriever.scan import scan
from otw_plugins.retriever.terms import clip, is_content, word_terms, words

if TYPE_CHECKING:
    import sqlite3
    from collections import Counter
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

    from otw.api import Habit, Query

    Encode = Callable[[str], Sequence[float]]

# What each kind of likeness adds to a score. The static embeddings' cosine counts once.
WORDS_WEIGHT = 0.2
TOPICS_WEIGHT = 0.7
SENTENCE_WEIGHT = 0.7
REPEAT_BONUS = 0.05
BEFORE_WEIGHT = 0.9

# A habit is related if it shares a term, or reaches one of these cosines.
RELATED_TOPICS = 0.12
RELATED_MEANING = 0.25
RELATED_SENTENCE = 0.3

# A match is strong by its score, by most of the prompt's wording, or by its topics alone.
STRONG_SCORE = 0.75
STRONG_WORDS = 0.3
STRONG_SHARE = 0.6
STRONG_TOPICS = 0.7

SIGN_WEIGHT = 0.7
ON_TOPIC = 0.9  # More than one sign: "green" or "weekend" alone is no talk of software.
TYPICAL_TERMS = 10
MAX_TERMS = 32
MAX_EMBEDDED_WORDS = 48


class _Text:
    """A prompt, or what came before it, in each form in which it is compared."""

    def __init__(self, text: str, lexicon: Lookup, pieces: bytes, encode: Encode | None) -> None:
        found = words(text := clip(text))
        distinct = list(dict.fromkeys(found))
        self.terms = sorted({term for word in distinct for term in word_terms(word)})
        self.topics = topics.weigh(map(lexicon.__getitem__, topics.keys(found)), SIGN_WEIGHT)
        self.on_topic = math.hypot(*self.topics.values()) >= ON_TOPIC
        if not self.on_topic and len(self.terms) > 1:
            self.topics = {}
        self.vector: Sequence[float] = ()
        if pieces and (folder := static.locate()):
            content = list(filter(is_content, distinct))
            del content[MAX_EMBEDDED_WORDS // 2 : -MAX_EMBEDDED_WORDS // 2]
            self.vector = static.embed(content, Lookup(pieces), folder)
        self.sentence = encode(text) if encode and self.terms else ()
        self.features = [*self.terms, *map(index.topic_feature, self.topics)]


def search(
    query: Query,
    habits: Mapping[str, Habit],
    db: sqlite3.Connection | None,
    encode: Encode | None = None,
) -> Iterable[Match]:
    """Rank the eligible habits, best first. `encode` adds a sentence encoder's opinion."""
    lexicon, pieces = index.read_assets(db, "lexicon", "pieces") if db else (b"", b"")
    if db is None or not lexicon or not (shelf := index.Shelf(db, query.projects)).size:
        return scan(query, habits)
    prompt, before = (
        _Text(text, Lookup(lexicon), pieces if text else b"", encode)
        for text in (query.prompt, query.before)
    )
    holders = shelf.holders({*prompt.features, *before.features})
    rows = shelf.candidates(holders, before.vector or prompt.vector)
    # Scored apart, so that a long answer cannot drown the few words that follow it.
    scored = [
        (score * weight, habit, strong)
        for text, weight in ((prompt, 1.0), (before, BEFORE_WEIGHT))
        if text.features
        for habit, score, strong in _score(text, rows, holders, shelf.size)
    ]
    return _best_first(scored, habits)


def _score(
    text: _Text, rows: Sequence[index.Row], holders: Counter[str], size: int
) -> Iterator[tuple[str, float, bool]]:
    def rarity(holding: int) -> float:
        return math.log(1 + size / max(holding, 1)) / math.log(1 + size)

    known = sorted(filter(holders.__contains__, text.terms), key=holders.__getitem__)[:MAX_TERMS]
    rarities = [(f" {term} ", rarity(holders[term])) for term in known]
    all_terms = sum(rarity(holders[term]) for term in text.terms)
    # A long prompt shares a few words with everything.
    dilution = math.sqrt(max(1, len(text.terms) / TYPICAL_TERMS))
    asked = {
        topic: weight * rarity(1 + holders[index.topic_feature(topic)])
        for topic, weight in text.topics.items()
    }
    blank = bytes([vectors.ZERO]) * len(text.sentence)
    for (habit, said, terms, *_), topical, meaning, sentence in zip(
        rows,
        vectors.cosines(asked, [row[3] for row in rows]),
        vectors.cosines(dict(enumerate(text.vector)), [row[4] for row in rows]),
        vectors.cosines(dict(enumerate(text.sentence)), [row[5] or blank for row in rows]),
        strict=True,
    ):
        shared = [(terms.count(term), weight) for term, weight in rarities if term in terms]
        if (
            shared
            or topical >= RELATED_TOPICS
            or meaning >= RELATED_MEANING
            or sentence >= RELATED_SENTENCE
        ):
            wording = sum(weight * count / (count + 2) for count, weight in shared) / dilution
            score = max(meaning, 0) + TOPICS_WEIGHT * topical + WORDS_WEIGHT * wording
            strong = (
                score >= STRONG_SCORE
                or (text.on_topic and topical >= STRONG_TOPICS)
                or (
                    wording >= STRONG_WORDS
                    and sum(weight for _, weight in shared) >= STRONG_SHARE * all_terms
                )
            )
            score += SENTENCE_WEIGHT * max(sentence, 0)
            yield habit, score * (1 + REPEAT_BONUS * math.log(said)), strong


def _best_first(
    scored: Sequence[tuple[float, str, bool]], habits: Mapping[str, Habit]
) -> Iterator[Match]:
    strong = {habit for _, habit, is_strong in scored if is_strong}
    seen = set()
    for score, habit, _ in sorted(scored, key=lambda each: -each[0]):
        # The index also holds replaced and held habits, since either may come back.
        if habit not in seen and habit in habits:
            seen.add(habit)
            yield Match(habit=habit, score=score, strong=habit in strong)
