"""The core projections. They live in the log's database, and are applied inside each append.

They dispatch on an event's type name and never read its text: they keep a `seq`, and queries join
`texts`. That is why a rebuild is exact even after erasure.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from otw.store.projections import (
    activity,
    candidates,
    habits,
    notices,
    places,
    put_off,
    queue,
    rule_files,
    sessions,
    spared,
    usage,
    weakenings,
)

if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Collection, Mapping, Sequence

    from otw.store.rows import Row


class Projection(Protocol):
    @property
    def VERSION(self) -> int:  # noqa: N802
        """Raised whenever the tables or the folding change. The log is then replayed."""

    @property
    def SCHEMA(self) -> str: ...  # noqa: N802

    @property
    def READS(self) -> Collection[str]:  # noqa: N802
        """The event types whose data it reads."""

    def apply(self, db: sqlite3.Connection, rows: Sequence[Row]) -> None:
        """Fold in a batch. How the log is cut into batches must make no difference."""


ALL: Mapping[str, Projection] = {
    "activity": activity,
    "candidates": candidates,
    "habits": habits,
    "notices": notices,
    "places": places,
    "put_off": put_off,
    "queue": queue,
    "rule_files": rule_files,
    "sessions": sessions,
    "spared": spared,
    "usage": usage,
    "weakenings": weakenings,
}
READ = frozenset(name for projection in ALL.values() for name in projection.READS)
TABLES = tuple(
    definition.split(None, 1)[0]
    for projection in ALL.values()
    for definition in projection.SCHEMA.split("CREATE TABLE")[1:]
)


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    for projection in ALL.values():
        projection.apply(db, rows)


def create(db: sqlite3.Connection, *, temporary: bool = False) -> None:
    """Create the empty tables. Temporary ones hide stale tables from this connection."""
    for projection in ALL.values():
        for statement in projection.SCHEMA.split(";"):
            db.execute(statement.replace(" TABLE ", " TEMP TABLE ") if temporary else statement)


def mark_current(db: sqlite3.Connection, seq: int) -> None:
    db.execute("DELETE FROM checkpoints")
    db.executemany(
        "INSERT INTO checkpoints VALUES (?, ?, ?)",
        [(name, projection.VERSION, seq) for name, projection in ALL.items()],
    )


def are_current(db: sqlite3.Connection) -> bool:
    caught_up = db.execute(
        "SELECT name, version FROM checkpoints"
        " WHERE seq = (SELECT coalesce(max(seq), 0) FROM events)"
    )
    if dict(caught_up) != {name: projection.VERSION for name, projection in ALL.items()}:
        return False
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")} >= set(TABLES)
