"""What waits for a judge."""

import json
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from otw.store.queries.live import STANDS_SOMEWHERE
from otw.store.rows import DAY_MS, GLOBAL, Where

EVENTS_SEARCHED = 2000
EVENTS_AFTER = 60


class Queued(NamedTuple):
    """A row of the queue."""

    turn: str
    seq: int
    time: int
    host: str
    session: str
    project: str
    since: int
    state: str
    failures: int
    failed_at: int
    provider: str
    soon: int

    @property
    def where(self) -> Where:
        return Where(self.host, self.session, "", self.project)


class Unread(NamedTuple):
    """A live habit whose words only the grammar has read."""

    habit: str
    seq: int
    project: str
    bulk: int


def queued(db: sqlite3.Connection) -> list[Queued]:
    return [Queued(*row) for row in db.execute("SELECT * FROM queue ORDER BY seq")]


def is_queued(db: sqlite3.Connection, turn: str) -> bool:
    return bool(db.execute("SELECT 1 FROM queue WHERE turn = ?", (turn,)).fetchall())


def latest_session(db: sqlite3.Connection) -> str:
    found = db.execute(
        "SELECT session FROM events WHERE type IN ('prompt.submitted', 'window.opened')"
        " ORDER BY seq DESC LIMIT 1"
    )
    return next((session for (session,) in found.fetchall()), "")


def end_of_answer(db: sqlite3.Connection, item: Queued) -> int:
    """The `seq` up to which the log tells what the agent first did after a reply."""
    found = db.execute(
        "SELECT seq, type = 'turn.ended' AND agent = '' FROM events"
        f" WHERE seq > ?1 AND seq <= ?1 + {EVENTS_SEARCHED} AND session = ?2"
        f" AND type IN ('tool.requested', 'turn.ended') ORDER BY seq LIMIT {EVENTS_AFTER}",
        (item.seq, item.session),
    ).fetchall()
    return next((seq for seq, ends in found if ends), found[-1][0] if found else item.seq)


def unread(db: sqlite3.Connection, now: int) -> list[Unread]:
    """Typed words first, then the foremost."""
    found = db.execute(
        "SELECT habit, seq, project, bulk FROM readings JOIN habits h ON h.id = habit"
        f" WHERE since NOTNULL AND project != '' AND {STANDS_SOMEWHERE} ORDER BY bulk, rank DESC",
        {"now": now},
    )
    return [Unread(*row) for row in found]


def is_unread(db: sqlite3.Connection, item: Unread) -> bool:
    """It has been neither read nor reworded since."""
    query = "SELECT 1 FROM readings WHERE habit = ? AND seq = ?"
    return bool(db.execute(query, item[:2]).fetchall())


def last_listener(db: sqlite3.Connection, projects: Collection[str]) -> tuple[str, str] | None:
    """The host and provider of the latest session that was given these projects' habits."""
    found = db.execute(
        "SELECT host, provider FROM providers"
        " WHERE ? OR project IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT 1",
        (GLOBAL in projects, json.dumps(list(projects))),
    )
    return next(iter(found.fetchall()), None)


def bulk_calls(db: sqlite3.Connection, now: int) -> int:
    """Those of this UTC day."""
    query = "SELECT coalesce(max(bulk), 0) FROM spending WHERE day = ?"
    return int(db.execute(query, (now // DAY_MS,)).fetchone()[0])
