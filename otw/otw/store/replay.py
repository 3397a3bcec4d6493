"""Rebuild the core projections from the log, while hooks go on."""

import gc
import json
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import attrs
import msgspec

from otw.files import connect, private
from otw.store import projections, reading, stamps
from otw.store.db import transaction
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.projections import habits
from otw.store.rows import Row
from otw_events.decode import EVENT_TYPES, upcast

BATCH = 2000
SCRATCH = "rebuild.tmp"

_AFTER = f"""
SELECT events.*, coalesce(stamp, 0) FROM events LEFT JOIN stamps USING (seq)
WHERE seq > ? ORDER BY seq LIMIT {BATCH}
"""
_THESE = """
SELECT events.*, stamp FROM json_each(?) wanted CROSS JOIN events ON seq = wanted.value
CROSS JOIN stamps USING (seq) ORDER BY wanted.key
"""


@attrs.define
class Replayed:
    events: int = 0
    unreadable: int = 0
    seq: int = 0
    stamp: int = 0
    """The highest so far."""
    in_order: bool = True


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
                _settle(store.db, aside, done)
            store.db.execute("ATTACH ? AS aside", (scratch,))
            try:
                with transaction(store.db):
                    _swap(store.db)
                    _replay(store.db, store.db, done, progress)
                    _settle(store.db, store.db, done)
                    projections.mark_current(store.db, done.seq)
            finally:
                store.db.execute("DETACH aside")
        finally:
            with suppress(OSError):
                os.unlink(scratch)
    store.current = True
    return done


def reorder(
    log: sqlite3.Connection, target: sqlite3.Connection, through: int = reading.END
) -> None:
    """Fold the habits again by stamp, so that the order of their arrival leaves no trace."""
    for table in re.findall(r"CREATE TABLE (\w+)", habits.SCHEMA):
        target.execute(f"DELETE FROM {table}")
    seqs = stamps.in_order(log, through)
    for start in range(0, len(seqs), BATCH):
        stored = log.execute(_THESE, (json.dumps(seqs[start : start + BATCH]),)).fetchall()
        habits.apply(target, list(readable(stored)))


def _settle(log: sqlite3.Connection, target: sqlite3.Connection, done: Replayed) -> None:
    if not done.in_order:
        target.execute("SAVEPOINT settling")
        reorder(log, target, done.seq)
        target.execute("RELEASE settling")
        done.in_order = True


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
        rows = list(readable(stored))
        for stamp in (row.stamp for row in rows if row.stamp):
            done.in_order &= stamp > done.stamp
            done.stamp = max(stamp, done.stamp)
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


def readable(stored: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
    """Rows from the columns of `events` and a stamp. Unreadable ones are left out."""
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
