"""Open the store's database, and name what can go wrong with it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from otw.files import connect
from otw.store import projections, schema

FILE_NAME = "otw.db"


class StoreError(Exception):
    """The store cannot be used. `code` is the fault that it is noted as."""

    code = "store-failed"


class StoreMissing(StoreError):
    code = "store-missing"


class StoreTooNew(StoreError):
    code = "store-too-new"


class StoreOutdated(StoreError):
    code = "store-outdated"


class StoreDamaged(StoreError):
    code = "store-damaged"


def database_file(home: str) -> str:
    return os.path.join(home, FILE_NAME)


def open_database(home: str, *, wait: float) -> sqlite3.Connection:
    """`wait` is how many seconds a write waits for another process's lock. It may be outdated."""
    path = database_file(home)
    if not os.path.exists(path):
        raise StoreMissing
    if not os.path.getsize(path):
        raise StoreDamaged
    db = connect(path, "rw", wait)
    try:
        if not 0 < (found := format_of(db)) <= schema.FORMAT:
            raise StoreTooNew if 0 < found <= schema.LAST_FORMAT else StoreDamaged
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA journal_size_limit = 4194304")
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damaged schema.
        _close_untouched(db, path)
        raise StoreDamaged from error
    except BaseException:
        _close_untouched(db, path)
        raise
    return db


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _close_untouched(db: sqlite3.Connection, path: str) -> None:
    """The last connection to close writes the WAL into the database, unless it is read-only."""
    with suppress(OSError, sqlite3.Error):
        if os.path.getsize(f"{path}-wal"):
            with closing(connect(path, "ro")) as last:
                format_of(last)
                db.close()
    db.close()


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
    db.execute(f"PRAGMA page_size = {schema.PAGE_SIZE}")
    with transaction(db):
        for statement in (*schema.TABLES.split(";"), *schema.TRIGGERS):
            db.execute(statement)
        db.execute("INSERT INTO identity VALUES (?, ?)", (os.urandom(8).hex(), os.urandom(32)))
        projections.create(db)
        projections.mark_current(db, 0)
        db.execute(f"PRAGMA user_version = {schema.FORMAT}")
