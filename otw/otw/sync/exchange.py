"""One sync: read the folder, take in what is new, and leave in it all that it lacks.

Every machine sees to it that the folder holds every change that it knows, and no erased word. So a
file that is lost, damaged or brought back from an old copy is put right by whoever syncs next.
"""

import platform
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import attrs

from otw.store import clock, reading
from otw.store.hashing import digest
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.projections import activity, places
from otw.store.queries import sharing
from otw.store.rows import GLOBAL, storable
from otw.sync import arrivals, parcels, schedule
from otw.sync.folder import Folder
from otw.sync.ledger import RECORDED, Ledger, subjects
from otw.sync.parcels import Change, Key, Parcel, Unreadable
from otw.sync.schedule import Machine, Settings, State, SyncFailed
from otw_events.decode import EVENT_TYPES

LOCK = "sync"
MAX_OWN_FILES = 20
SIGN_OF_LIFE_MS = 12 * 3_600_000


@attrs.frozen(kw_only=True)
class Outcome:
    state: State
    received: int = 0
    sent: int = 0
    changed: bool = False
    """The store has new events."""


def sync_if_on(store: Store) -> str:
    """Returns what went wrong, if anything, which `otw status` shows too."""
    if not (schedule.is_on(store.home) and store.is_in_place()):
        return ""
    try:
        return " ".join(sync(store).state.problems)
    except SyncFailed as error:
        return str(error)


def sync(store: Store, *, remake: bool = False) -> Outcome:
    """With `remake`, fill a folder that has been emptied. The caller catches the index up."""
    with lock(store.home, LOCK):
        settings, last = schedule.settings(store.home), schedule.state(store.home)
        last = attrs.evolve(last, tried=clock.now(), seq=sharing.last_seq(store.db), repairs=())
        try:
            exchange = _Exchange(store, settings)
            if remake:
                exchange.folder.make()
            outcome = exchange.run(last)
        except SyncFailed as error:
            schedule.save(store.home, attrs.evolve(last, settled="", problems=(str(error),)))
            raise
        schedule.save(store.home, outcome.state)
    return outcome


