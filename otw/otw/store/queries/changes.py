"""What has happened since a long-lived reader last looked."""

import sqlite3


def types_since(db: sqlite3.Connection, seq: int) -> set[str]:
    return {
        name for (name,) in db.execute("SELECT DISTINCT type FROM events WHERE seq > ?", (seq,))
    }
