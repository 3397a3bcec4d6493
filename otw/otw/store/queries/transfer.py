"""What it takes to move records between projects and between stores."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from otw.store.queries.live import Reach
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL
from otw_events.habits import CorrectionRecorded

_SAME_NAME = sorted(attrs.fields_dict(Correction).keys() & attrs.fields_dict(CorrectionRecorded))


class Known(NamedTuple):
    """A record that an import may be bringing again."""

    habit: str
    project: str
    digest: str
    said: int
    key: str | None
    first_digest: str = ""
    first_project: str = ""
    """What it was recorded with, before any edit."""


def as_event(record: Correction) -> CorrectionRecorded:
    """The event that would record it as it now stands, apart from any conversation."""
    event = CorrectionRecorded(
        said=record.time,
        checks_on=record.check.on if record.check else None,
        **{name: getattr(record, name) for name in _SAME_NAME},
    )
    return event.replace(turn="", source=event.source if event.file else "import")


def said_in(db: sqlite3.Connection, reach: Reach) -> list[tuple[str, str, str, int]]:
    """The habit, id, folder and `seq` of each record that still stands where it was said."""
    return db.execute(
        "SELECT h.id, c.id, body, c.seq FROM habits h JOIN corrections c ON c.habit = h.id"
        " JOIN events e ON e.seq = c.seq JOIN texts t ON t.seq = c.seq AND field = 'cwd'"
        f" WHERE h.project {reach.here} AND h.project != '{GLOBAL}' AND e.project = c.project"
        f" AND NOT {reach.replaced} ORDER BY c.seq",
        reach.parameters,
    ).fetchall()


def habit_with_words(
    db: sqlite3.Connection, projects: Sequence[str], digests: Sequence[str]
) -> str | None:
    found = db.execute(
        "SELECT habit FROM corrections INDEXED BY corrections_by_digest"
        " WHERE digest IN (SELECT value FROM json_each(?))"
        " AND project IN (SELECT value FROM json_each(?)) AND lasting ORDER BY seq LIMIT 1",
        (json.dumps(digests), json.dumps(projects)),
    ).fetchall()
    return found[0][0] if found else None


def project_of(db: sqlite3.Connection, habit: str) -> str | None:
    found = db.execute("SELECT project FROM habits WHERE id = ?", (habit,)).fetchall()
    return found[0][0] if found else None


def known(db: sqlite3.Connection, id_: str) -> Known | None:
    found = db.execute(
        "SELECT habit, c.project, digest, said, key, json_extract(data, '$.digest'), e.project"
        " FROM corrections c JOIN events e USING (seq) WHERE c.id = ?",
        (id_,),
    ).fetchall()
    return Known(*found[0]) if found else None


def last_said(db: sqlite3.Connection, habit: str) -> int:
    query = "SELECT coalesce(max(said), 0) FROM corrections WHERE habit = ? AND lasting"
    return int(db.execute(query, (habit,)).fetchone()[0])


def last_edits(db: sqlite3.Connection) -> dict[str, int]:
    """By habit, when the user last changed it. It reads the whole log."""
    return dict(
        db.execute(
            "SELECT json_extract(data, '$.habit'), max(time) FROM events"
            " WHERE type = 'habit.edited' AND json_extract(data, '$.judge') IS NULL GROUP BY 1"
        )
    )


def has_edited_check(db: sqlite3.Connection, habit: str) -> bool:
    """Its check was set apart from its words."""
    query = "SELECT 1 FROM corrections WHERE habit = ? AND check_seq NOT IN (seq, quote_seq)"
    return bool(db.execute(query, (habit,)).fetchall())
