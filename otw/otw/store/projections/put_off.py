"""The imported habits that wait for their first reading."""

import json
import sqlite3
from collections.abc import Sequence

from otw.store.rows import Row

VERSION = 1
SCHEMA = "CREATE TABLE put_off (seq INTEGER PRIMARY KEY, habits TEXT)"
READS = ("reading.put_off", "reading.made_up")


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if row.type == "reading.put_off":
            db.execute(
                "INSERT INTO put_off VALUES (?, ?)", (row.seq, json.dumps(row.data["habits"]))
            )
        elif row.type == "reading.made_up":
            db.execute("DELETE FROM put_off WHERE seq = ?", (row.data["of"],))


def newest(db: sqlite3.Connection) -> tuple[int, list[str]] | None:
    found = db.execute("SELECT seq, habits FROM put_off ORDER BY seq DESC LIMIT 1").fetchall()
    return (found[0][0], json.loads(found[0][1])) if found else None