class _Exchange:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.folder = Folder(settings.folder, settings.machine)
        self._store, self._key = store, Key.parse(settings.key)
        name = storable(platform.node().partition(".")[0])
        self._me = Machine(id=settings.machine, name=name, synced=clock.now())
        self._parcels: dict[str, Parcel] = {}
        self._unreadable: dict[str, str] = {}

    def run(self, last: State) -> Outcome:
        files = self.folder.files()
        if last.settled == _summary(self._store_summary(), files) and not self._is_quiet(
            last.machines
        ):
            return Outcome(state=attrs.evolve(last, synced=self._me.synced))
        began = reading.last_seq(self._store.db)
        for name in files:
            self._read(name)
        ledger = Ledger(self._store)
        found = self._changes()
        new = [change for uid, change in found.items() if uid not in ledger.changes]
        received = arrivals.take_in(self._store, ledger, new, _projects(self._parcels.values()))
        scrubbed = arrivals.scrub(self._store, ledger)
        # Taken first, so that whatever comes while the folder is written is seen to be news.
        seq, store_summary = sharing.last_seq(self._store.db), self._store_summary()
        ledger.read_on()
        machines = _latest(parcel.machine for parcel in self._parcels.values())
        sent = self._put_right(ledger, found, announce=received > 0 or self._is_quiet(machines))
        problems, repairs = self._troubles()
        if not scrubbed:
            problems.append("erased words are still on disk: another program keeps reading otw.db.")
        after = self.folder.files()
        ours = {name: files.get(name) or after.get(name, ()) for name in self._parcels}
        state = State(
            tried=self._me.synced,
            synced=self._me.synced,
            seq=seq,
            settled="" if problems else _summary(store_summary, ours),
            machines=_latest([*machines, *(p.machine for p in self._parcels.values())]),
            problems=tuple(problems),
            notes=tuple(self._duplicates()),
            repairs=tuple(repairs),
        )
        return Outcome(
            state=state,
            received=received,
            sent=sent,
            changed=reading.last_seq(self._store.db) != began,
        )

    def _store_summary(self) -> tuple[object, ...]:
        db = self._store.db
        erasing = activity.unfinished_erasures(db)
        return self._store.id, sharing.last_seq(db), sharing.project_count(db), erasing

    def _is_quiet(self, machines: Iterable[Machine]) -> bool:
        """Whether the others would take this machine to have stopped syncing."""
        me = self._me
        return not any(
            m.id == me.id and abs(me.synced - m.synced) < SIGN_OF_LIFE_MS for m in machines
        )

    def _read(self, name: str) -> None:
        try:
            if (sealed := self.folder.read(name)) is not None:
                parcel = self._key.open(sealed)
                if not all(map(_is_understood, parcel.changes)):
                    raise Unreadable(parcels.NEWER)
                self._parcels[name] = parcel
        except Unreadable as error:
            self._unreadable[name] = str(error)

    def _changes(self) -> dict[str, Change]:
        """Of two copies of a change, the one with less text has had words erased from it."""
        found: dict[str, Change] = {}
        for change in (each for parcel in self._parcels.values() for each in parcel.changes):
            if change.uid not in found or _has_more(found[change.uid].texts, change.texts):
                found[change.uid] = change
        return found

    def _put_right(self, ledger: Ledger, found: Mapping[str, Change], *, announce: bool) -> int:
        """Write one file, and only then delete those that it replaces. Says how much was new."""
        known = ledger.travelling()
        texts = ledger.texts(known.values())
        known |= {uid: change for uid, change in found.items() if uid not in ledger.changes}

        def words(change: Change) -> dict[str, str]:
            return {} if ledger.removals.cover(change) else texts.get(change.uid, change.texts)

        stale = {
            name
            for name, parcel in self._parcels.items()
            if any(_has_more(change.texts, words(change)) for change in parcel.changes)
        }
        staying = {name: p for name, p in self._parcels.items() if name not in stale}
        spent = self._spent(staying)
        there = [parcel for name, parcel in staying.items() if name not in spent]
        lacking = known.keys() - {change.uid for parcel in there for change in parcel.changes}
        ids = {change.project for change in known.values()} - {"", GLOBAL}
        keys, told = {id_: places.keys_of(self._store.db, id_) for id_ in ids}, _projects(there)
        broken = {name for name in self._unreadable if self._is_mine_to_replace(name)}
        untold = {id_ for id_ in ids if not told[id_].issuperset(keys[id_])}
        if not (lacking or untold or stale or broken or announce):
            return 0
        # A record without its words must never arrive before whatever explains that.
        wordless = (
            c
            for c in map(known.__getitem__, lacking)
            if c.type == RECORDED and not words(c).get("quote")
        )
        unexplained = {name for change in wordless for name in subjects(change)}
        going = [
            attrs.evolve(change, texts=words(change))
            for change in known.values()
            if change.uid in lacking or not unexplained.isdisjoint(subjects(change))
        ]
        named = untold | (ids & {change.project for change in going})
        self._write(going, {id_: tuple(keys[id_]) for id_ in named})
        for name in stale | spent | broken:
            self.folder.delete(name)
            self._parcels.pop(name, None)
        return len(lacking - found.keys())

    def _spent(self, staying: Mapping[str, Parcel]) -> set[str]:
        """This machine's files that the next one can stand for: empty ones, and many small ones."""
        own = [name for name, p in staying.items() if self.folder.is_own(name) and name == p.name]
        own.sort(key=lambda name: len(staying[name].changes))
        if len(own) >= MAX_OWN_FILES:
            return set(own[:-1])
        return {name for name in own if not (staying[name].changes or staying[name].projects)}

    def _is_mine_to_replace(self, name: str) -> bool:
        return self.folder.is_own(name) and self._unreadable[name] != parcels.NEWER

    def _write(self, changes: Collection[Change], projects: dict[str, tuple[str, ...]]) -> None:
        name = self.folder.new_name()
        parcel = Parcel(name=name, machine=self._me, changes=tuple(changes), projects=projects)
        self.folder.write(name, self._key.seal(parcel))
        self._parcels[name] = parcel

    def _troubles(self) -> tuple[list[str], list[str]]:
        problems, repairs = [], []
        for name, wrong in self._unreadable.items():
            if self._is_mine_to_replace(name):
                repairs.append(f"{name} {wrong}. It was this machine's, and has been written anew.")
            else:
                fix = _FIXES.get(
                    wrong, "Let your sync tool finish, or run `otw sync` where it was written."
                )
                problems.append(f"{name} {wrong}, so nothing was taken from it. {fix}")
        return problems, repairs

    def _duplicates(self) -> list[str]:
        return [
            f"{name} is a duplicate of {parcel.name}. It changes nothing, and you can delete it."
            for name, parcel in self._parcels.items()
            if name != parcel.name and parcel.name in self._parcels
        ]


_FIXES = {
    parcels.NEWER: "Upgrade otw here.",
    parcels.FOREIGN: "Join every machine with the same key, and delete the file.",
}


def _summary(store: tuple[object, ...], files: Mapping[str, tuple[int, ...]]) -> str:
    return digest(store, sorted(files.items()))


def _is_understood(change: Change) -> bool:
    return change.type in sharing.TYPES and change.version <= EVENT_TYPES[change.type].version


def _has_more(texts: Mapping[str, str], than: Mapping[str, str]) -> bool:
    """Erasure deletes a text or shortens it. Only expiry changes a quote, to its later wording."""
    return any(
        name not in than or (name != "quote" and len(body) > len(than[name]))
        for name, body in texts.items()
    )


def _projects(found: Iterable[Parcel]) -> dict[str, set[str]]:
    keys: dict[str, set[str]] = defaultdict(set)
    for parcel in found:
        for id_, its_keys in parcel.projects.items():
            keys[id_].update(its_keys)
    return keys


def _latest(machines: Iterable[Machine]) -> tuple[Machine, ...]:
    latest = {machine.id: machine for machine in sorted(machines, key=lambda m: m.synced)}
    return tuple(sorted(latest.values(), key=lambda machine: (machine.name, machine.id)))
