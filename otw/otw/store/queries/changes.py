"""What has happened since a long-lived reader last looked."""

import sqlite3

from otw.store.projections.activity import HOST_EVENTS
from otw.store.rows import Where


def types_since(db: sqlite3.Connection, seq: int) -> set[str]:
    return {
        name for (name,) in db.execute("SELECT DISTINCT type FROM events WHERE seq > ?", (seq,))
    }


def last_of_agent(db: sqlite3.Connection, where: Where) -> list[tuple[str | None, int]]:
    """The key and time of an agent's last event or send-back, if that is a recent one."""
    return db.execute(
        "SELECT key, time FROM (SELECT * FROM events ORDER BY seq DESC LIMIT 50) WHERE session = ?"
        f" AND agent = ? AND type IN {(*HOST_EVENTS, 'call.sent_back')} LIMIT 1",
        (where.session, where.agent),
    ).fetchall()
