"""What outlasts a request: imported plugins, the open store, and what was computed from habits.

None of it is the truth. In a hook that runs without a resident, it lasts for one request.
"""

import math
import os
import sqlite3
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar, cast

import pluggy

from otw.store import migrate, projections, reading, schema, spool
from otw.store.db import StoreError, StoreOutdated, database_file, format_of
from otw.store.erase import empty_wal
from otw.store.log import HurriedStore, Store
from otw.store.projections import habits
from otw.store.queries.changes import types_since
from otw.store.replay import rebuild
from otw_events.admin import TextErased, TextScrubbed
from otw_events.checks import CallSentBack, CheckOverridden

T = TypeVar("T")

LOCK_WAIT_SECONDS = 0.4
BRIEF_WAIT_SECONDS = 0.02
MAX_CACHED = 64
_ERASING = {TextErased.type, TextScrubbed.type}
_CHANGING = habits.READS.keys() - {CallSentBack.type, CheckOverridden.type}


class Memory:
    def __init__(self, home: str, largest_to_upgrade: float = math.inf) -> None:
        self.home = home
        self.plugins: dict[str, pluggy.HookRelay] = {}
        self.is_upgrading = False
        self.has_turns = False
        """Turns or transcripts wait, and a worker may be needed for them."""
        self.is_spent = False
        """The process should end: only a new one is sure to hold no erased text."""
        self._store: HurriedStore | None = None
        self._largest_to_upgrade = largest_to_upgrade
        self._was_locked = False
        self._store_id = ""
        self._seen = 0
        self._stamp = self._file_stamp()
        self._cache: dict[Hashable, Any] = {}

    @property
    def open_store(self) -> Store | None:
        return self._store

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """What `build` gave for this key, unless habits have changed or text was erased since."""
        value = self._cache.pop(key) if key in self._cache else build()
        self._cache[key] = value
        if len(self._cache) > MAX_CACHED:
            del self._cache[next(iter(self._cache))]
        return cast("T", value)

    def store(self, wait: float) -> HurriedStore:
        """The store as it stands now, up to date. Opening waits up to `wait` seconds.

        Once a wait has been in vain, requests hardly wait until the lock is gone.
        """
        if self._store and not self._is_as_it_was_left(self._store):
            self.close_store()
        if self._store is None:
            self._store = self._open(BRIEF_WAIT_SECONDS if self._was_locked else wait)
            self._stamp, self._was_locked = self._file_stamp(), False
            self._store.wait_for_locks(LOCK_WAIT_SECONDS)
        elif self._store.spooling or self._was_locked:
            self._was_locked, self._store.spooling = self._store.spooling, False
            self._store.wait_for_locks(
                BRIEF_WAIT_SECONDS if self._was_locked else LOCK_WAIT_SECONDS
            )
        if spool.paths(self.home):
            self._store.drain()  # Or the session would be read as it stood before those events.
        self.catch_up(self._store)
        return self._store

    def meet(self, fault: str) -> None:
        """The store has failed. If it took no write, this process's own limits may be why."""
        self.close_store()
        self._was_locked = fault == "store-locked"
        self.is_spent |= fault == "store-unwritable"

    def catch_up(self, store: Store) -> None:
        """Drop what the events since the last look have made stale."""
        last = reading.last_seq(store.db)
        if self._store_id and (store.id != self._store_id or last < self._seen):
            happened = _ERASING
        else:
            happened = types_since(store.db, self._seen) if self._store_id else set()
        self._store_id, self._seen = store.id, last
        self.is_spent |= not _ERASING.isdisjoint(happened)
        if self.is_spent or not happened.isdisjoint(_CHANGING):
            self._cache.clear()

    def close_store(self) -> None:
        if self._store:
            untouched = self._file_stamp() == self._stamp
            self._store.close()
            self._store = None
            if untouched:  # Closing writes to the file, and that is no news.
                self._stamp = self._file_stamp()

    def rest(self) -> None:
        """While idle, leave the database file whole, and notice what others have done to it."""
        # Windows lets nobody delete or replace a file that is open.
        if sys.platform == "win32" or self._file_stamp() != self._stamp:
            self.close_store()
        try:
            if self._store and os.path.getsize(f"{database_file(self.home)}-wal"):
                self.catch_up(self._store)
                empty_wal(self._store.db, patience=0)
            elif self._file_stamp() != self._stamp:
                with Store.open(self.home, wait=BRIEF_WAIT_SECONDS) as store:
                    self.catch_up(store)
            self._stamp = self._file_stamp()
        except (StoreError, sqlite3.Error, OSError):
            self.is_spent = True

    def _is_as_it_was_left(self, store: HurriedStore) -> bool:
        """Not if its file was written over, or another version of otw has changed it."""
        if self._file_stamp() != self._stamp or format_of(store.db) != schema.FORMAT:
            return False
        return projections.are_current(store.db)

    def _open(self, wait: float) -> HurriedStore:
        with suppress(StoreOutdated):
            if (store := HurriedStore.open(self.home, create=True, wait=wait)).current:
                return store
            store.close()
        if os.path.getsize(database_file(self.home)) > self._largest_to_upgrade:
            raise StoreOutdated
        self.is_upgrading = True
        try:
            migrate.upgrade(self.home, wait)
            with Store.open(self.home, wait=wait) as outdated:
                rebuild(outdated)
        finally:
            self.is_upgrading = False
        return HurriedStore.open(self.home, wait=wait)

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(database_file(self.home))
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
