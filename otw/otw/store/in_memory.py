"""Databases that never touch the disk, for replaying the log."""

import sqlite3
from collections.abc import Mapping


def connect_in_memory(uri: str = "file::memory:", *, writable: bool = True) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, isolation_level=None)
    db.execute("PRAGMA temp_store = MEMORY")  # Or a large sort would spill to a file.
    db.execute(f"PRAGMA query_only = {not writable}")
    return db


def put_texts(db: sqlite3.Connection, seq: int, texts: Mapping[str, str]) -> None:
    db.executemany("INSERT INTO texts VALUES (?, ?, ?)", [(seq, *each) for each in texts.items()])
