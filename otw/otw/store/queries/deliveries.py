"""What a prompt was given, and what it could not be given."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

from otw.store.queries.live import Reach


class Prompted(NamedTuple):
    seq: int
    time: int
    host: str
    session: str
    turn: str


def last_prompt(
    db: sqlite3.Connection, projects: Sequence[str], session: str | None
) -> Prompted | None:
    """The last that was no machine's, in a session or else anywhere in these projects."""
    found = db.execute(
        "SELECT seq, time, host, session, json_extract(data, '$.turn') FROM events"
        " WHERE type = 'prompt.classified' AND session = coalesce(?, session)"
        " AND project IN (SELECT value FROM json_each(?))"
        " AND json_extract(data, '$.author') IS NOT 'machine' ORDER BY seq DESC LIMIT 1",
        (session, json.dumps(projects)),
    )
    return next(map(Prompted._make, found.fetchall()), None)


def told_after(db: sqlite3.Connection, prompt: Prompted) -> list[dict[str, Any]]:
    """The data of the blocks and the send-backs that its session has had since."""
    found = db.execute(
        "SELECT data FROM events WHERE seq > ? AND session = ?"
        " AND type IN ('block.delivered', 'call.sent_back')",
        (prompt.seq, prompt.session),
    )
    return [json.loads(data) for (data,) in found]


def never_sent(db: sqlite3.Connection, reach: Reach) -> dict[str, int]:
    """Count the records that can never be sent here, each under its first reason."""
    replaced = f"SELECT id FROM habits h WHERE project {reach.here} AND {reach.replaced}"
    counts = db.execute(
        "SELECT CASE WHEN project = '' THEN 'quarantined'"
        f" WHEN project NOT {reach.here} THEN 'other-project'"
        " WHEN origin != 'human' THEN 'quarantined' WHEN NOT lasting THEN 'one-off'"
        f" WHEN habit IN ({replaced}) THEN 'replaced' WHEN held THEN 'held'"
        " WHEN due > :now THEN 'future-dated' END AS reason, count(*)"
        " FROM corrections WHERE reason NOTNULL GROUP BY reason",
        reach.parameters,
    )
    return dict(counts)


def repeats(db: sqlite3.Connection) -> list[tuple[str, str, int]]:
    """Each with its turn, its habit and the `seq` of its words."""
    query = "SELECT turn, habit, quote_seq FROM corrections WHERE id != habit AND origin = 'human'"
    return db.execute(query).fetchall()
