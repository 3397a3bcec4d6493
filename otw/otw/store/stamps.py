"""An id and a place in one order, the same on every machine, for each event that shapes habits.

A stamp is higher than every stamp that its machine has seen, so an effect follows its cause
whatever the clocks say. The clock only decides between events that knew nothing of each other.
"""

import os
import sqlite3

from otw.store import clock
from otw.store.projections import habits
from otw.store.rows import Row

TYPES = frozenset(habits.READS)


def highest(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(stamp), 0) FROM stamps").fetchone()[0])


def next_stamp(db: sqlite3.Connection) -> int:
    return max(highest(db) + 1, clock.now())


def in_order(db: sqlite3.Connection, through: int) -> list[int]:
    """The `seq` of each stamped event up to one, in the order that all machines share."""
    query = "SELECT seq FROM stamps WHERE seq <= ? ORDER BY stamp, uid"
    return [seq for (seq,) in db.execute(query, (through,))]


def stamped(db: sqlite3.Connection, row: Row) -> Row:
    """Stamp a row that was just inserted. Another machine's has a stamp, and its id as `key`."""
    if row.stamp:
        put(db, row.seq, row.stamp, row.key or "")
    elif row.type in TYPES:
        row = row._replace(stamp=next_stamp(db))
        put(db, row.seq, row.stamp)
    return row


def put(db: sqlite3.Connection, seq: int, stamp: int, uid: str = "") -> None:
    db.execute("INSERT INTO stamps VALUES (?, ?, ?)", (seq, uid or os.urandom(12).hex(), stamp))


def last_seq(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM stamps").fetchone()[0])
