"""Which texts are a habit's, and last as long as it does. All others expire."""

import sqlite3
from collections.abc import Collection

from otw_events.decode import EVENT_TYPES

LASTING = frozenset(name for name, cls in EVENT_TYPES.items() if cls.lasting_text)

OF_A_HABIT = f"""
EXISTS (
    SELECT 1 FROM events e WHERE e.seq = texts.seq AND type IN {tuple(LASTING)} AND json_valid(data)
    AND CASE WHEN json_extract(data, '$.id') NOTNULL
    THEN json_extract(data, '$.id') IN (SELECT id FROM corrections)
    ELSE json_extract(data, '$.habit') IN (SELECT id FROM corrections)
        OR json_extract(data, '$.habit') IN (SELECT habit FROM corrections) END
)
"""
"""SQL about a row of `texts`."""

_SPAN = "seq > :after AND seq <= :through"
_EXPIRING = f"{_SPAN} AND NOT {OF_A_HABIT}"
_WITHDRAWN = f"seq IN (SELECT seq FROM stamps WHERE seq <= :after) AND NOT {OF_A_HABIT}"
# Never the empty text: a change from another machine can bring an earlier quote back into use.
_REWORDED = """
WITH reworded AS MATERIALIZED (
    SELECT c.seq, habit, body, quote_seq FROM corrections c
    JOIN texts ON texts.seq = quote_seq AND field = 'quote'
    WHERE quote_seq != c.seq AND quote_seq > :after AND quote_seq <= :through
), earlier AS (
    SELECT seq, body FROM reworded UNION ALL
    SELECT e.seq, body FROM stamps CROSS JOIN events e USING (seq) CROSS JOIN reworded
    WHERE type = 'habit.edited' AND e.seq < quote_seq AND json_extract(data, '$.habit') = habit
    AND e.seq NOT IN (SELECT quote_seq FROM corrections)
)
UPDATE texts SET body = earlier.body FROM earlier WHERE texts.seq = earlier.seq AND field = 'quote'
"""


def expire(db: sqlite3.Connection, after: int, through: int) -> Collection[str]:
    """Delete the text that has had its time once these events have. Returns its events' types."""
    span = {"after": after, "through": through}
    happened = {name for (name,) in db.execute(f"SELECT type FROM events WHERE {_SPAN}", span)}
    types: set[str] = set()
    for which in (_EXPIRING, *[_WITHDRAWN] * ("correction.withdrawn" in happened)):
        query = f"SELECT type FROM events WHERE seq IN (SELECT seq FROM texts WHERE {which})"
        types.update(name for (name,) in db.execute(query, span))
        db.execute(f"DELETE FROM texts WHERE {which}", span)
    changes = db.total_changes
    if "habit.edited" in happened:
        db.execute(_REWORDED, span)
    return types | {"correction.recorded"} if db.total_changes > changes else types


def waiting_turns(db: sqlite3.Connection) -> list[tuple[int, int, int]]:
    """Each turn that waits for a verdict: its `seq`, its time, and the first event it needs."""
    return db.execute("SELECT seq, time, since FROM queue").fetchall()


def times(db: sqlite3.Connection, after: int, limit: int) -> list[tuple[int, int, str]]:
    query = "SELECT seq, time, type FROM events WHERE seq > ? ORDER BY seq LIMIT ?"
    return db.execute(query, (after, limit)).fetchall()
