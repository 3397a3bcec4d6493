"""Bring an older store to the current format, in one transaction."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing

from otw.store import clock, pausing, schema, stamps
from otw.store.db import StoreOutdated, format_of, open_database, transaction
from otw.store.hashing import digest
from otw.store.log import PATIENT_SECONDS, Store


def _to_format_2(db: sqlite3.Connection, home: str) -> None:
    for statement in schema.SINCE_FORMAT_2.split(";"):
        db.execute(statement)
    clock.note(db)
    # An erasure that has begun: whoever finishes it cleans every file of the secrets.
    db.execute(
        "INSERT INTO events VALUES (NULL, 'text.erased', 1, ?, '', '', '', '', NULL, ?)",
        (clock.now(), '{"secrets":true}'),
    )
    pauses = db.execute(
        "SELECT project, json_extract(data, '$.paused') FROM events"
        " WHERE type = 'pause.changed' ORDER BY seq"
    )
    for project, paused in dict(pauses).items():
        if paused and project not in pausing.marked(home):
            pausing.mark(home, project, paused=True)
    (secret,) = db.execute("SELECT secret FROM identity").fetchone()
    events = db.execute(
        f"SELECT seq, time, data FROM events WHERE type IN {tuple(stamps.TYPES)} ORDER BY seq"
    )
    stamp = 0
    for seq, time, data in events.fetchall():
        stamp = max(stamp + 1, time)
        # Not random, so that copies of one store agree on what they have in common.
        stamps.put(db, seq, stamp, digest(seq, time, data, key=secret))


STEPS: Mapping[int, Callable[[sqlite3.Connection, str], object]] = {1: _to_format_2}
"""By format, what turns the log's tables into the next format's.

A format that only adds an event type or version has a step that does nothing.
"""


def open_store(home: str, *, create: bool = False, wait: float = PATIENT_SECONDS) -> Store:
    """Open the store, after upgrading it if need be."""
    try:
        return Store.open(home, create=create, wait=wait)
    except StoreOutdated:
        upgrade(home, wait)
    # Needed once in a store's life, and every command would wait for it.
    from otw.store import erase, replay  # noqa: PLC0415

    with Store.open(home, wait=wait) as store:
        replay.rebuild(store)
        erase.finish(store)
    return Store.open(home, wait=wait)


def upgrade(home: str, wait: float = PATIENT_SECONDS) -> None:
    """It leaves the projections to be rebuilt, and may leave an erasure to be finished."""
    with closing(open_database(home, wait=wait)) as db, transaction(db):
        for number in range(format_of(db), schema.FORMAT):
            STEPS[number](db, home)
        db.execute(f"PRAGMA user_version = {schema.FORMAT}")
