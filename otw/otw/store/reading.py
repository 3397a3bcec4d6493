"""Read events back, in batches: an open cursor would stop erasure from emptying the WAL."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from otw.store import stamps
from otw.store.rows import from_ms
from otw_events.decode import UnreadableEvent, decode
from otw_events.extending import Record

BATCH = 2000
END = 2**62

_SELECT = "SELECT seq, type, version, data, time, host, session, agent, project, key FROM events"


def last_seq(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0])


def seq_of(db: sqlite3.Connection, key: str) -> int | None:
    return next((seq for (seq,) in db.execute(_SEQ_OF, (key,)).fetchall()), None)


_SEQ_OF = "SELECT seq FROM events WHERE key = ?"


def batches(
    db: sqlite3.Connection,
    *,
    after: int = 0,
    through: int = END,
    types: Collection[str] | None = None,
    session: str | None = None,
) -> Iterator[list[Record]]:
    """Yield the events after one `seq` and up to another. Unreadable rows are left out."""
    while rows := db.execute(
        f"{_SELECT} WHERE seq > ? AND seq <= ? AND {_among(types)} ORDER BY seq LIMIT {BATCH}",
        (after, through, session, *(types or ())),
    ).fetchall():
        yield _decoded(db, rows)
        after = rows[-1][0]


def before_the_last(
    db: sqlite3.Connection, count: int, types: Collection[str] | None, session: str | None
) -> int:
    """The `seq` after which only that many such events follow."""
    query = f"SELECT seq FROM events WHERE {_among(types)} ORDER BY seq DESC LIMIT 1 OFFSET ?"
    found = db.execute(query, (session, *(types or ()), min(count, END))).fetchall()
    return found[0][0] if found else 0


def _among(types: Collection[str] | None) -> str:
    """It takes the session or `None`, and then the types."""
    wanted = "" if types is None else f"AND type IN ({', '.join('?' * len(types))})"
    return f"session = coalesce(?, session) {wanted}"


def merged_batches(
    db: sqlite3.Connection, through: int, types: Collection[str]
) -> Iterator[list[Record]]:
    """From the log's start, with the changes to habits in the order that all machines share."""
    query = "SELECT seq FROM events WHERE seq <= ? AND type IN (SELECT value FROM json_each(?))"
    seqs = {seq for (seq,) in db.execute(query, (through, json.dumps(list(types))))}
    ordered = [seq for seq in stamps.in_order(db, through) if seq in seqs]
    swaps = dict(zip(sorted(ordered), ordered, strict=True))
    merged = [swaps.get(seq, seq) for seq in sorted(seqs)]
    for start in range(0, len(merged), BATCH):
        wanted = merged[start : start + BATCH]
        found = db.execute(f"{_SELECT} WHERE seq IN ({', '.join(map(str, wanted))})")
        rows = {row[0]: row for row in found}
        yield _decoded(db, [rows[seq] for seq in wanted])


def _decoded(db: sqlite3.Connection, rows: Sequence[Any]) -> list[Record]:
    texts: dict[int, dict[str, str]] = defaultdict(dict)
    seqs = ", ".join(str(row[0]) for row in rows)
    for seq, field, body in db.execute(f"SELECT * FROM texts WHERE seq IN ({seqs})"):
        texts[seq][field] = body
    batch = []
    for seq, name, version, data, time, host, in_session, agent, project, key in rows:
        with suppress(UnreadableEvent):
            batch.append(
                Record(
                    seq=seq,
                    time=from_ms(time),
                    event=decode(name, version, data, texts[seq]),
                    host=host,
                    session=in_session,
                    agent=agent,
                    project=project,
                    key=key or "",
                )
            )
    return batch


def records(
    db: sqlite3.Connection,
    *,
    after: int = 0,
    through: int = END,
    types: Collection[str] | None = None,
    session: str | None = None,
) -> Iterator[Record]:
    for batch in batches(db, after=after, through=through, types=types, session=session):
        yield from batch
