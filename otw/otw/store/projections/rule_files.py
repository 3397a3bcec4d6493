"""Which files are followed in each project, and which habit stands for each of their rules."""

import json
import sqlite3
from collections.abc import Sequence

from otw.store.rows import Row

VERSION = 1
SCHEMA = """
CREATE TABLE followed (
    project TEXT, type TEXT, seq INTEGER, data TEXT, PRIMARY KEY (project, type)
) WITHOUT ROWID;
CREATE TABLE file_rules (
    habit TEXT PRIMARY KEY, project TEXT, mark TEXT, state TEXT, own TEXT, via_seq INTEGER
) WITHOUT ROWID;
CREATE INDEX file_rules_by_project ON file_rules (project, own)
"""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if fold := READS.get(row.type):
            fold(db, row)


def _latest(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        "INSERT OR REPLACE INTO followed VALUES (?, ?, ?, ?)",
        (row.project, row.type, row.seq, json.dumps(row.data)),
    )


def _placed(db: sqlite3.Connection, row: Row) -> None:
    data, via = row.data, row.seq if "has" in row.data else None
    state = (data.get("state", "live"), data.get("own", ""))
    db.execute(
        "INSERT INTO file_rules VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (habit) DO UPDATE SET"
        " state = excluded.state, own = excluded.own,"
        " via_seq = coalesce(excluded.via_seq, via_seq)",
        (data["habit"], row.project, data["mark"], *state, via),
    )


def _erased(db: sqlite3.Connection, row: Row) -> None:
    """Forgetting a project ends its adoptions and its trust, or the words would come back."""
    for table in ("followed", "file_rules"):
        db.execute(
            f"DELETE FROM {table} WHERE ? OR project IN (SELECT value FROM json_each(?))",
            (row.data.get("everything", False), json.dumps(row.data.get("projects", []))),
        )


READS = {
    "files.adopted": _latest,
    "files.read": _latest,
    "rule.placed": _placed,
    "text.erased": _erased,
}
