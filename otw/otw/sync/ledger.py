"""This store's changes to habits, in the form in which they travel."""

from collections.abc import Collection, Iterable
from datetime import datetime
from functools import partial
from typing import Any

import attrs

from otw.store.log import Store
from otw.store.queries import sharing
from otw.store.rows import SYNCED, Row, to_ms
from otw.sync.names import Names, renamed
from otw.sync.parcels import Change
from otw_events.admin import TextErased
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, HabitEdited, HabitsJoined

RECORDED, EDITED, JOINED = CorrectionRecorded.type, HabitEdited.type, HabitsJoined.type
WITHDRAWN, ERASED = CorrectionWithdrawn.type, TextErased.type

_OF_THIS_STORE = {"digest", "turn", "line", "loaded_by"}
_FROM_FILES = {"adopt", "team"}
_CONVERSATION = {"request", "about"}


class Removals:
    """Which records and habits are gone. It only grows, so the order of arrival cannot matter."""

    def __init__(self) -> None:
        self.withdrawn: set[str] = set()
        self.erased: set[str] = set()
        self.ended: set[str] = set()
        """Habits that were forgotten whole: a repeat or an edit from elsewhere goes too."""
        self._joins: list[set[str]] = []

    def note(self, change: Change) -> None:
        if change.type == WITHDRAWN:
            self.withdrawn.update(change.data["ids"])
        elif change.type == ERASED:
            self.erased.update(change.data["corrections"])
            self.ended.update(change.data["habits"])
        elif change.type == JOINED:
            self._joins.append({change.data["habit"], change.data["into"]})

    def spread(self) -> None:
        """Habits that were joined had the same words, so they end together."""
        while more := [join for join in self._joins if len(join & self.ended) == 1]:
            self.ended.update(*more)

    def cover(self, change: Change) -> bool:
        """Whether a change's words are erased."""
        return change.data.get("id") in self.erased or change.data.get("habit") in self.ended


class Ledger:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._seq = 0
        self.names = Names(sharing.names(store.db))
        self.removals = Removals()
        self.changes: dict[str, Change] = {}
        """Without their texts, by id. Not all of them travel."""
        self.rows: dict[str, Row] = {}
        self.read_on()

    def read_on(self) -> None:
        """Take in the events that have been appended since the last call."""
        rows = sharing.changes_after(self._db, self._seq)
        said = {row.data["id"]: row.data["said"] for _, row in rows if row.type == RECORDED}
        for uid, row in rows:
            data = renamed(self._shared_data(row), partial(self._name, row, said))
            if row.type == ERASED and self._is_undo(row, data):
                data["habits"] = []
            change = Change(uid, row.stamp, row.type, row.version, row.time, row.project, data)
            self.changes[uid], self.rows[uid], self._seq = change, row, row.seq
            self.removals.note(change)
        self.removals.spread()

    def travelling(self) -> dict[str, Change]:
        """All but what concerns one-offs, and rules that each machine reads from its own files."""
        changes = self.changes.values()
        kept = {c.data["habit"] for c in changes if c.type == EDITED and c.data.get("lasting")}
        records = [c for c in changes if c.type == RECORDED]
        private = {
            c.data["id"]
            for c in records
            if c.data.get("source") in _FROM_FILES or not (c.data["habit"] or c.data["id"] in kept)
        }
        private |= {c.data["id"] for c in records if c.data["habit"] in private}
        left = (c if self.rows[c.uid].host == SYNCED else _less(c, private) for c in changes)
        return {change.uid: change for change in left if change}

    def covered(self) -> list[int]:
        """The `seq` of each event whose words are erased."""
        return [self.rows[uid].seq for uid, c in self.changes.items() if self.removals.cover(c)]

    def texts(self, changes: Collection[Change]) -> dict[str, dict[str, str]]:
        """By id. What a quote answered goes along only if the quote makes no sense without it."""
        stored, texts = sharing.texts(self._db), {}
        for change in changes:
            own = stored.get(self.rows[change.uid].seq, {})
            if change.data.get("alone", True):
                needless = _CONVERSATION
            else:
                needless = {"request"} if "about" in own else set()
            texts[change.uid] = {name: body for name, body in own.items() if name not in needless}
        return texts

    def _shared_data(self, row: Row) -> dict[str, Any]:
        if row.type == ERASED:
            return {field: row.data.get(field, []) for field in ("corrections", "habits")}
        return {field: value for field, value in row.data.items() if field not in _OF_THIS_STORE}

    def _is_undo(self, row: Row, data: dict[str, Any]) -> bool:
        """It takes back one saying, and leaves the habit to any repeat from another machine."""
        return row.host != SYNCED and self.removals.withdrawn.issuperset(data["corrections"])

    def _name(self, row: Row, said: dict[str, str], id_: str) -> str:
        name, gone = self.names.find(id_, row.seq), self.removals
        if name and row.type == RECORDED and row.host != SYNCED:
            again = id_ == row.data["id"] and (name in gone.erased or name in gone.withdrawn)
            if again or (id_ == row.data["habit"] and name in gone.ended):
                name = None
        if name:
            return name
        moment = row.data["said"] if id_ == row.data.get("id") else said.get(id_)
        return self.names.coin(id_, row.seq, to_ms(datetime.fromisoformat(moment)) if moment else 0)


def _less(change: Change, private: set[str]) -> Change | None:
    """What is left of a change without these records."""
    data = change.data
    if change.type not in {WITHDRAWN, ERASED}:
        return change if private.isdisjoint((data.get("id"), data["habit"])) else None
    left = {field: [name for name in names if name not in private] for field, names in data.items()}
    return attrs.evolve(change, data=left) if any(left.values()) else None


def subjects(change: Change) -> Iterable[str]:
    """The records and habits that a change is about."""
    data = change.data
    return filter(
        None,
        (data.get("id"), data.get("habit"), *data.get("ids", ()), *data.get("corrections", ())),
    )
