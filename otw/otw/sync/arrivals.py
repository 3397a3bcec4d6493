"""Take other machines' changes into the store."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise

from otw.store import clock, erase, indexes, reading, replay, stamps
from otw.store.locks import lock
from otw.store.log import Store, quote_digest
from otw.store.projections import activity, places
from otw.store.queries import sharing
from otw.store.rows import SYNCED, Entry, Row, Where, entry
from otw.sync.ledger import EDITED, ERASED, RECORDED, Ledger, subjects
from otw.sync.names import renamed
from otw.sync.parcels import Change
from otw_events.admin import TextErased, TextScrubbed
from otw_events.encode import plain
from otw_events.habits import HabitsJoined
from otw_events.places import PlaceResolved


def take_in(
    store: Store, ledger: Ledger, changes: Collection[Change], projects: Mapping[str, set[str]]
) -> int:
    """Returns how many were new. An edit waits in the folder until its habit has arrived."""
    with lock(store.home, indexes.LOCK), store.writing():
        ledger.read_on()
        for change in changes:
            ledger.removals.note(change)
        ledger.removals.spread()
        ready = sorted(_ready(ledger, changes), key=lambda change: (change.stamp, change.uid))
        _join_projects(store, projects)
        if ready:
            if _overtakes_an_edit(ledger, ready):
                indexes.discard(store.home)
            _append(store, ledger, ready)
            ledger.read_on()
        _erase_latecomers(store, ledger)
        _join_twins(store, ledger)
        ledger.read_on()
        sharing.save_names(store.db, ledger.names.unsaved)
    return len(ready)


def scrub(store: Store, ledger: Ledger) -> bool:
    """Finish the erasures, which miss an edit whose habit never had its words on this machine."""
    if not erase.finish(store):
        return False
    with store.writing():
        if sharing.delete_texts(store.db, ledger.covered()):
            erase.begin(store, TextErased())
    return erase.finish(store)


def _ready(ledger: Ledger, changes: Collection[Change]) -> Iterable[Change]:
    records = (c for c in (*ledger.changes.values(), *changes) if c.type == RECORDED)
    known = {name for record in records for name in subjects(record)}
    return (c for c in changes if c.type != EDITED or c.data["habit"] in known)


def _join_projects(store: Store, projects: Mapping[str, set[str]]) -> None:
    for id_, keys in projects.items():
        here = places.with_keys(store.db, [id_]).ids, places.keys_of(store.db, id_)
        if id_ not in here[0] or not keys.issubset(here[1]):
            event = PlaceResolved(keys=tuple(sorted(keys)))
            store.append(entry(event, Where(host=SYNCED, project=id_)))


def _overtakes_an_edit(ledger: Ledger, ready: Sequence[Change]) -> bool:
    """Whether a habit gets its changes out of order, which a plugin's projection cannot undo."""
    latest: dict[str, int] = {}
    for change in ledger.changes.values():
        for name in subjects(change):
            latest[name] = max(latest.get(name, 0), change.stamp)
    return any(c.stamp <= latest.get(name, 0) for c in ready for name in subjects(c))


def _append(store: Store, ledger: Ledger, ready: Sequence[Change]) -> None:
    id_of = partial(ledger.names.id_of, seq=reading.last_seq(store.db) + 1)
    highest, scrubbed = stamps.highest(store.db), not activity.unfinished_erasures(store.db)
    held = {name for c in ledger.changes.values() if c.type == RECORDED for name in subjects(c)}
    others: list[Entry] = []
    to_scrub: list[Entry] = []
    for change in ready:
        data = renamed(change.data, id_of)
        texts = {} if ledger.removals.cover(change) else change.texts
        if "quote" in texts:
            data["digest"] = quote_digest(store, texts["quote"])
        finds_words = change.type == ERASED and not held.isdisjoint(subjects(change))
        if finds_words:
            data = plain(erase.describe(store, data["corrections"])) | data
        where = Where(host=SYNCED, project=change.project)
        row = Row(0, change.type, change.version, change.time, *where, change.uid, data)
        (to_scrub if finds_words else others).append((row._replace(stamp=change.stamp), texts))
    store.append(*others)
    # An erasure of words that were never here has nothing to search for.
    if scrubbed and activity.unfinished_erasures(store.db):
        store.append(entry(TextScrubbed(through=reading.last_seq(store.db))))
    store.append(*to_scrub)
    order = [highest, *(row.stamp for row, _ in (*others, *to_scrub))]
    if any(earlier >= later for earlier, later in pairwise(order)):
        replay.reorder(store.db, store.db)


def _erase_latecomers(store: Store, ledger: Ledger) -> None:
    """Erase what was said or changed on a machine that had yet to hear of the erasure."""
    standing = sharing.standing(store.db, ledger.covered())
    if ids := {*standing, *sharing.wordless(store.db)}:
        erase.begin(store, erase.describe(store, ids))


def _join_twins(store: Store, ledger: Ledger) -> None:
    """The same words, said on two machines, are one habit that was said twice."""
    for twins in sharing.twins(store.db, clock.now()):
        first, *rest = sorted(twins, key=lambda id_: ledger.names.find(id_, reading.END) or "")
        store.append(*(entry(HabitsJoined(habit=habit, into=first)) for habit in rest))
