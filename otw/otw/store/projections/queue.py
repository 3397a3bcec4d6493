"""The worker's work: turns to judge, transcripts to read, and what each judge has cost."""

import sqlite3
from collections.abc import Sequence
from datetime import datetime

from otw.store.rows import DAY_MS, Row, to_ms

VERSION = 2
SCHEMA = """
CREATE TABLE queue (
    turn TEXT PRIMARY KEY, seq INTEGER, time INTEGER, host TEXT, session TEXT, project TEXT,
    since INTEGER, state TEXT, failures INTEGER, failed_at INTEGER, provider TEXT, soon INTEGER
) WITHOUT ROWID;
CREATE TABLE providers (
    host TEXT, session TEXT, project TEXT, provider TEXT, seq INTEGER, PRIMARY KEY (host, session)
) WITHOUT ROWID;
CREATE INDEX providers_by_project ON providers (project, seq);
CREATE TABLE readings (habit TEXT PRIMARY KEY, seq INTEGER, bulk INTEGER) WITHOUT ROWID;
CREATE TABLE transcripts (
    host TEXT, session TEXT, agent TEXT, project TEXT, noted INTEGER, since INTEGER,
    unread INTEGER, offset INTEGER, PRIMARY KEY (host, session, agent)
) WITHOUT ROWID;
CREATE INDEX unread_transcripts ON transcripts (noted) WHERE unread;
CREATE TABLE resting_judges (
    judge TEXT PRIMARY KEY, failures INTEGER, reason TEXT, retry_at INTEGER
) WITHOUT ROWID;
CREATE TABLE spending (day INTEGER PRIMARY KEY, calls INTEGER, tokens INTEGER, bulk INTEGER)
"""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if fold := READS.get(row.type):
            fold(db, row)


def _queued(db: sqlite3.Connection, row: Row) -> None:
    since, provider = row.data.get("since", 0), row.data.get("provider", "")
    db.execute(
        "INSERT OR IGNORE INTO queue VALUES (?, ?, ?, ?, ?, ?, ?, 'new', 0, 0, ?, 0)",
        (row.data["turn"], row.seq, row.time, row.host, row.session, row.project, since, provider),
    )
    db.execute(
        "INSERT OR REPLACE INTO providers VALUES (?, ?, ?, ?, ?)",
        (row.host, row.session, row.project, provider, row.seq),
    )


def _reading_queued(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        "INSERT OR REPLACE INTO readings VALUES (?, ?, ?)",
        (row.data["habit"], row.seq, row.data.get("bulk", False)),
    )


def _reading_done(db: sqlite3.Connection, row: Row) -> None:
    db.execute("DELETE FROM readings WHERE habit = ?", (row.data["habit"],))


def _triaged(db: sqlite3.Connection, row: Row) -> None:
    _set_state(db, row, "now" if row.data.get("urgent") else "later")
    if row.data.get("soon"):
        db.execute("UPDATE queue SET soon = 1 WHERE turn = ?", (row.data["turn"],))


def _judged(db: sqlite3.Connection, row: Row) -> None:
    if row.data.get("provisional"):
        _set_state(db, row, "provisional")
    else:
        db.execute("DELETE FROM queue WHERE turn = ?", (row.data["turn"],))


def _set_state(db: sqlite3.Connection, row: Row, state: str) -> None:
    db.execute("UPDATE queue SET state = ? WHERE turn = ?", (state, row.data["turn"]))


def _erased(db: sqlite3.Connection, row: Row) -> None:
    db.executemany("DELETE FROM queue WHERE turn = ?", [(t,) for t in row.data.get("turns", ())])


def _expired(db: sqlite3.Connection, row: Row) -> None:
    db.execute("DELETE FROM queue WHERE seq <= ?", (row.data["through"],))


def _called(db: sqlite3.Connection, row: Row) -> None:
    _spend(db, row, calls=1)


def _answered(db: sqlite3.Connection, row: Row) -> None:
    _spend(db, row)
    db.execute("DELETE FROM resting_judges WHERE judge = ?", (row.data["judge"],))
    _blame(db, row)


