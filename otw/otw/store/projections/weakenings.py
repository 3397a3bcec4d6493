"""Checks that otw weakened or switched off: the stricter ones on offer, and what is untold."""

import sqlite3
from collections.abc import Sequence

from otw.store.rows import Row

VERSION = 1
SCHEMA = """
CREATE TABLE check_offers (
    habit TEXT PRIMARY KEY, seq INTEGER, turns INTEGER, stopped INTEGER
) WITHOUT ROWID;
CREATE TABLE untold_checks (seq INTEGER PRIMARY KEY, habit TEXT, project TEXT, retired INTEGER)
"""
READS = ("check.offered", "check.overridden", "habit.edited", "notice.shown")

_ANSWERING = {"checks_on", "reworded", "reviewed"}
"""With any of these in an edit of theirs, the user has had their say on an offer."""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in (row for row in rows if row.type in READS):
        data = row.data
        if row.type == "check.offered":
            offer = (data["habit"], row.seq, data["turns"], data["stopped"])
            db.execute("INSERT OR REPLACE INTO check_offers VALUES (?, ?, ?, ?)", offer)
        elif row.type == "notice.shown":
            db.executemany("DELETE FROM untold_checks WHERE seq = ?", zip(data["about"]))
        elif row.type == "habit.edited" and not data.get("judge") and _ANSWERING & set(data):
            db.execute("DELETE FROM check_offers WHERE habit = ?", (data["habit"],))
        if data.get("retired") or data.get("weakened"):
            untold = (row.seq, data["habit"], row.project, data.get("retired", False))
            db.execute("INSERT INTO untold_checks VALUES (?, ?, ?, ?)", untold)


def untold(db: sqlite3.Connection, projects: Sequence[str]) -> list[tuple[int, str, bool]]:
    """Each event, its habit, and whether it switched the check off for being overridden."""
    here = ", ".join("?" * len(projects))
    query = f"SELECT seq, habit, retired FROM untold_checks WHERE project IN ({here}) ORDER BY seq"
    return db.execute(query, projects).fetchall()
