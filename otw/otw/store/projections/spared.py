"""Queued turns that an erasure spared, since they may be corrections of their own."""

import sqlite3
from collections.abc import Sequence

from otw.store.rows import Row

VERSION = 1
SCHEMA = "CREATE TABLE spared (turn TEXT PRIMARY KEY) WITHOUT ROWID"
READS = ("text.erased",)


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if row.type in READS:
            spared, erased = (zip(row.data.get(name, ())) for name in ("spared", "turns"))
            db.executemany("INSERT OR IGNORE INTO spared VALUES (?)", spared)
            db.executemany("DELETE FROM spared WHERE turn = ?", erased)


def mere_echoes(db: sqlite3.Connection) -> list[str]:
    """Those that have been judged since, and were no correction."""
    found = db.execute(
        "SELECT turn FROM spared s WHERE turn NOT IN (SELECT turn FROM queue)"
        " AND NOT EXISTS (SELECT 1 FROM corrections c WHERE c.turn = s.turn AND c.turn != '')"
    )
    return [turn for (turn,) in found]
