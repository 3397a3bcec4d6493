"""What `forget` and `undo` name, and what is known of words that were erased."""

import json
import sqlite3
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from otw.store.rows import Where

MAX_PENDING = 10

_AMONG = "IN (SELECT value FROM json_each(?1))"
_WORDS_DIGEST = """
SELECT json_extract(data, '$.digest') FROM events
WHERE seq > (SELECT seq FROM events WHERE key = ?1) AND type = 'prompt.classified'
AND CASE WHEN json_valid(data) THEN json_extract(data, '$.turn') = ?1 END LIMIT 1
"""
_PENDING = f"""
SELECT * FROM queue WHERE host = :host AND session = :session
AND state IN ('new', 'now', 'later') AND time >= :after ORDER BY seq DESC LIMIT {MAX_PENDING}
"""
_LAST_SAVED = """
SELECT id, habit, said, replaces, seq FROM corrections c CROSS JOIN events e USING (seq)
WHERE source IN ('judge', 'add') AND host = :host AND session = :session
ORDER BY said DESC, seq DESC LIMIT 1
"""
_LAST_CANDIDATE = """
SELECT turn, body FROM candidates c CROSS JOIN events e USING (seq)
JOIN texts ON texts.seq = c.seq AND field = 'quote'
WHERE c.host = :host AND session = :session AND NOT routine AND NOT dropped AND said > :after
ORDER BY said DESC LIMIT 1
"""
_ANNOUNCED = """
SELECT coalesce(max(e.seq), 0) FROM events e, json_each(e.data, '$.about') told
WHERE e.seq > ?1 AND e.type = 'notice.shown' AND told.value = ?1
"""


class Saved(NamedTuple):
    id: str
    habit: str
    said: int
    replaces: str | None
    seq: int


def record_ids(
    db: sqlite3.Connection, column: Literal["habit", "project", "turn"], among: Collection[str]
) -> list[str]:
    return _column(db, f"SELECT id FROM corrections WHERE {column} {_AMONG}", among)


def evidence_for(db: sqlite3.Connection, id_: str) -> list[str]:
    """The earlier messages that this record made into a habit."""
    found = db.execute("SELECT id FROM corrections WHERE habit = ? AND basis = 'evidence'", (id_,))
    return [each for (each,) in found if each != id_]


def all_record_ids(db: sqlite3.Connection) -> list[str]:
    return [id_ for (id_,) in db.execute("SELECT id FROM corrections")]


def turns_of(db: sqlite3.Connection, ids: Collection[str]) -> list[str]:
    return _column(db, f"SELECT turn FROM corrections WHERE id {_AMONG} AND turn != ''", ids)


def folders_of(db: sqlite3.Connection, ids: Collection[str]) -> list[str]:
    query = "SELECT DISTINCT body FROM corrections JOIN texts USING (seq) WHERE field = 'cwd'"
    return _column(db, f"{query} AND id {_AMONG}", ids)


def digests_of(db: sqlite3.Connection, ids: Collection[str], turns: Collection[str]) -> set[str]:
    """Of these records' quotes, and of these turns' replies."""
    quotes = _column(db, f"SELECT digest FROM corrections WHERE id {_AMONG}", ids)
    replies = (row[0] for turn in turns for row in db.execute(_WORDS_DIGEST, (turn,)).fetchall())
    return set(filter(None, (*quotes, *replies)))


def emptied_habits(db: sqlite3.Connection, ids: Collection[str]) -> list[str]:
    """Those that have no other records."""
    query = f"""
        SELECT habit FROM corrections
        WHERE habit IN (SELECT habit FROM corrections WHERE id {_AMONG})
        GROUP BY habit HAVING min(id {_AMONG})
    """
    return _column(db, query, ids)


def queued_turns(db: sqlite3.Connection, projects: Collection[str] = ()) -> set[str]:
    """Of these projects, or of all."""
    return set(_column(db, f"SELECT turn FROM queue WHERE ?1 = '[]' OR project {_AMONG}", projects))


def unjudged(db: sqlite3.Connection, turns: Collection[str]) -> list[Any]:
    """Their rows of the queue, unless a judge has stood in for them."""
    query = f"SELECT * FROM queue WHERE state != 'provisional' AND turn {_AMONG}"
    return db.execute(query, (json.dumps(list(turns)),)).fetchall()


def last_saved(db: sqlite3.Connection, where: Where) -> Saved | None:
    """The session's last correction, be it a one-off."""
    return next(map(Saved._make, db.execute(_LAST_SAVED, where._asdict()).fetchall()), None)


def pending(db: sqlite3.Connection, where: Where, after: int) -> list[Any]:
    """The session's rows of the queue since that time, newest first."""
    return db.execute(_PENDING, where._asdict() | {"after": after}).fetchall()


def last_candidate(db: sqlite3.Connection, where: Where, after: int) -> tuple[str, str] | None:
    """The turn and the words of the session's last objection since that time."""
    found = db.execute(_LAST_CANDIDATE, where._asdict() | {"after": after}).fetchall()
    return found[0] if found else None


def announced_at(db: sqlite3.Connection, saved: Saved) -> int:
    """The event that told the user of it, or 0."""
    return int(db.execute(_ANNOUNCED, (saved.seq,)).fetchone()[0])


def _column(db: sqlite3.Connection, query: str, among: Collection[str]) -> list[str]:
    return [value for (value,) in db.execute(query, (json.dumps(list(among)),))]
