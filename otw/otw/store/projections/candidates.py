"""The replies that are no habit yet, and would become one if they were said again."""

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime

from otw.store.rows import Row, to_ms

VERSION = 1
# A row outlasts its text: it still counts in `otw stats`, and its turn is not seeded anew.
SCHEMA = """
CREATE TABLE candidates (
    turn TEXT PRIMARY KEY, seq INTEGER, project TEXT, host TEXT, provider TEXT, said INTEGER,
    routine INTEGER, dropped INTEGER
) WITHOUT ROWID;
CREATE INDEX candidates_by_project ON candidates (project, said)
"""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if fold := READS.get(row.type):
            fold(db, row)


def _kept(db: sqlite3.Connection, row: Row) -> None:
    data, said = row.data, to_ms(datetime.fromisoformat(row.data["said"]))
    provider, routine = data.get("provider", ""), data.get("routine", False)
    db.execute(
        "INSERT OR IGNORE INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
        (data["turn"], row.seq, row.project, row.host, provider, said, routine),
    )


def _dropped(db: sqlite3.Connection, row: Row) -> None:
    turns = [(turn,) for turn in row.data["turns"]]
    db.executemany("UPDATE candidates SET dropped = 1 WHERE turn = ?", turns)


def _judged(db: sqlite3.Connection, row: Row) -> None:
    """A turn's verdicts follow this event, and take the place of any earlier ones."""
    _delete(db, "turn", [row.data["turn"]])


def _erased(db: sqlite3.Connection, row: Row) -> None:
    if row.data.get("everything"):
        db.execute("DELETE FROM candidates")
    _delete(db, "turn", row.data.get("turns", ()))
    _delete(db, "project", row.data.get("projects", ()))


def _delete(db: sqlite3.Connection, column: str, values: Iterable[str]) -> None:
    db.executemany(f"DELETE FROM candidates WHERE {column} = ?", [(value,) for value in values])


READS = {
    "candidate.kept": _kept,
    "candidates.dropped": _dropped,
    "turn.judged": _judged,
    "text.erased": _erased,
}
