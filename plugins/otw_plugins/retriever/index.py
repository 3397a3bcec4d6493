"""The search index's tables, and the hook's queries on them."""

from __future__ import annotations

import json
from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING

from otw_plugins.retriever import vectors

if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Mapping, Sequence

    Row = tuple[str, int, str, bytes, bytes, bytes | None]
    """A habit's id, times said, terms, topics, static vector and sentence vector."""

# A habit's slot is its project's number followed by its own, so a project is one range of rows.
# Its features are prefixed with that number too, so other projects cost nothing and sway nothing.
SCHEMA = """
CREATE TABLE assets (name TEXT PRIMARY KEY, data BLOB);
CREATE TABLE projects (number INTEGER PRIMARY KEY, id TEXT UNIQUE, size INTEGER, slots INTEGER);
CREATE TABLE habits (
    slot INTEGER PRIMARY KEY, id TEXT UNIQUE, said INTEGER,
    terms TEXT, topics BLOB, vector BLOB, sentence BLOB
);
CREATE TABLE sketches (first_slot INTEGER PRIMARY KEY, signs BLOB);
CREATE VIRTUAL TABLE features USING fts5(
    text, content='', detail=none, columnsize=0, tokenize=ascii
);
CREATE VIRTUAL TABLE holders USING fts5vocab(features, row);
"""
SLOT_BITS = 32
SHORTLIST = 250
MAX_POSTINGS = 6000

_COLUMNS = "id, said, terms, topics, vector, sentence"


def topic_feature(topic: int) -> str:
    """Spell a topic so that no search term looks like it: a term is never all digits."""
    return str(topic)


def token(project: int, feature: str) -> str:
    """Spell a search term or a `topic_feature` as the full-text table holds it."""
    return f"{project}x{feature}"


def read_assets(db: sqlite3.Connection, *names: str) -> list[bytes]:
    """Read what was prepared with the first record. Anything missing is empty."""
    query = "SELECT data FROM assets WHERE name = ?"
    return [(db.execute(query, (name,)).fetchone() or [b""])[0] for name in names]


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

    def candidates(self, holders: Mapping[str, int], vector: Sequence[float]) -> list[Row]:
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

    def _pointing_alike(self, project: int, vector: Sequence[float]) -> list[int]:
        if not vector:
            return []
        query = "SELECT signs FROM sketches WHERE first_slot BETWEEN ? AND ? ORDER BY first_slot"
        sketches = b"".join(signs for (signs,) in self._db.execute(query, _slots(project)))
        found = vectors.distances(vector, sketches)
        first = project << SLOT_BITS
        return [first + at for at in islice(vectors.nearest_first(found), SHORTLIST)]


def _slots(project: int) -> tuple[object, ...]:
    return project << SLOT_BITS, (project + 1 << SLOT_BITS) - 1
