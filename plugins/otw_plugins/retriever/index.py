"""The search index's tables, and the queries on them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any
from zlib import crc32

from otw_plugins.retriever import vectors
from otw_policies.text import topics
from otw_policies.text.words import STOP_WORDS

FORMAT = 2
"""Raise it with any change to the tables, or to how terms and features are made."""

Row = tuple[str, int, float, str, bytes, bytes, bytes, bytes | None]
"""A habit's id, times said, `Features` and sentence vector."""

# A habit's slot is its project's number followed by its own, so a project is one range of rows.
# Its features are prefixed with that number too, so other projects cost nothing and sway nothing.
SCHEMA = """
CREATE TABLE made_with (name TEXT PRIMARY KEY, value);
CREATE TABLE projects (number INTEGER PRIMARY KEY, id TEXT UNIQUE, size INTEGER, slots INTEGER);
CREATE TABLE habits (
    slot INTEGER PRIMARY KEY, id TEXT UNIQUE, said INTEGER, leaning REAL,
    terms TEXT, topics BLOB, vector BLOB, widened BLOB, sentence BLOB
);
CREATE TABLE sketches (first_slot INTEGER PRIMARY KEY, signs BLOB);
CREATE VIRTUAL TABLE features USING fts5(
    text, content='', detail=none, columnsize=0, tokenize=ascii
);
CREATE VIRTUAL TABLE holders USING fts5vocab(features, row);
"""
SLOT_BITS = 32
SHORTLIST = 150
MAX_POSTINGS = 3000

_COLUMNS = "id, said, leaning, terms, topics, vector, widened, sentence"


def topic_feature(topic: int) -> str:
    """Spell a topic so that no search term looks like it: a term is never all digits."""
    return str(topic)


def token(project: int, feature: str) -> str:
    """Spell a search term or a `topic_feature` as the full-text table holds it."""
    return f"{project}x{feature}"


@cache
def recipe() -> int:
    """Number what the features depend on. An index that was made otherwise cannot be searched."""
    return crc32(repr((FORMAT, topics.source(), sorted(STOP_WORDS))).encode())


def made_with(db: sqlite3.Connection, name: str) -> Any:
    return dict(db.execute("SELECT * FROM made_with")).get(name)


def note_made_with(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO made_with VALUES (?, ?)", (name, value))


class InScope:
    """The habits of the projects that count for one query."""

    def __init__(self, db: sqlite3.Connection, projects: Sequence[str]) -> None:
        self._db = db
        query = "SELECT number, size FROM projects WHERE id IN (SELECT value FROM json_each(?))"
        self._sizes: dict[int, int] = dict(db.execute(query, (json.dumps(projects),)))
        self.size = sum(self._sizes.values())

    def holders(self, features: Iterable[str]) -> Counter[str]:
        """Count the habits that have each feature."""
        tokens = {token(number, each): each for each in features for number in self._sizes}
        query = "SELECT term, doc FROM holders WHERE term IN (SELECT value FROM json_each(?))"
        counts: Counter[str] = Counter()
        for found, count in self._db.execute(query, (json.dumps(list(tokens)),)):
            counts[tokens[found]] += count
        return counts

    def candidates(self, holders: Mapping[str, int], vector: vectors.Matrix) -> list[Row]:
        """Read all of a small project's habits, and a large one's likeliest. Newest come first."""
        rows: list[Row] = []
        for number, size in sorted(self._sizes.items()):
            if size <= 2 * SHORTLIST:
                where, values = "BETWEEN ? AND ?", _slots(number)
            else:
                slots = self._sharing(number, holders) + self._pointing_alike(number, vector)
                where, values = "IN (SELECT value FROM json_each(?))", (json.dumps(slots),)
            query = f"SELECT {_COLUMNS} FROM habits WHERE slot {where} ORDER BY slot DESC"
            rows += self._db.execute(query, values)
        return rows

    def _sharing(self, project: int, holders: Mapping[str, int]) -> list[int]:
        """Find the slots that have the most of the rarest features."""
        query = "SELECT rowid FROM features(?) ORDER BY rowid DESC LIMIT ?"
        points: dict[int, int] = {}
        allowed = MAX_POSTINGS
        for count, feature in sorted((count, feature) for feature, count in holders.items()):
            rarity = (self.size // count).bit_length()
            found = self._db.execute(query, (f'"{token(project, feature)}"', allowed)).fetchall()
            for (slot,) in found:
                points[slot] = points.get(slot, 0) + rarity
            if not (allowed := allowed - len(found)):
                break
        return sorted(points, key=points.__getitem__, reverse=True)[:SHORTLIST]

    def _pointing_alike(self, project: int, vector: vectors.Matrix) -> list[int]:
        if not vector.any():
            return []
        query = "SELECT signs FROM sketches WHERE first_slot BETWEEN ? AND ? ORDER BY first_slot"
        sketches = b"".join(signs for (signs,) in self._db.execute(query, _slots(project)))
        return [(project << SLOT_BITS) + at for at in vectors.nearest(vector, sketches, SHORTLIST)]


def _slots(project: int) -> tuple[object, ...]:
    return project << SLOT_BITS, (project + 1 << SLOT_BITS) - 1
