"""The reference retriever: cosine over word and character-bigram TF-IDF of the past request."""

import json
import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from otw.api import Context, Habit, Match, Query, hookimpl
from otw_plugins.retriever.clipping import clip
from otw_plugins.retriever.scan import scan

STRONG_COSINE = 0.18

SCHEMA = """
CREATE TABLE postings (
    project TEXT, feature TEXT, idf REAL, weights TEXT, PRIMARY KEY (project, feature)
);
"""
"""`weights` is a JSON object, with the feature's weight in each habit that has it."""


def features(text: str) -> list[str]:
    words = re.findall(r"\w+", clip(text).lower())
    pairs = [word[i : i + 2] for word in words for i in range(len(word) - 1)]
    return [f"word:{word}" for word in words] + pairs


@hookimpl
def otw_retrieve(query: Query, habits: Mapping[str, Habit], context: Context) -> Iterable[Match]:
    asked = Counter(features(f"{query.before} {query.prompt}"))
    with suppress(sqlite3.OperationalError):  # A large import holds the lock.
        if db := context.projection():
            found = [each for project in query.projects for each in _cosines(db, project, asked)]
            return (
                Match(habit=habit, score=cosine, strong=cosine >= STRONG_COSINE)
                for habit, cosine in sorted(found, key=lambda each: -each[1])
                if habit in habits
            )
    return scan(query, habits)


def _cosines(
    db: sqlite3.Connection, project: str, asked: Counter[str]
) -> Iterator[tuple[str, float]]:
    postings = db.execute(
        "SELECT feature, idf, weights FROM postings"
        " WHERE project = ? AND feature IN (SELECT value FROM json_each(?))",
        (project, json.dumps(list(asked))),
    ).fetchall()
    length = math.hypot(*(asked[feature] * idf for feature, idf, _ in postings))
    cosines: dict[str, float] = defaultdict(float)
    for feature, idf, weights in postings:
        for habit, weight in json.loads(weights).items():
            cosines[habit] += weight * asked[feature] * idf / length
    return iter(cosines.items())
