"""The append-only log."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from otw import faults
from otw.store import clock, pausing, placing, projections, schema, spool, stamps
from otw.store.db import (
    StoreDamaged,
    StoreError,
    StoreOutdated,
    database_file,
    fault_code,
    format_of,
    open_database,
    transaction,
)
from otw.store.hashing import digest
from otw.store.projections import places
from otw.store.rows import Entry
from otw_events.encode import dump
from otw_policies.habits.gist import gist

PATIENT_SECONDS = 60.0


class Store:
    """An open store. Reads go through `db`; every write is an `append`."""

    _drain_limit: int | None = None

    def __init__(self, home: str, db: sqlite3.Connection) -> None:
        self.home = home
        self.db = db
        self.id: str
        if not (identity := db.execute("SELECT id, secret FROM identity").fetchall()):
            raise StoreDamaged
        self.id, self._secret = identity[0]
        self.current = projections.are_current(db)
        """The core projections match the log. While they don't, appends leave them alone."""
        self._file = _file_id(home)
        if format_of(db) < schema.FORMAT:
            raise StoreOutdated

    @classmethod
    def open(cls, home: str, *, create: bool = False, wait: float = PATIENT_SECONDS) -> Self:
        if create and not os.path.exists(database_file(home)):
            placing.create(home)
        db = open_database(home, wait=wait)
        try:
            return cls(home, db)
        except BaseException:
            db.close()
            raise

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def digest(self, *parts: object) -> str:
        """Hash with the store's own key, for event keys and for text that is not to be kept."""
        return digest(*parts, key=self._secret)

    def is_in_place(self) -> bool:
        """Whether the file that was opened is still the store, and was not deleted or replaced."""
        if _file_id(self.home) != self._file:
            return False
        # A copy over the file keeps its inode, and this connection's cache would hide it.
        try:
            with Store.open(self.home) as found:
                return found.id == self.id
        except (StoreError, sqlite3.DatabaseError):
            return False

    def has(self, key: str | None) -> bool:
        return bool(self.db.execute("SELECT 1 FROM events WHERE key = ?", (key,)).fetchall())

    def texts(self, seq: int) -> dict[str, str]:
        return dict(self.db.execute("SELECT field, body FROM texts WHERE seq = ?", (seq,)))

    def pauses(self) -> set[str]:
        """The paused projects, with `""` for everywhere. It needs no projection."""
        changes = self.db.execute(
            "SELECT project, data FROM events WHERE type = 'pause.changed' ORDER BY seq"
        )
        latest = {project: json.loads(data)["paused"] for project, data in changes}
        latest |= pausing.marked(self.home)
        return {project for project, paused in latest.items() if paused}

    def is_paused(self, projects: tuple[str, ...]) -> bool:
        """Whether otw is paused everywhere, or under any of a project's names."""
        if not (paused := self.pauses()):
            return False
        keys = places.keys_of(self.db, projects[0]) if projects and self.current else []
        return not paused.isdisjoint(("", *projects, *keys))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Make reads and appends one transaction. Call no plugin inside it."""
        if self.db.in_transaction:
            yield
            return
        with transaction(self.db):
            self.current = self.current and projections.are_current(self.db)
            spooled = spool.waiting(self.home, self._drain_limit)
            self._insert([entry for _, entry in spooled])
            yield
        for path, _ in spooled:
            spool.remove(path)

    def append(self, *entries: Entry) -> list[bool]:
        """Append events together, and say of each whether it was new."""
        if not entries:
            return []
        with self.writing():
            return self._insert(entries)

    def drain(self) -> None:
        """Append what hooks have spooled. Every write begins with this."""
        with self.writing():
            pass

    def _insert(self, entries: tuple[Entry, ...] | list[Entry]) -> list[bool]:
        rows, appended = [], []
        if entries:
            clock.note(self.db)
        for row, texts in entries:
            cursor = self.db.execute(
                "INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row[1:9], dump(row.data)),
            )
            appended.append(cursor.rowcount == 1)
            if appended[-1] and (seq := cursor.lastrowid):
                self.db.executemany(
                    "INSERT INTO texts VALUES (?, ?, ?)", [(seq, *text) for text in texts.items()]
                )
                rows.append(stamps.stamped(self.db, row._replace(seq=seq)))
        if rows and self.current:
            projections.apply(self.db, rows)
            self.db.execute("UPDATE checkpoints SET seq = ?", (rows[-1].seq,))
        return appended


class HurriedStore(Store):
    """The hook's store. When another process keeps the lock, it spools its events and goes on."""

    spooling = False
    _drain_limit = 200

    def wait_for_locks(self, seconds: float) -> None:
        self.db.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        began = False
        if not self.spooling:
            try:
                with super().writing():
                    began = True
                    yield
                return
            except sqlite3.OperationalError as error:
                if began or fault_code(error) != "store-locked":
                    raise
            self.spooling = True
            faults.note(self.home, "store-locked")
        yield

    def _insert(self, entries: tuple[Entry, ...] | list[Entry]) -> list[bool]:
        if not self.spooling:
            return super()._insert(entries)
        return [not self.has(entry[0].key) and spool.put(self.home, entry) for entry in entries]


def quote_digest(store: Store, quote: str) -> str:
    return store.digest("quote", gist(quote))


def _file_id(home: str) -> tuple[int, int] | None:
    try:
        status = os.stat(database_file(home))
    except OSError:
        return None
    return status.st_dev, status.st_ino
