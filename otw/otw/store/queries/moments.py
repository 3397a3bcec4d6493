"""What went on in a session around one of its events."""

import sqlite3
from collections.abc import Collection

from otw.store import reading
from otw_events.extending import Record

REACH = 3000
"""How far from an event, in the log, the rest of its turn is looked for. Sessions have no index."""


def at(db: sqlite3.Connection, seq: int) -> Record | None:
    return next(reading.records(db, after=seq - 1, through=seq), None)


def latest_prompts(db: sqlite3.Connection, before: int, most: int) -> list[Record]:
    """The classification of each prompt that no machine sent, newest first."""
    found = db.execute(
        "SELECT seq FROM events WHERE seq < ? AND type = 'prompt.classified'"
        " AND json_extract(data, '$.author') IS NOT 'machine' ORDER BY seq DESC LIMIT ?",
        (before, most),
    ).fetchall()
    return [record for (seq,) in found if (record := at(db, seq))]


def last_before(db: sqlite3.Connection, record: Record, types: Collection[str]) -> Record | None:
    """The same agent's last event of these types."""
    found = db.execute(
        "SELECT seq FROM events WHERE seq < ? AND seq > ? AND session = ? AND agent = ?"
        f" AND type IN ({', '.join('?' * len(types))}) ORDER BY seq DESC LIMIT 1",
        (record.seq, record.seq - REACH, record.session, record.agent, *types),
    ).fetchall()
    return at(db, found[0][0]) if found else None


def rest_of_turn(db: sqlite3.Connection, prompt: Record, types: Collection[str]) -> list[Record]:
    """The session's events of these types, up to its next prompt."""
    following = db.execute(
        "SELECT seq FROM events WHERE seq > ? AND seq < ? AND session = ?"
        " AND type = 'prompt.classified' AND json_extract(data, '$.author') IS NOT 'machine'"
        " LIMIT 1",
        (prompt.seq, prompt.seq + REACH, prompt.session),
    ).fetchall()
    end = following[0][0] if following else prompt.seq + REACH
    found = reading.records(db, after=prompt.seq, through=end, types=types, session=prompt.session)
    return list(found)


def habits_from(db: sqlite3.Connection, turn: str) -> list[str]:
    """The habits that a reply began or repeated."""
    query = "SELECT DISTINCT habit FROM corrections WHERE turn = ? AND turn != '' AND lasting"
    return [habit for (habit,) in db.execute(query, (turn,))]
