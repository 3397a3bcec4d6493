"""The projection behind `hybrid`: it keeps the search index up with the log."""

import sqlite3
from collections.abc import Mapping, Sequence
from itertools import groupby
from zlib import crc32

from otw.api import Projection, Record, hookimpl
from otw_plugins.retriever import index, static, vectors
from otw_plugins.retriever.indexing import documents, features

SKETCHES_PER_BLOCK = 1024
MAIN_TOPIC = round(0.25 * vectors.SCALE)


def version(*more: object) -> int:
    """Number the index's ingredients, so that it is made again when one of them changes."""
    return crc32(repr((index.recipe(), bool(static.locate()), *more)).encode())


@hookimpl
def otw_projection() -> Projection:
    return Projection(
        version=version(),
        schema=index.SCHEMA + documents.SCHEMA,
        follows=documents.FOLLOWS,
    )


@hookimpl
def otw_apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    changed = documents.fold(db, records)
    vacated = {habit: _remove(db, habit) for habit in changed}
    if not (found := documents.read(db, changed)):
        return
    index.note_made_with(db, "recipe", index.recipe())
    index.note_made_with(db, "axis", features.axis().tobytes())
    slots = [_take_slot(db, each.project, vacated[each.habit]) for each in found]
    # The full-text table is many times faster when its rows come in order.
    placed = sorted(zip(slots, found, features.describe(found), strict=True))
    db.executemany(
        "INSERT INTO habits VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        [
            (slot, it.habit, it.said, has.leaning, has.terms, has.topics, has.vector, has.widened)
            for slot, it, has in placed
        ],
    )
    db.executemany(
        "INSERT INTO features (rowid, text) VALUES (?, ?)",
        [(slot, _tokens(slot, has.terms, has.topics)) for slot, _, has in placed],
    )
    _write_sketches(db, {slot: has.sketch for slot, _, has in placed})


def _remove(db: sqlite3.Connection, habit: str) -> int | None:
    """Take a habit out, and return the slot that it had. Its sketch stays, and finds no row."""
    row = db.execute("SELECT slot, terms, topics FROM habits WHERE id = ?", (habit,)).fetchone()
    if row is None:
        return None
    slot: int = row[0]
    db.execute("DELETE FROM habits WHERE slot = ?", (slot,))
    db.execute(
        "INSERT INTO features (features, rowid, text) VALUES ('delete', ?, ?)",
        (slot, _tokens(*row)),
    )
    db.execute("UPDATE projects SET size = size - 1 WHERE number = ?", (slot >> index.SLOT_BITS,))
    return slot


def _take_slot(db: sqlite3.Connection, project: str, vacated: int | None) -> int:
    db.execute("INSERT OR IGNORE INTO projects VALUES (NULL, ?, 0, 0)", (project,))
    query = "SELECT number, slots FROM projects WHERE id = ?"
    number, used = db.execute(query, (project,)).fetchone()
    kept = vacated if vacated and vacated >> index.SLOT_BITS == number else None
    db.execute(
        "UPDATE projects SET size = size + 1, slots = slots + ? WHERE number = ?",
        (kept is None, number),
    )
    return kept or (number << index.SLOT_BITS) + int(used)


def _tokens(slot: int, terms: str, topics: bytes) -> str:
    main = [index.topic_feature(at) for at, weight in enumerate(topics) if weight >= MAIN_TOPIC]
    project = slot >> index.SLOT_BITS
    return " ".join(index.token(project, each) for each in dict.fromkeys(terms.split() + main))


def _write_sketches(db: sqlite3.Connection, sketches: Mapping[int, bytes]) -> None:
    """A project's slots are handed out in order, so a new sketch always lands at a block's end."""
    for first, slots in groupby(sorted(sketches), lambda slot: slot - slot % SKETCHES_PER_BLOCK):
        row = db.execute("SELECT signs FROM sketches WHERE first_slot = ?", (first,)).fetchone()
        block = bytearray(row[0] if row else b"")
        for slot in slots:
            start = (slot - first) * vectors.SKETCH_BYTES
            block[start : start + vectors.SKETCH_BYTES] = sketches[slot]
        db.execute("INSERT OR REPLACE INTO sketches VALUES (?, ?)", (first, block))
