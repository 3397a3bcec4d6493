"""Open the store's database, creating it if that is allowed."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import contextmanager
from typing import TYPE_CHECKING

from otw import projections
from otw.store import schema
from otw.store.files import connect, make_folder, private

if TYPE_CHECKING:
    from collections.abc import Iterator

FILE_NAME = "otw.db"


class StoreError(Exception):
    """The store cannot be used. `code` is the fault that it is noted as."""

    code = "store-failed"


class StoreMissing(StoreError):
    code = "store-missing"


class StoreTooNew(StoreError):
    code = "store-too-new"


class StoreDamaged(StoreError):
    code = "store-damaged"


def database_file(home: str) -> str:
    return os.path.join(home, FILE_NAME)


def open_database(home: str, *, create: bool, wait: float) -> sqlite3.Connection:
    """`wait` is how many seconds a write waits for another process's lock."""
    path = database_file(home)
    if not os.path.exists(path):
        if not create:
            raise StoreMissing
        _create(home)
    elif not os.path.getsize(path):
        raise StoreDamaged
    db = connect(path, "rw", wait)
    try:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found != schema.FORMAT:
            raise StoreTooNew if found > schema.FORMAT else StoreDamaged
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA journal_size_limit = 4194304")
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock from the start: a read that turns into a write cannot wait for it."""
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def fault_code(error: BaseException) -> str | None:
    """Name a failure of the store or the disk. `None` is for any other error."""
    if isinstance(error, StoreError):
        return error.code
    if isinstance(error, sqlite3.Error):
        return _SQLITE_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "store-failed")
    return "store-unwritable" if isinstance(error, OSError) else None


_SQLITE_FAULTS = {
    sqlite3.SQLITE_BUSY: "store-locked",
    sqlite3.SQLITE_LOCKED: "store-locked",
    sqlite3.SQLITE_PROTOCOL: "store-locked",
    sqlite3.SQLITE_CORRUPT: "store-damaged",
    sqlite3.SQLITE_NOTADB: "store-damaged",
    sqlite3.SQLITE_CANTOPEN: "store-unwritable",
    sqlite3.SQLITE_FULL: "store-unwritable",
    sqlite3.SQLITE_IOERR: "store-unwritable",
    sqlite3.SQLITE_READONLY: "store-unwritable",
}


def initialize(db: sqlite3.Connection) -> None:
    """Give an empty database the tables and the identity of a new store."""
    with transaction(db):
        for statement in (*schema.TABLES.split(";"), *schema.TRIGGERS):
            db.execute(statement)
        db.execute("INSERT INTO identity VALUES (?, ?)", (os.urandom(8).hex(), os.urandom(32)))
        projections.create(db)
        projections.mark_current(db, 0)
        db.execute(f"PRAGMA user_version = {schema.FORMAT}")


def _create(home: str) -> None:
    """Build the store aside and link it into place, so that racing hooks never see half of one."""
    make_folder(home)
    path = database_file(home)
    draft = f"{path}.{os.getpid()}-{time.monotonic_ns()}.new"
    open(draft, "xb", opener=private).close()
    try:
        db = connect(draft, "rw")
        try:
            initialize(db)
            db.execute("PRAGMA journal_mode = WAL")
        finally:
            db.close()
        _publish(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def _publish(draft: str, path: str) -> None:
    try:
        os.link(draft, path)
    except OSError:  # Another process won, or the file system has no links.
        if not os.path.exists(path):
            os.rename(draft, path)
