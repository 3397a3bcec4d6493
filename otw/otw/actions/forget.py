"""Erase habits, a project, or everything."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from fnmatch import fnmatch

import attrs

from otw.actions.naming import named
from otw.actions.undo import urgency
from otw.actions.workspace import Refusal, Workspace
from otw.learning.queued import rebuild_turn
from otw.pipeline import carrying, scoping
from otw.plugin_host.registry import PluginFault
from otw.processes import spawn
from otw.processes.stopping import stop_residents
from otw.store import erase, reading
from otw.store.projections import activity
from otw.store.queries import erasing, records, texts
from otw.store.queries.records import Correction
from otw.store.queries.waiting import Queued
from otw.store.survey import Survey
from otw_events.admin import TextErased
from otw_launch.request import starts_workers

PATIENCE_SECONDS = 20.0
OUT_OF_REACH = (
    "the hosts' own transcripts",
    "what was sent to the model's provider",
    "files that you exported",
)

_OWN_FILES = (
    *("otw.db*", "config.json", "*.lock", "worker.pid", "rebuild.tmp"),
    *(
        "cache",
        "faults",
        "projections",
        "spool",
        "residents",
        "aside",
        "told",
        "paused",
        "sync",
        *erase.COPIES,
    ),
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
    """Other corrections that have some of the words, and keep them."""


NOTHING = Plan([], 0, 0, [])


def habits_named(space: Workspace, names: Sequence[str], cwd: str) -> Target:
    """An id stands for its whole habit, even if it is a repeat's."""
    return Target(habits=tuple(habit.id for habit in named(space, names, space.place(cwd))))


def project_at(space: Workspace, cwd: str) -> Target:
    """Global habits stay, wherever they were first said."""
    if not (place := space.place(cwd)).id:
        raise Refusal("this directory belongs to no project.")
    return Target(projects=place.ids)


def plan(space: Workspace, target: Target) -> Plan:
    survey, _, found = _surveyed(space, target)
    return attrs.evolve(found, texts=sum(not change.left for change in survey.changes()))


def forget(space: Workspace, target: Target) -> Plan:
    """Say what went. Returns only when no file holds the text. The caller refills the index."""
    if not space.exists:
        if os.path.isdir(space.home):
            erase.delete_copies(space.home)
        return NOTHING
    found, end = begin(space, target)
    _finish(space)
    return attrs.evolve(found, texts=found.texts - texts.count_before(space.store.db, end))


def begin(space: Workspace, target: Target) -> tuple[Plan, int]:
    """End all use of the text. Gives what goes, with all texts counted, and the erasure's `seq`."""
    store = space.store
    store.drain()
    _, echoes, found = _surveyed(space, target)
    with store.writing():
        erase.begin(store, _erasure(space, target, echoes))
        end = reading.last_seq(store.db)
        return attrs.evolve(found, texts=texts.count_before(store.db, end)), end


def resume(space: Workspace) -> bool:
    """Finish an erasure that was cut short, and say whether there was one."""
    if unfinished := bool(activity.unfinished_erasures(space.store.db)):
        _finish(space)
    return unfinished


def refill(space: Workspace) -> None:
    """Erasure empties the search index. Nobody need wait for it, if a worker can fill it."""
    if space.exists and starts_workers():
        spawn.start(space.home)
    else:
        space.catch_up()


def foreign_files(home: str) -> list[str]:
    """What otw did not put in its folder, which the JavaScript Off the Wall uses too."""
    names = sorted(os.listdir(home)) if os.path.isdir(home) else []
    foreign = (name for name in names if not any(fnmatch(name, own) for own in _OWN_FILES))
    return [os.path.join(home, name) for name in foreign]


def _finish(space: Workspace) -> None:
    stop_residents(space.home)  # They may hold the words in memory.
    if not erase.finish(space.store, PATIENCE_SECONDS):
        spawn.start(space.home)
        raise Refusal(
            "the text is no longer used, but it is still on disk: another program keeps reading"
            " otw.db. Close that program, and run this command again."
        )


def _surveyed(space: Workspace, target: Target) -> tuple[Survey, list[str], Plan]:
    """Also gives the queued turns that share a word and can be no correction."""
    db, erasure = space.store.db, _erasure(space, target)
    survey = Survey(db, erasure, reading.END)
    kin = survey.kin
    spared = (rebuild_turn(space.store, Queued(*row)) for row in erasing.unjudged(db, kin.spared))
    echoes = [each.turn.id for each in spared if each and urgency(space, each.turn) == "never"]
    habits = {records.habit_of(db, id_) or "" for id_ in (*erasure.corrections, *kin.one_offs)}
    queued = erasing.unjudged(db, {*erasure.turns, *kin.turns, *echoes})
    found = Plan(_summaries(space, habits), len(queued), 0, _summaries(space, kin.sharing))
    return survey, echoes, found


def _erasure(space: Workspace, target: Target, echoes: Sequence[str] = ()) -> TextErased:
    store, db = space.store, space.store.db
    if target.habits:
        ids = _with_originals(space, erasing.record_ids(db, "habit", target.habits))
        return erase.describe(store, ids, echoes)
    if target.projects:
        ids = _with_originals(space, erasing.record_ids(db, "project", target.projects))
        turns = {*erasing.queued_turns(db, target.projects), *echoes}
        return erase.describe(store, ids, turns).replace(projects=target.projects)
    every = erase.describe(store, erasing.all_record_ids(db), erasing.queued_turns(db))
    return every.replace(everything=True)


def _with_originals(space: Workspace, ids: Sequence[str]) -> set[str]:
    found = set(ids)
    for folder in erasing.folders_of(space.store.db, ids):
        with suppress(PluginFault):
            checkout = scoping.checkout_at(space.store, space.plugins, folder)
            found |= carrying.originals(space.store, checkout, found)
    return found


def _summaries(space: Workspace, habits: set[str]) -> list[Correction]:
    said, now = (records.records_of(space.store.db, habit) for habit in habits), datetime.now(UTC)
    return sorted((records.summary(each, now) for each in said if each), key=lambda c: c.seq)
