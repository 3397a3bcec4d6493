"""The stored texts, each with what erasure must know of its event."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

BATCH = 2000

# The hosts' events are most of the log, and their data names no turn, record or habit.
_FROM_DATA = """CASE WHEN type NOT IN ('prompt.submitted', 'tool.requested', 'turn.ended')
    AND json_valid(data) THEN json_extract(data, '$.{}') END"""
_TEXTS = f"""
SELECT * FROM (
    SELECT seq, field, body, coalesce(type, ''), project,
        iif(type = 'prompt.submitted', key, {_FROM_DATA.format("turn")}) AS turn,
        {_FROM_DATA.format("id")} AS id, {_FROM_DATA.format("habit")} AS habit,
        {_FROM_DATA.format("digest")}
    FROM texts LEFT JOIN events USING (seq)
) WHERE (seq, field) > (:seq, :field) AND ({{}}) ORDER BY seq, field LIMIT {BATCH}
"""
_OF_RECORDS = "id NOTNULL OR habit NOTNULL OR turn IN (SELECT value FROM json_each(:turns))"


class Text(NamedTuple):
    seq: int
    field: str
    body: str
    type: str
    project: str
    turn: str | None
    """The turn whose reply this is, or that it was made from."""
    id: str | None
    habit: str | None
    digest: str | None


class Record(NamedTuple):
    """A correction that stands."""

    seq: int
    id: str
    habit: str
    lasting: bool
    fields: dict[str, int]
    """By field, the event whose text is in force."""


def every(db: sqlite3.Connection) -> Iterator[Text]:
    return _batched(db, "1", ())


def of_records_and_turns(db: sqlite3.Connection, turns: Collection[str]) -> list[Text]:
    """Those of every record and edit, whether it stands or not, and of these turns."""
    return list(_batched(db, _OF_RECORDS, turns))


def records(db: sqlite3.Connection) -> Iterator[Record]:
    names = ("quote", "check", "cues", "paths", "near")
    columns = ", ".join(f"{name}_seq" for name in names)
    rows = db.execute(f"SELECT seq, id, habit, lasting, {columns} FROM corrections").fetchall()
    for seq, id_, habit, lasting, *seqs in rows:
        fields = dict(zip(names, seqs, strict=True)) | {"file": seq}
        yield Record(seq, id_, habit, bool(lasting), fields)


def keys_before(db: sqlite3.Connection, seq: int) -> list[tuple[int, str]]:
    return db.execute("SELECT seq, field FROM texts WHERE seq < ?", (seq,)).fetchall()


def count_before(db: sqlite3.Connection, seq: int) -> int:
    return int(db.execute("SELECT count(*) FROM texts WHERE seq < ?", (seq,)).fetchone()[0])


def _batched(db: sqlite3.Connection, which: str, turns: Collection[str]) -> Iterator[Text]:
    """An open cursor would keep the WAL from being emptied."""
    given = {"seq": 0, "field": "", "turns": json.dumps(list(turns))}
    while rows := db.execute(_TEXTS.format(which), given).fetchall():
        yield from map(Text._make, rows)
        given["seq"], given["field"] = rows[-1][:2]
