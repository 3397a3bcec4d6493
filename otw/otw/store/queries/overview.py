"""Every habit and project in a line each, light enough to count and filter them all."""

import sqlite3
from typing import Literal, NamedTuple

from otw.store.queries.live import STANDS_SOMEWHERE
from otw.store.rows import GLOBAL

State = Literal["enforced", "reminder", "waiting", "unused"]
Source = Literal["learned", "added", "imported", "file", "team"]


class Line(NamedTuple):
    id: str
    project: str
    state: State
    source: Source
    said: int
    times: int


def lines(db: sqlite3.Connection, now: int, habit: str | None = None) -> list[Line]:
    """One-offs and habits that have ended too, as `unused`. The source is the first record's."""
    found = db.execute(
        "SELECT habit,"
        " coalesce((SELECT project FROM project_keys WHERE key = c.project), c.project),"
        f" CASE WHEN h.id IS NULL OR c.project = '' OR NOT ({STANDS_SOMEWHERE}) THEN 'unused'"
        "  WHEN since IS NULL OR since > :now THEN 'waiting'"
        "  WHEN checked AND habit NOT IN (SELECT habit FROM habit_marks WHERE check_off)"
        "  THEN 'enforced' ELSE 'reminder' END,"
        " CASE source WHEN 'add' THEN 'added' WHEN 'import' THEN 'imported'"
        "  WHEN 'adopt' THEN 'file' WHEN 'team' THEN 'team' ELSE 'learned' END, said, times"
        " FROM (SELECT habit, max(project) AS project, max(said) AS said, count(*) AS times,"
        "  max(checks_on NOTNULL AND NOT held) AS checked,"
        "  coalesce(max(iif(id = habit, source, NULL)), max(source)) AS source"
        f"  FROM corrections {'WHERE habit = :habit' if habit else ''} GROUP BY habit) c"
        " LEFT JOIN habits h ON h.id = habit",
        {"now": now, "habit": habit},
    )
    return list(map(Line._make, found))


def count_held(db: sqlite3.Connection, now: int) -> int:
    found = db.execute(
        f"SELECT count(*) FROM habits h WHERE project != '' AND {STANDS_SOMEWHERE}"
        " AND id IN (SELECT habit FROM corrections WHERE held AND origin = 'human')",
        {"now": now},
    )
    return int(found.fetchone()[0])


def folders(db: sqlite3.Connection) -> dict[str, str]:
    """By project, its root or, once that has expired, a folder where one of its habits was said."""
    said_in = db.execute(
        "SELECT k.project, body FROM project_keys k CROSS JOIN texts ON field = 'cwd' AND seq ="
        " (SELECT c.seq FROM habits h CROSS JOIN corrections c ON c.habit = h.id"
        "  CROSS JOIN events e USING (seq) CROSS JOIN texts t ON t.seq = c.seq AND t.field = 'cwd'"
        "  WHERE h.project = k.key AND e.project = k.key LIMIT 1)"
        f" WHERE is_id AND key != '{GLOBAL}'"
    ).fetchall()
    roots = db.execute(
        "SELECT k.project, body FROM"
        " (SELECT project, max(seq) AS seq FROM places GROUP BY project"
        "  UNION SELECT project, seq FROM sightings) seen"
        " JOIN project_keys k ON k.key = seen.project"
        " JOIN texts ON texts.seq = seen.seq AND field = 'root' ORDER BY seen.seq"
    ).fetchall()
    return dict(said_in) | dict(roots)
