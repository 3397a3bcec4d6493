"""Gather each habit's words from its records and edits."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from otw.api import CorrectionRecorded, CorrectionWithdrawn, HabitEdited, Record
from otw_plugins.retriever.clipping import clip

# One-offs are kept too, since an edit can make one last.
SCHEMA = """
CREATE TABLE records (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE, habit TEXT, project TEXT, lasting INTEGER, said REAL,
    quote TEXT, cues TEXT, request TEXT
);
CREATE INDEX records_by_habit ON records (habit, said);
"""
FOLLOWS = (CorrectionRecorded, CorrectionWithdrawn, HabitEdited)
MAX_RECORDS = 8


class Document(NamedTuple):
    """What a habit is searched by: the words of its newest records, a line for each phrase."""

    habit: str
    project: str
    said: int
    quotes: str
    cues: str
    requests: str


def fold(db: sqlite3.Connection, records: Sequence[Record]) -> list[str]:
    """Take in a batch, and name the habits that it may have changed."""
    changed = []
    for record in records:
        match record.event:
            case CorrectionRecorded() as event:
                _record(db, record, event)
                changed += [event.habit] if event.habit else []
            case CorrectionWithdrawn() as event:
                changed += _withdraw(db, event)
            case HabitEdited() as event:
                _edit(db, record, event)
                changed.append(event.habit)
    return list(dict.fromkeys(changed))


def read(db: sqlite3.Connection, habits: Iterable[str]) -> list[Document]:
    """Return the documents of those habits that last, have a project and still have words."""
    query = """
        SELECT project, quote, cues, request FROM records
        WHERE habit = ? AND lasting AND quote != '' AND project != '' ORDER BY said DESC, seq DESC
    """
    documents = []
    for habit in habits:
        if rows := db.execute(query, (habit,)).fetchall():
            _, *fields = zip(*rows[:MAX_RECORDS], strict=True)
            quotes, cues, requests = ("\n".join(filter(None, field)) for field in fields)
            documents.append(Document(habit, rows[-1][0], len(rows), quotes, cues, requests))
    return documents


def _record(db: sqlite3.Connection, record: Record, event: CorrectionRecorded) -> None:
    db.execute(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            record.seq,
            event.id,
            event.habit or event.id,
            record.project,
            bool(event.habit),
            event.said.timestamp(),
            clip(event.quote),
            clip("\n".join(event.cues)),
            clip(f"{event.request}\n{event.about}".strip()),
        ),
    )


def _withdraw(db: sqlite3.Connection, event: CorrectionWithdrawn) -> list[str]:
    habits = []
    for id_ in event.ids:
        found = db.execute("SELECT habit FROM records WHERE id = ?", (id_,))
        habits += [habit for (habit,) in found]
        db.execute("DELETE FROM records WHERE id = ?", (id_,))
    return habits


def _edit(db: sqlite3.Connection, record: Record, event: HabitEdited) -> None:
    db.execute(
        "UPDATE records SET project = coalesce(?, project), lasting = coalesce(?, lasting),"
        " cues = coalesce(?, cues) WHERE habit = ?",
        (
            None if event.judge else record.project,
            event.lasting,
            None if event.cues is None else clip("\n".join(event.cues)),
            event.habit,
        ),
    )
    if event.quote:
        newest = "SELECT seq FROM records WHERE habit = ? ORDER BY said DESC, seq DESC LIMIT 1"
        db.execute(
            f"UPDATE records SET quote = ? WHERE seq = ({newest})", (clip(event.quote), event.habit)
        )
