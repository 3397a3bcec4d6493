"""A checkout that has become another project takes a copy of the habits learned in it.

A renamed repository and a new one made from a template look alike, so the two projects are never
joined. Each record is copied once at most, and a copy that the user forgets stays forgotten.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from otw.store import pausing
from otw.store.log import Store
from otw.store.projections import places
from otw.store.projections.habits import fixed_fields
from otw.store.projections.places import Place
from otw.store.queries import erasing, file_rules, records, transfer
from otw.store.queries.live import Reach
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, Entry, Where, entry, to_ms
from otw_events.habits import HabitEdited
from otw_events.places import PlaceResolved
from otw_events.rules import FilesAdopted, RulePlaced


class Checkout(NamedTuple):
    """What the scope plugin says of a folder, hashed."""

    place: Place
    marks: tuple[str, ...] = ()
    former_keys: tuple[str, ...] = ()
    former_marks: tuple[str, ...] = ()


def folder_digest(store: Store, root: str) -> str:
    return store.digest("folder", root)


def copies(store: Store, checkout: Checkout, look_at: Callable[[str], Checkout]) -> list[Entry]:
    """`look_at` tells what stands in another folder now."""
    place, marks = checkout.place, {*checkout.marks, *checkout.former_marks}
    formers = places.former_projects(store.db, marks, checkout.former_keys) - {*place.ids}
    if not formers:
        return []
    now = datetime.now(UTC)
    standing: dict[str, Checkout] = {place.root: checkout}

    def is_learned_here(folder: str, seq: int) -> bool:
        then = places.marks_at(store.db, folder_digest(store, folder), seq)
        if then and marks.isdisjoint(then):
            return False
        if folder not in standing:
            standing[folder] = look_at(folder)
        own = then.intersection(checkout.marks)
        has_left = bool(own) and own.isdisjoint(standing[folder].marks)
        return has_left or standing[folder].place.id in place.ids

    learned: dict[str, set[str]] = {}
    for habit, id_, folder, seq in transfer.said_in(store.db, Reach(sorted(formers), to_ms(now))):
        if not store.has(_key(store, id_)) and is_learned_here(folder, seq):
            learned.setdefault(habit, set()).add(id_)
    made = [
        each
        for habit, ids in learned.items()
        for each in _copy(store, records.records_of(store.db, habit), ids, place, now)
    ]
    has_rules = any(row.type == RulePlaced.type for row, _ in made)
    if has_rules and not file_rules.latest(store.db, place.ids, FilesAdopted):
        adopted = file_rules.latest(store.db, sorted(formers), FilesAdopted) or FilesAdopted()
        made.append(entry(adopted, Where(project=place.id)))
    return made


def keep_pause(store: Store, checkout: Checkout) -> None:
    """A paused checkout is still paused when it is first seen as another project."""
    place = checkout.place
    if not store.pauses() or not pausing.marked(store.home).keys().isdisjoint(place.ids):
        return
    seen_in = places.former_projects(store.db, (*checkout.marks, *checkout.former_marks), ())
    if seen_in.isdisjoint(place.ids) and not store.pauses().isdisjoint(seen_in):
        pausing.mark(store.home, place.id, paused=True)


def originals(store: Store, checkout: Checkout, ids: Collection[str]) -> set[str]:
    """What these records were copied from, where that was the folder before its `git init`.

    No other checkout is in that project, so nothing else would ever reach them.
    """
    folders = places.former_projects(store.db, checkout.former_marks, ()) - {*checkout.place.ids}
    return {
        id_
        for id_ in erasing.record_ids(store.db, "project", folders)
        if any(_copy_id(store, id_, project) in ids for project in checkout.place.ids)
    }


def _copy_id(store: Store, id_: str, project: str) -> str:
    return "c" + store.digest("copy", id_, project)[:8]


def _key(store: Store, id_: str) -> str:
    return store.digest("carried", id_)


def _copy(
    store: Store, said: Sequence[Correction], ids: set[str], place: Place, now: datetime
) -> Iterator[Entry]:
    renamed = partial(_copy_id, store, project=place.id)
    whole, where = records.summary(said, now), Where(project=place.id)
    habit = renamed(whole.id)
    twin = transfer.habit_with_words(store.db, place.ids, [record.digest for record in said])
    if twin not in {None, habit}:  # Noted as copied, or it would come once its twin is forgotten.
        seen = PlaceResolved(keys=(place.id,))
        yield from (entry(seen, where, key=_key(store, id_)) for id_ in ids)
        return
    for record in (record for record in said if record.id in ids):
        replaces = record.replaces
        if replaces and transfer.project_of(store.db, replaces) != GLOBAL:
            replaces = renamed(replaces)
        event = transfer.as_event(record).replace(
            id=renamed(record.id),
            habit=habit,
            replaces=replaces,
            cwd=place.root,
            check=whole.check,
            checks_on=whole.check.on if whole.check else None,
            fixed=tuple(sorted(fixed_fields(store.db, whole.id))),
        )
        yield entry(event, where, key=_key(store, record.id))
        if rule := file_rules.placed(store.db, record.id):
            placed = RulePlaced(habit=habit, mark=rule.mark, via=rule.via or "")
            yield entry(placed, where, key=_key(store, f"{habit} placed"))
    if whole.check_off and not twin:
        yield entry(
            HabitEdited(habit=habit, check_off=True), where, key=_key(store, f"{habit} off")
        )
