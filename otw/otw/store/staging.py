"""Where an import's records wait to be sorted, so that memory does not grow with the file.

SQLite keeps this database in a private file that it has unlinked, so nothing is left behind.
"""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE records (time INTEGER, late INTEGER, record BLOB);
CREATE INDEX records_in_order ON records (time, late);
CREATE TABLE ids (project TEXT, theirs TEXT, ours TEXT, PRIMARY KEY (project, theirs));
BEGIN
"""


class Staging(Generic[T]):
    def __init__(self) -> None:
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.executescript(_SCHEMA)
        self.count = 0

    def close(self) -> None:
        self._db.close()

    def put(self, record: T, time: int, *, late: bool) -> None:
        """Of records with one time, the `late` ones come last."""
        self._db.execute("INSERT INTO records VALUES (?, ?, ?)", (time, late, pickle.dumps(record)))
        self.count += 1

    def oldest_first(self) -> Iterator[T]:
        for (record,) in self._db.execute("SELECT record FROM records ORDER BY time, late, rowid"):
            yield pickle.loads(record)

    def rename(self, project: str, theirs: str, ours: str) -> None:
        """Note an id that the file uses and the store could not."""
        self._db.execute("INSERT OR REPLACE INTO ids VALUES (?, ?, ?)", (project, theirs, ours))

    def renamed(self, project: str, theirs: str) -> str:
        query = "SELECT ours FROM ids WHERE project = ? AND theirs = ?"
        found = self._db.execute(query, (project, theirs)).fetchall()
        return found[0][0] if found else theirs
