"""What the worker has to tell the user, until a hook can."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from otw.store.rows import DAY_MS, GLOBAL, SYNCED, Row

VERSION = 2
# A judge's notice stays after it is shown, until the judge answers again: the user is told once.
SCHEMA = """
CREATE TABLE notices (
    subject TEXT PRIMARY KEY, seq INTEGER, time INTEGER, project TEXT, news TEXT, shown INTEGER
) WITHOUT ROWID
"""

JUDGE = "judge:"
SECRETS = "secrets:"
STALE_AFTER_MS = 7 * DAY_MS


class Notice(NamedTuple):
    subject: str
    """A correction's id, or `JUDGE` and a judge's name, or `SECRETS` and habits' ids."""
    seq: int
    news: str
    """`saved`, `repeated`, `held`, `suggested` or `lifted`, or why the judge failed."""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if fold := READS.get(row.type):
            fold(db, row)


def _recorded(db: sqlite3.Connection, row: Row) -> None:
    data = row.data
    is_learned = data.get("source", "judge") == "judge" and row.host != SYNCED
    if data["habit"] and is_learned and (news := _news(data)):
        _add(db, data["id"], row, row.project, news)


def _news(data: Mapping[str, Any]) -> str:
    """The messages that only support a habit or a suggestion are no news of their own."""
    basis, is_new = data.get("basis"), data["habit"] == data["id"]
    if basis in {"doubt", "evidence"}:
        return "suggested" if is_new else ""
    if data.get("held"):
        return "held"
    return "lifted" if basis == "lift" else "saved" if is_new else "repeated"


def _edited(db: sqlite3.Connection, row: Row) -> None:
    if row.data.get("held") is False:
        query = "DELETE FROM notices WHERE subject = ? AND news IN ('held', 'suggested')"
        db.execute(query, (row.data["habit"],))


def _failed(db: sqlite3.Connection, row: Row) -> None:
    _add(db, JUDGE + row.data["judge"], row, GLOBAL, row.data["reason"])


def _cleaned(db: sqlite3.Connection, row: Row) -> None:
    _add(db, SECRETS + " ".join(row.data["habits"]), row, GLOBAL, "cleaned")


def _add(db: sqlite3.Connection, subject: str, row: Row, project: str, news: str) -> None:
    db.execute(
        "INSERT OR IGNORE INTO notices VALUES (?, ?, ?, ?, ?, 0)",
        (subject, row.seq, row.time, project, news),
    )


def _answered(db: sqlite3.Connection, row: Row) -> None:
    db.execute("DELETE FROM notices WHERE subject = ?", (JUDGE + row.data["judge"],))


def _removed(db: sqlite3.Connection, row: Row) -> None:
    ids = row.data.get("ids") or row.data.get("corrections", ())
    db.executemany("DELETE FROM notices WHERE subject = ?", [(id_,) for id_ in ids])


def _shown(db: sqlite3.Connection, row: Row) -> None:
    db.executemany("UPDATE notices SET shown = 1 WHERE seq = ?", [(s,) for s in row.data["about"]])
    db.execute("DELETE FROM notices WHERE shown AND subject NOT LIKE ? || '%'", (JUDGE,))


READS = {
    "correction.recorded": _recorded,
    "habit.edited": _edited,
    "correction.withdrawn": _removed,
    "text.erased": _removed,
    "secrets.replaced": _cleaned,
    "judge.failed": _failed,
    "judge.answered": _answered,
    "notice.shown": _shown,
}


def pending(db: sqlite3.Connection, projects: Sequence[str], now: int) -> list[Notice]:
    found = db.execute(
        "SELECT subject, seq, news FROM notices WHERE NOT shown AND time > ?"
        f" AND project IN ({', '.join('?' * len(projects))}) ORDER BY seq",
        (now - STALE_AFTER_MS, *projects),
    )
    return [Notice(*row) for row in found]
