"""When each host last fired, how far text has expired, and which erasures are unfinished."""

import sqlite3
from collections.abc import Sequence

from otw.store.clock import Timeline
from otw.store.rows import DAY_MS, Row

VERSION = 1
SCHEMA = """
CREATE TABLE activity (host TEXT PRIMARY KEY, time INTEGER) WITHOUT ROWID;
CREATE TABLE expiry (through INTEGER);
CREATE TABLE erasures (seq INTEGER PRIMARY KEY)
"""
READS = ("text.expired", "text.erased", "text.scrubbed")

HOST_EVENTS = (
    "window.opened",
    "prompt.submitted",
    "tool.requested",
    "tool.finished",
    "turn.ended",
    "host.other",
)


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    latest = {row.host: row.time for row in rows if row.type in HOST_EVENTS}
    db.executemany("INSERT OR REPLACE INTO activity VALUES (?, ?)", latest.items())
    for row in rows:
        if row.type == "text.expired":
            db.execute("DELETE FROM expiry")
            db.execute("INSERT INTO expiry VALUES (?)", (row.data["through"],))
        elif row.type == "text.erased":
            db.execute("INSERT INTO erasures VALUES (?)", (row.seq,))
        elif row.type == "text.scrubbed":
            db.execute("DELETE FROM erasures WHERE seq <= ?", (row.data["through"],))


def unfinished_erasures(db: sqlite3.Connection) -> list[int]:
    return [seq for (seq,) in db.execute("SELECT seq FROM erasures ORDER BY seq")]


def last_seen(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT host, time FROM activity"))


def expired_through(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(through), 0) FROM expiry").fetchone()[0])


def expiry_cutoff(now: int, keep_days: int) -> int:
    """Text older than this has had its time."""
    return max(0, now - keep_days * DAY_MS)


def oldest_unexpired(db: sqlite3.Connection) -> int | None:
    """The time of the first event whose text expiry has not yet dealt with."""
    found = db.execute(
        "SELECT seq, time FROM events WHERE seq > ? AND type != 'text.expired'"
        " ORDER BY seq LIMIT 1",
        (expired_through(db),),
    ).fetchall()
    return Timeline(db).time(*found[0]) if found else None
