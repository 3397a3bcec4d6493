"""What `otw status` counts, and whether a database is sound."""

import sqlite3

from otw.store.queries.live import STANDS_SOMEWHERE


def count_corrections(db: sqlite3.Connection) -> tuple[int, int]:
    """Those in use, and those in quarantine."""
    records, lost = db.execute(
        "SELECT count(*), total(project = '' OR origin != 'human') FROM corrections"
    ).fetchone()
    return records - int(lost), int(lost)


def count_habits(db: sqlite3.Connection, now: int) -> tuple[int, int]:
    """All that stand, and those of them that are held."""
    habits, held = db.execute(
        "SELECT count(*), total(since IS NULL) FROM habits h WHERE project != ''"
        f" AND {STANDS_SOMEWHERE} AND (since NOTNULL OR EXISTS"
        "  (SELECT 1 FROM corrections WHERE habit = h.id AND origin = 'human'))",
        {"now": now},
    ).fetchone()
    return habits, int(held)


def is_sound(db: sqlite3.Connection) -> bool:
    return db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
