"""Live sessions' transcripts that may hold words which no hook carried."""

import sqlite3
from typing import NamedTuple

from otw.store.rows import Where


class Unread(NamedTuple):
    where: Where
    noted: int
    """The `seq` of the event that names the file."""
    since: int
    offset: int
    noted_at: int


def unread(db: sqlite3.Connection) -> list[Unread]:
    found = db.execute(
        "SELECT t.host, t.session, t.agent, t.project, noted, since, offset, time"
        " FROM transcripts t JOIN events ON seq = noted WHERE unread"
    )
    return [Unread(Where(*row[:4]), *row[4:]) for row in found]


def last_pause(db: sqlite3.Connection) -> int:
    """When otw was last paused or resumed."""
    query = "SELECT coalesce(max(time), 0) FROM events WHERE type = 'pause.changed'"
    return int(db.execute(query).fetchone()[0])