def _failed(db: sqlite3.Connection, row: Row) -> None:
    data = row.data
    _spend(db, row)
    db.execute(
        "INSERT INTO resting_judges VALUES (?, 1, ?, ?) ON CONFLICT (judge) DO UPDATE"
        " SET failures = failures + 1, reason = excluded.reason, retry_at = excluded.retry_at",
        (data["judge"], data["reason"], to_ms(datetime.fromisoformat(data["retry_at"]))),
    )
    _blame(db, row)


def _blame(db: sqlite3.Connection, row: Row) -> None:
    db.executemany(
        "UPDATE queue SET failures = failures + 1, failed_at = ? WHERE turn = ?",
        [(row.time, turn) for turn in row.data.get("turns", ())],
    )


def _spend(db: sqlite3.Connection, row: Row, calls: int = 0) -> None:
    db.execute(
        "INSERT INTO spending VALUES (?, ?, ?, ?) ON CONFLICT (day) DO UPDATE SET"
        " calls = calls + excluded.calls, tokens = tokens + excluded.tokens,"
        " bulk = bulk + excluded.bulk",
        (row.time // DAY_MS, calls, row.data.get("tokens", 0), row.data.get("bulk", False)),
    )


def _noted(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        "INSERT INTO transcripts VALUES (?, ?, ?, ?, ?, ?, 1, 0) ON CONFLICT (host, session, agent)"
        " DO UPDATE SET project = excluded.project, noted = excluded.noted,"
        " since = excluded.since, unread = 1",
        (row.host, row.session, row.agent, row.project, row.seq, row.data.get("since", 0)),
    )


def _read(db: sqlite3.Connection, row: Row) -> None:
    db.execute(
        "UPDATE transcripts SET unread = noted > ?, offset = ?"
        " WHERE host = ? AND session = ? AND agent = ?",
        (row.data["noted"], row.data.get("offset", 0), row.host, row.session, row.agent),
    )


READS = {
    "turn.queued": _queued,
    "reading.queued": _reading_queued,
    "reading.done": _reading_done,
    "turn.triaged": _triaged,
    "turn.judged": _judged,
    "text.erased": _erased,
    "text.expired": _expired,
    "judge.called": _called,
    "judge.answered": _answered,
    "judge.failed": _failed,
    "transcript.noted": _noted,
    "transcript.read": _read,
}


def count(db: sqlite3.Connection) -> int:
    """How many turns have no verdict at all."""
    return int(db.execute("SELECT count(*) FROM queue WHERE state != 'provisional'").fetchone()[0])


def has_work(db: sqlite3.Connection, *, provisional: bool) -> bool:
    """With `provisional`, count the turns that only wait for their judge to come back."""
    found = db.execute(
        "SELECT EXISTS (SELECT 1 FROM queue WHERE ? OR state != 'provisional')"
        " OR EXISTS (SELECT 1 FROM transcripts WHERE unread)",
        (provisional,),
    )
    return bool(found.fetchone()[0])


def provider_of(db: sqlite3.Connection, host: str, session: str) -> str:
    """Whom a session last talked to. No judge takes a turn whose provider is `unknown`."""
    query = "SELECT provider FROM providers WHERE host = ? AND session = ?"
    return next((name for (name,) in db.execute(query, (host, session)).fetchall()), "unknown")


def spent(db: sqlite3.Connection, now: int) -> tuple[int, int]:
    """The calls and tokens of this UTC day."""
    found = db.execute("SELECT calls, tokens FROM spending WHERE day = ?", (now // DAY_MS,))
    return next(iter(found.fetchall()), (0, 0))


def resting(db: sqlite3.Connection) -> dict[str, tuple[int, str, int]]:
    """By judge, its failures in a row, the last one's reason, and when to try again."""
    found = db.execute("SELECT * FROM resting_judges")
    return {judge: (failures, reason, retry_at) for judge, failures, reason, retry_at in found}
