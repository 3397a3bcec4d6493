"""Which keys make one project, and which project each session's directory is in.

A project's id is one of its keys. When two projects turn out to share a key they are joined here,
and the events that name either id stay as they are.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from otw.store.rows import Row

VERSION = 2
SCHEMA = """
CREATE TABLE project_keys (key TEXT PRIMARY KEY, project TEXT, is_id INTEGER) WITHOUT ROWID;
CREATE INDEX keys_by_project ON project_keys (project);
CREATE TABLE places (
    session TEXT, place TEXT, project TEXT, seq INTEGER, PRIMARY KEY (session, place)
) WITHOUT ROWID;
CREATE TABLE sightings (
    folder TEXT, seq INTEGER, project TEXT, marks TEXT, PRIMARY KEY (folder, seq)
) WITHOUT ROWID;
CREATE TABLE checkout_marks (mark TEXT, project TEXT, PRIMARY KEY (mark, project)) WITHOUT ROWID
"""
READS = ("place.resolved",)
KEY_SEPARATOR = "+"
"""Joins a project's keys in an export."""


class Place(NamedTuple):
    """A project as the store knows it. An empty `id` is no project."""

    id: str = ""
    ids: tuple[str, ...] = ()
    """Every id that its events may carry."""
    root: str = ""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for row in rows:
        if row.type == "place.resolved":
            _join(db, row.project, row.data["keys"])
            db.execute(
                "INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?)",
                (row.session, row.data.get("place", ""), row.project, row.seq),
            )
            if folder := row.data.get("folder"):
                _sight(db, row, folder, row.data.get("marks", ()))


def _sight(db: sqlite3.Connection, row: Row, folder: str, marks: Sequence[str]) -> None:
    seen = (row.project, " ".join(marks))
    query = "SELECT project, marks FROM sightings WHERE folder = ? ORDER BY seq DESC LIMIT 1"
    if db.execute(query, (folder,)).fetchall() != [seen]:
        db.execute("INSERT INTO sightings VALUES (?, ?, ?, ?)", (folder, row.seq, *seen))
        db.executemany(
            "INSERT OR IGNORE INTO checkout_marks VALUES (?, ?)", [(m, row.project) for m in marks]
        )


def _join(db: sqlite3.Connection, project: str, keys: Sequence[str]) -> None:
    joined, *others = _projects_of(db, [project, *keys]) or [project]
    for other in others:
        db.execute("UPDATE project_keys SET project = ? WHERE project = ?", (joined, other))
    db.executemany(
        "INSERT OR IGNORE INTO project_keys VALUES (?, ?, 0)", [(key, joined) for key in keys]
    )
    db.execute("INSERT OR REPLACE INTO project_keys VALUES (?, ?, 1)", (project, joined))


def _projects_of(db: sqlite3.Connection, keys: Sequence[str]) -> list[str]:
    query = "SELECT project FROM project_keys WHERE key = ?"
    return list(dict.fromkeys(found for key in keys for (found,) in db.execute(query, (key,))))


def with_keys(db: sqlite3.Connection, keys: Sequence[str], root: str = "") -> Place:
    """The project that has any of these keys, or the new one that they would make."""
    projects = _projects_of(db, keys)
    query = "SELECT key FROM project_keys WHERE project = ? AND is_id"
    ids = tuple(key for project in projects for (key,) in db.execute(query, (project,)))
    return Place(projects[0], ids, root) if projects else Place(keys[0], (keys[0],), root)


def remembered(db: sqlite3.Connection, session: str, place: str) -> Place | None:
    """Where a session's directory was found to be, unless its path has expired since."""
    found = db.execute(
        "SELECT project, body FROM places JOIN texts USING (seq)"
        " WHERE session = ? AND place = ? AND field = 'root'",
        (session, place),
    ).fetchall()
    return with_keys(db, found[0][:1], found[0][1]) if found else None


def keys_of(db: sqlite3.Connection, project: str) -> list[str]:
    """All of a project's keys, by any of its ids."""
    found = db.execute(
        "SELECT key FROM project_keys"
        " WHERE project = (SELECT project FROM project_keys WHERE key = ?) ORDER BY key",
        (project,),
    )
    return [key for (key,) in found]


def last_root(db: sqlite3.Connection, session: str, project: str) -> str:
    """The root that a session worked in, or nothing once it has expired."""
    found = db.execute(
        "SELECT body FROM places JOIN texts USING (seq)"
        " WHERE session = ? AND project = ? AND field = 'root' ORDER BY seq DESC",
        (session, project),
    ).fetchall()
    return found[0][0] if found else ""


def directories(db: sqlite3.Connection, session: str, project: str) -> list[str]:
    """Where in a project a session has worked, as far as that has not expired."""
    found = db.execute(
        "SELECT body FROM places JOIN texts USING (seq) WHERE session = ? AND project = ?",
        (session, project),
    )
    return [directory for (directory,) in found]


def known_root(db: sqlite3.Connection, project: str) -> str:
    """Where a project was last seen, or nothing once that has expired. It reads the whole log."""
    found = db.execute(
        "SELECT body FROM events JOIN texts USING (seq) WHERE type = 'place.resolved'"
        " AND project = ? AND field = 'root' ORDER BY seq DESC LIMIT 1",
        (project,),
    ).fetchall()
    return found[0][0] if found else ""


def former_projects(db: sqlite3.Connection, marks: Iterable[str], keys: Sequence[str]) -> set[str]:
    """Every id of the projects in which these marks were seen, or that have these keys."""
    query = "SELECT project FROM checkout_marks WHERE mark = ?"
    seen = [project for mark in marks for (project,) in db.execute(query, (mark,))]
    projects = _projects_of(db, [*seen, *keys])
    return set(with_keys(db, projects).ids) if projects else set()


def marks_at(db: sqlite3.Connection, folder: str, seq: int) -> set[str]:
    """The marks of the checkout that was in a folder at an event, or else was first seen there."""
    found = db.execute(
        "SELECT marks FROM sightings WHERE folder = ?1 ORDER BY seq > ?2, abs(seq - ?2) LIMIT 1",
        (folder, seq),
    ).fetchall()
    return set(found[0][0].split()) if found else set()


def last_seen_at(db: sqlite3.Connection, folder: str) -> str:
    query = "SELECT project FROM sightings WHERE folder = ? ORDER BY seq DESC LIMIT 1"
    return next((project for (project,) in db.execute(query, (folder,)).fetchall()), "")


def is_on_this_machine(db: sqlite3.Connection, place: Place) -> bool:
    """Whether a folder was ever found to be in it. An import alone does not count."""
    query = (
        "SELECT 1 FROM sightings WHERE project = ?1"
        " UNION ALL SELECT 1 FROM places WHERE project = ?1 AND session != '' LIMIT 1"
    )
    return any(db.execute(query, (project,)).fetchall() for project in place.ids)
