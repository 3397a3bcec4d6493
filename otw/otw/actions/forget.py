"""Erase habits, a project, or everything."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from fnmatch import fnmatch

import attrs

from otw.actions.habits import find
from otw.actions.workspace import Refusal, Workspace
from otw.processes import spawn
from otw.store import erase, reading
from otw.store.projections import activity
from otw.store.queries import records
from otw.store.queries.records import Correction
from otw.store.survey import survey
from otw_events.admin import TextErased

PATIENCE_SECONDS = 20.0
OUT_OF_REACH = (
    "the hosts' own transcripts",
    "what was sent to the model's provider",
    "files that you exported",
)

_OWN_FILES = (
    *("otw.db*", "config.json", "*.lock", "worker.pid", "rebuild.tmp"),
    *("cache", "faults", "projections", "spool", *erase.COPIES),
)


@attrs.frozen
class Target:
    """Some habits, or all text of some projects, or with neither everything."""

    habits: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()


@attrs.frozen
class Plan:
    """What would go."""

    habits: list[Correction]
    """One-offs too."""
    queued: int
    texts: int
    sharing: list[Correction]
    """Habits whose quote or check has some of the words, and keeps them."""


def habits_named(space: Workspace, ids: Sequence[str]) -> Target:
    """An id stands for its whole habit, even if it is a repeat's."""
    return Target(habits=tuple(find(space, id_).id for id_ in ids))


def project_at(space: Workspace, cwd: str) -> Target:
    """Global habits stay, wherever they were first said."""
    if not (place := space.place(cwd)).id:
        raise Refusal("this directory belongs to no project.")
    return Target(projects=place.ids)


def plan(space: Workspace, target: Target) -> Plan:
    db, erasure = space.store.db, _erasure(space, target)
    found = survey(db, erasure, reading.END)
    habits = {records.habit_of(db, id_) or "" for id_ in (*erasure.corrections, *found.one_offs)}
    waiting = db.execute("SELECT turn FROM queue WHERE state != 'provisional'").fetchall()
    queued = {turn for (turn,) in waiting} & {*erasure.turns, *found.turns}
    sharing = _summaries(space, found.sharing)
    return Plan(
        _summaries(space, habits), len(queued), len(found.texts) + len(found.trimmed), sharing
    )


def forget(space: Workspace, target: Target) -> None:
    """Returns only when no file holds the text. The caller catches the index up."""
    if space.exists:
        with space.store.writing():
            erase.begin(space.store, _erasure(space, target))
        _finish(space)
    elif os.path.isdir(space.home):
        erase.delete_copies(space.home)


def resume(space: Workspace) -> bool:
    """Finish an erasure that was cut short, and say whether there was one."""
    if unfinished := bool(activity.unfinished_erasures(space.store.db)):
        _finish(space)
    return unfinished


def foreign_files(home: str) -> list[str]:
    """What otw did not put in its folder, which the JavaScript Off the Wall uses too."""
    names = sorted(os.listdir(home)) if os.path.isdir(home) else []
    foreign = (name for name in names if not any(fnmatch(name, own) for own in _OWN_FILES))
    return [os.path.join(home, name) for name in foreign]


def _finish(space: Workspace) -> None:
    if not erase.finish(space.store, PATIENCE_SECONDS):
        spawn.start(space.home)
        raise Refusal(
            "the text is no longer used, but it is still on disk: another program keeps reading"
            " otw.db. Close that program, and run this command again."
        )


def _erasure(space: Workspace, target: Target) -> TextErased:
    db, names = space.store.db, target.habits or target.projects
    column = "habit" if target.habits else "project"
    which = f"WHERE {column} IN ({', '.join('?' * len(names))})" if names else ""
    ids = [id_ for (id_,) in db.execute(f"SELECT id FROM corrections {which}", names)]
    waiting = () if target.habits else db.execute(f"SELECT turn FROM queue {which}", names)
    erasure = erase.describe(space.store, ids, [turn for (turn,) in waiting])
    return erasure.replace(projects=target.projects, everything=not names)


def _summaries(space: Workspace, habits: set[str]) -> list[Correction]:
    said, now = (records.records_of(space.store.db, habit) for habit in habits), datetime.now(UTC)
    return sorted((records.summary(each, now) for each in said if each), key=lambda c: c.seq)
