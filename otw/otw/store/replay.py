"""Rebuild the core projections from the log, while hooks go on."""

import gc
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import attrs
import msgspec

from otw.store import projections
from otw.store.db import transaction
from otw.store.files import connect, private
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.rows import Row
from otw_events.decode import EVENT_TYPES, upcast

BATCH = 2000
SCRATCH = "rebuild.tmp"

_AFTER = f"""
SELECT events.*, coalesce(stamp, 0) FROM events LEFT JOIN stamps USING (seq)
WHERE seq > ? ORDER BY seq LIMIT {BATCH}
"""


@attrs.define
class Replayed:
    events: int = 0
    unreadable: int = 0
    seq: int = 0


def rebuild(store: Store, progress: Callable[[int], object] = lambda seq: None) -> Replayed:
    """Replay into a scratch file, then take the write lock only for the tail and the swap."""
    scratch = os.path.join(store.home, SCRATCH)
    done = Replayed()
    with lock(store.home, "rebuild"):
        open(scratch, "wb", opener=private).close()
        try:
            with closing(connect(scratch, "rw")) as aside:
                aside.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                aside.execute("PRAGMA cache_size = -32000")
                projections.create(aside)
                _replay(store.db, aside, done, progress)
            store.db.execute("ATTACH ? AS aside", (scratch,))
            try:
                with transaction(store.db):
                    _swap(store.db)
                    _replay(store.db, store.db, done, progress)
                    projections.mark_current(store.db, done.seq)
            finally:
                store.db.execute("DETACH aside")
        finally:
            with suppress(OSError):
                os.unlink(scratch)
    store.current = True
    return done


@contextmanager
def _without_collection() -> Iterator[None]:
    """Replay makes millions of tuples and no cycle, and looking for one is a fifth of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_without_collection()
def _replay(
    log: sqlite3.Connection,
    target: sqlite3.Connection,
    done: Replayed,
    progress: Callable[[int], object],
) -> None:
    while stored := log.execute(_AFTER, (done.seq,)).fetchall():
        rows = list(_readable(stored))
        target.execute("SAVEPOINT batch")
        projections.apply(target, rows)
        target.execute("RELEASE batch")
        done.events += len(rows)
        done.unreadable += len(stored) - len(rows)
        done.seq = stored[-1][0]
        progress(done.seq)


@cache
def _required(name: str, version: int) -> frozenset[str] | None:
    """The fields that a row must have, or `None` if no projection looks at its data."""
    cls: Any = EVENT_TYPES[name]
    if name not in projections.READ and version == cls.version:
        return None
    return frozenset(field.name for field in attrs.fields(cls) if field.default is attrs.NOTHING)


def _readable(stored: list[tuple[Any, ...]]) -> Iterator[Row]:
    parse = msgspec.json.Decoder(dict).decode
    for seq, name, version, time, host, session, agent, project, key, text, stamp in stored:
        try:
            required = _required(name, version)
            data = {} if required is None else upcast(name, version, parse(text))
        except (KeyError, TypeError, ValueError, msgspec.DecodeError):
            continue
        if not required or required <= data.keys():
            yield Row(seq, name, version, time, host, session, agent, project, key, data, stamp)


def _swap(db: sqlite3.Connection) -> None:
    for table in projections.TABLES:
        db.execute(f"DROP TABLE IF EXISTS main.{table}")
    projections.create(db)
    for table in projections.TABLES:
        db.execute(f"INSERT INTO main.{table} SELECT * FROM aside.{table}")
