"""What outlasts a request: imported plugins, the open store, and what was computed from habits.

None of it is the truth. In a hook that runs without a resident, it lasts for one request.
"""

import os
import sqlite3
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar, cast

import pluggy

from otw.store import projections, reading, spool
from otw.store.db import StoreError, database_file
from otw.store.log import HurriedStore
from otw.store.projections import habits
from otw.store.queries.changes import types_since
from otw_events.admin import TextErased, TextScrubbed

T = TypeVar("T")

LOCK_WAIT_SECONDS = 0.4
MAX_CACHED = 64
_ERASING = {TextErased.type, TextScrubbed.type}


class Memory:
    def __init__(self, home: str) -> None:
        self.home = home
        self.plugins: dict[str, pluggy.HookRelay] = {}
        self.is_upgrading = False
        self.is_spent = False
        """Text was erased, or the store replaced. Only a new process is sure to hold none of it."""
        self._store: HurriedStore | None = None
        self._store_id = ""
        self._seen = 0
        self._stamp = self._file_stamp()
        self._cache: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """What `build` gave for this key, unless habits have changed or text was erased since."""
        value = self._cache.pop(key) if key in self._cache else build()
        self._cache[key] = value
        if len(self._cache) > MAX_CACHED:
            del self._cache[next(iter(self._cache))]
        return cast("T", value)

    def store(self, wait: float) -> HurriedStore:
        """The store as it stands now. Opening waits up to `wait` seconds, and a write far less."""
        if self._store and (self._file_stamp() != self._stamp or not self._store.current):
            self.close_store()
        if self._store is None:
            self._store = HurriedStore.open(self.home, create=True, wait=wait)
            self._store.db.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}")
            self._stamp = self._file_stamp()
            if not self._store.current:
                projections.create(self._store.db, temporary=True)
        elif self._store.spooling:
            self._store.spooling = False
        if spool.paths(self.home):
            self._store.drain()  # Or the session would be read as it stood before those events.
        self.catch_up(self._store)
        return self._store

    def catch_up(self, store: HurriedStore) -> None:
        """Drop what the events since the last look have made stale."""
        last = reading.last_seq(store.db)
        if self._store_id and (store.id != self._store_id or last < self._seen):
            happened = _ERASING
        else:
            happened = types_since(store.db, self._seen) if self._store_id else set()
        self._store_id, self._seen = store.id, last
        self.is_spent |= not _ERASING.isdisjoint(happened)
        if self.is_spent or not happened.isdisjoint(habits.READS):
            self._cache.clear()

    def close_store(self) -> None:
        if self._store:
            self._store.close()
            self._store, self._stamp = None, self._file_stamp()

    def has_outlived_its_store(self) -> bool:
        """For a process that is idle. The store is opened only if its file has changed."""
        if (stamp := self._file_stamp()) != self._stamp:
            with suppress(StoreError, sqlite3.Error, OSError):
                with HurriedStore.open(self.home, wait=0) as store:
                    self.catch_up(store)
                self._stamp = stamp
            self.is_spent |= self._stamp != stamp
        return self.is_spent

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(database_file(self.home))
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns
