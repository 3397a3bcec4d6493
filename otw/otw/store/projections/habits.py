"""Corrections as they stand after edits, the habits that they add up to, and their checks' state.

`otw.store.queries` reads these tables.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from otw.store.rows import GLOBAL, Row, to_ms

VERSION = 3
SCHEMA = """
CREATE TABLE corrections (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, habit TEXT, project TEXT, said INTEGER,
    kind TEXT, origin TEXT, lasting INTEGER, alone INTEGER, stated INTEGER, always INTEGER,
    held INTEGER, pinned INTEGER, firm INTEGER, replaces TEXT, superseded INTEGER,
    quote_seq INTEGER, check_seq INTEGER, checks_on TEXT, digest TEXT, source TEXT, turn TEXT,
    routine INTEGER, cues_seq INTEGER, paths_seq INTEGER, near_seq INTEGER, ask INTEGER,
    until INTEGER, everywhere INTEGER, voice TEXT, line INTEGER, loaded_by TEXT,
    due INTEGER, stamp INTEGER, basis TEXT
);
CREATE INDEX corrections_by_habit ON corrections (habit);
CREATE INDEX corrections_by_replaced ON corrections (replaces) WHERE replaces IS NOT NULL;
CREATE INDEX corrections_with_checks ON corrections (project, said) WHERE checks_on IS NOT NULL;
CREATE INDEX corrections_with_places ON corrections (project)
    WHERE paths_seq IS NOT NULL OR near_seq IS NOT NULL;
CREATE INDEX corrections_by_digest ON corrections (digest);
CREATE INDEX corrections_by_turn ON corrections (turn) WHERE turn != '';
CREATE TABLE habits (
    id TEXT PRIMARY KEY, project TEXT, since INTEGER, rank INTEGER, superseded INTEGER,
    until INTEGER
) WITHOUT ROWID;
CREATE INDEX habits_by_rank ON habits (project, rank, id, since, superseded, until);
CREATE TABLE habit_marks (
    habit TEXT PRIMARY KEY, overrides INTEGER DEFAULT 0, undecided INTEGER DEFAULT 0,
    check_off INTEGER DEFAULT 0, retired INTEGER DEFAULT 0, reviewed INTEGER DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE fixed_fields (habit TEXT, field TEXT, PRIMARY KEY (habit, field)) WITHOUT ROWID;
CREATE TABLE joined_habits (former TEXT PRIMARY KEY, habit TEXT) WITHOUT ROWID
"""

USABLE = "lasting AND NOT held AND origin = 'human'"
"""Of a correction: it may be recalled, once its time has come."""
DUE = "due <= :now"
"""Only an import that was dated ahead waits. What the user said holds, whatever the clock was."""

# `since` is when the habit can first be recalled, and NULL while it cannot. `rank` packs the
# brief's order into one number: always, pinned, the user's own before a file's, times said, and the
# second it was last said.
# A habit that is said again after its `until` has no end.
PINNED_RANK = 1 << 51
_SUM_UP = f"""
INSERT OR REPLACE INTO habits
SELECT habit, max(project), min(CASE WHEN {USABLE} THEN due END),
    (2 * max(always) + max(pinned)) * {PINNED_RANK} + (max(voice = 'user') << 50)
        + (min(count(*), 1000) << 40) + max(said) / 1000,
    max(superseded), CASE WHEN max(until) > max(said) OR count(*) = count(until) THEN max(until) END
FROM corrections WHERE lasting AND habit IN (SELECT value FROM json_each(?)) GROUP BY habit
"""


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    changed: set[str] = set()
    for name, run in groupby((row for row in rows if row.type in READS), lambda row: row.type):
        changed.update(READS[name](db, _after_joins(db, run)))
    if changed:
        ids = (json.dumps(sorted(changed)),)
        db.execute("DELETE FROM habits WHERE id IN (SELECT value FROM json_each(?))", ids)
        db.execute(_SUM_UP, ids)


def _after_joins(db: sqlite3.Connection, rows: Iterable[Row]) -> list[Row]:
    """A machine that had yet to hear of a join still names the habit that was."""
    if not db.execute("SELECT 1 FROM joined_habits LIMIT 1").fetchall():
        return list(rows)

    def retold(data: dict[str, Any]) -> dict[str, Any]:
        return data | {f: _present(db, data[f]) for f in ("habit", "replaces") if data.get(f)}

    return [row._replace(data=retold(row.data)) for row in rows]


def _present(db: sqlite3.Connection, habit: str) -> str:
    found = db.execute("SELECT habit FROM joined_habits WHERE former = ?", (habit,)).fetchall()
    return found[0][0] if found else habit


def _joined(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    changed: list[str] = []
    for row in rows:
        pair = former, habit = _present(db, row.data["habit"]), _present(db, row.data["into"])
        query = "SELECT count(DISTINCT habit) FROM corrections WHERE habit IN (?, ?)"
        if db.execute(query, pair).fetchone()[0] == len(pair):
            for table in ("corrections", "joined_habits", "habit_marks", "fixed_fields"):
                db.execute(f"UPDATE OR IGNORE {table} SET habit = ?2 WHERE habit = ?1", pair)
                db.execute(f"DELETE FROM {table} WHERE habit = ?", (former,))
            db.execute("UPDATE corrections SET replaces = ?2 WHERE replaces = ?1", pair)
            db.execute("INSERT OR REPLACE INTO joined_habits VALUES (?, ?)", pair)
            _update(db, {"replaces": None}, "habit = ? AND replaces = habit", habit)
            changed += pair
    return changed


def _recorded(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    records = []
    for row in rows:
        records.append(_correction(row, _open_to_a_repeat(db, row.data)))
        _fix(db, row.data["habit"], row.data.get("fixed", ()))
    db.executemany(f"INSERT OR IGNORE INTO corrections VALUES ({', '.join('?' * 35)})", records)
    # Saying it again is an objection, so the agent's overrides were not what the user wanted.
    db.executemany(
        "UPDATE habit_marks SET overrides = 0, check_off = check_off AND NOT retired, retired = 0"
        " WHERE habit = ?",
        [(row.data["habit"],) for row in rows if row.data["habit"] not in {"", row.data["id"]}],
    )
    return [row.data["habit"] for row in rows if row.data["habit"]]


_FIXABLE = {
    "check": "checks_on",
    **{field: field for field in ("always", "ask", "kind", "until", "cues", "paths", "near")},
}
"""The fields that a reading may fill, each with the name that it has in an event's data."""


def fixed_fields(db: sqlite3.Connection, habit: str) -> set[str]:
    """Those of a habit's fields that were given by hand."""
    found = db.execute("SELECT field FROM fixed_fields WHERE habit = ?", (habit,))
    return {field for (field,) in found}


def _fix(db: sqlite3.Connection, habit: str, fields: Iterable[str]) -> None:
    for field in fields:
        db.execute("INSERT OR IGNORE INTO fixed_fields VALUES (?, ?)", (habit, field))


def _less_fixed(db: sqlite3.Connection, data: dict[str, Any]) -> dict[str, Any]:
    taken = {_FIXABLE.get(field) for field in fixed_fields(db, data["habit"])}
    taken |= {"endless"} if "until" in taken else set()
    left = {name: value for name, value in data.items() if name not in taken}
    return left | {"has": [name for name in data.get("has", ()) if name not in taken]}


def _open_to_a_repeat(db: sqlite3.Connection, data: dict[str, Any]) -> dict[str, Any]:
    """What a judge read in a repeat gives way to what the user set. An import is as it was."""
    is_read = data["habit"] not in {"", data["id"]} and data.get("source") != "import"
    return _less_fixed(db, data) if is_read else data


def _moment(time: str | None) -> int | None:
    return to_ms(datetime.fromisoformat(time)) if time else None


def _correction(row: Row, data: dict[str, Any]) -> tuple[object, ...]:
    get, has = data.get, data.get("has", ())
    said = _moment(data["said"])
    return (
        row.seq,
        data["id"],
        data["habit"] or data["id"],
        row.project,
        said,
        get("kind", "other"),
        get("origin", "human"),
        int(bool(data["habit"])),
        get("alone", 1),
        get("stated", 0),
        get("always", 0),
        get("held", 0),
        get("pinned", 0),
        get("firm", 0),
        get("replaces"),
        get("superseded", 0),
        row.seq,
        row.seq,
        get("checks_on"),
        get("digest", ""),
        get("source", "judge"),
        get("turn", ""),
        get("routine", 0),
        row.seq,
        row.seq if "paths" in has else None,
        row.seq if "near" in has else None,
        get("ask", 0),
        _moment(get("until")),
        get("everywhere", 0),
        get("voice", "user"),
        get("line", 0),
        " ".join(get("loaded_by", ())),
        said if get("source") == "import" and said and said > row.time else 0,
        row.stamp,
        get("basis", "guess" if get("judge") == "local" else ""),
    )


def _edited(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    for row in rows:
        habit, data = row.data["habit"], row.data
        if data.get("judge"):
            data = _less_fixed(db, data)
        else:
            given = {*data, *data.get("has", ()), *["until"] * data.get("endless", 0)}
            _fix(db, habit, [field for field, name in _FIXABLE.items() if name in given])
        for_all = _for_all(row, data)
        for_newest: dict[str, object] = {}
        if data.get("reworded"):
            for_newest |= {"quote_seq": row.seq, "alone": 1, "digest": data.get("digest", "")}
        if "checks_on" in data:
            for_all["checks_on"] = None
            if data["checks_on"] != "nothing":
                for_newest |= {"check_seq": row.seq, "checks_on": data["checks_on"]}
        _update(db, for_all, "habit = ?", habit)
        _update(db, for_newest, f"seq = ({_NEWEST})", habit)
        if "check_off" in data:
            _mark(db, habit, f"check_off = {int(data['check_off'])}, retired = 0, overrides = 0")
        if data.get("reviewed"):
            _mark(db, habit, f"reviewed = {row.time}")
    return [row.data["habit"] for row in rows]


def _for_all(row: Row, data: dict[str, Any]) -> dict[str, object]:
    """What an edit sets on each of a habit's records."""
    plain = ("lasting", "always", "held", "pinned", "firm", "ask", "kind", "superseded", "line")
    values: dict[str, object] = {name: data[name] for name in plain if name in data}
    values |= {f"{name}_seq": row.seq for name in data.get("has", ())}
    if "until" in data or data.get("endless"):
        values["until"] = _moment(data.get("until"))
    if "loaded_by" in data:
        values["loaded_by"] = " ".join(data["loaded_by"])
    return values if data.get("judge") else values | {"project": row.project}


_NEWEST = """
SELECT seq FROM corrections WHERE habit = ? ORDER BY held, said DESC, stamp DESC, id DESC LIMIT 1
"""


def _withdrawn(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    return [habit for row in rows for id_ in row.data["ids"] for habit in _remove(db, id_)]


def _erased(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    changed = []
    for id_ in (id_ for row in rows for id_ in row.data.get("corrections", ())):
        # Forgetting a habit must not bring back the one that it overturned.
        query = (
            f"SELECT replaces FROM corrections c WHERE id = ? AND replaces NOTNULL AND {USABLE}"
            # One with paths was only an exception to a habit that has none.
            " AND (paths_seq ISNULL OR EXISTS"
            " (SELECT 1 FROM corrections WHERE habit = c.replaces AND paths_seq NOTNULL))"
        )
        for (replaced,) in db.execute(query, (id_,)).fetchall():
            _update(db, {"superseded": 1}, f"habit = ? AND project != '{GLOBAL}'", replaced)
            changed.append(replaced)
        changed += _remove(db, id_)
    return changed


def _remove(db: sqlite3.Connection, id_: str) -> list[str]:
    found = db.execute(
        "SELECT habit, seq, quote_seq, digest, check_seq, checks_on FROM corrections WHERE id = ?",
        (id_,),
    ).fetchall()
    if not found:
        return []
    habit, seq, quote_seq, digest, check_seq, checks_on = found[0]
    db.execute("DELETE FROM corrections WHERE id = ?", (id_,))
    # The user's edits are the habit's, though its newest record carried them.
    edits: dict[str, object] = {}
    if quote_seq != seq:
        edits |= {"quote_seq": quote_seq, "alone": 1, "digest": digest}
    if check_seq != seq and checks_on:
        edits |= {"check_seq": check_seq, "checks_on": checks_on}
    _update(db, edits, f"seq = ({_NEWEST})", habit)
    for table in ("habit_marks", "fixed_fields", "joined_habits"):
        db.execute(
            f"DELETE FROM {table} WHERE habit = ?1"
            " AND NOT EXISTS (SELECT 1 FROM corrections WHERE habit = ?1)",
            (habit,),
        )
    return [habit]


def _sent_back(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    for row in rows:
        if habit := row.data.get("habit"):
            # Still undecided from the time before means that the agent obeyed, which ends a run.
            _mark(db, habit, "overrides = overrides * (NOT undecided), undecided = 1")
    return ()


def _overridden(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    for row in rows:
        off = ", check_off = 1, retired = 1" if row.data.get("retired") else ""
        added = int(not row.data.get("again"))
        _mark(db, row.data["habit"], f"overrides = overrides + {added}, undecided = 0{off}")
    return ()


def _override_failed(db: sqlite3.Connection, rows: Sequence[Row]) -> Iterable[str]:
    for row in rows:
        _mark(db, row.data["habit"], "overrides = max(0, overrides - 1)")
    return ()


def _mark(db: sqlite3.Connection, habit: str, assignments: str) -> None:
    db.execute("INSERT OR IGNORE INTO habit_marks (habit) VALUES (?)", (habit,))
    db.execute(f"UPDATE habit_marks SET {assignments} WHERE habit = ?", (habit,))


def _update(db: sqlite3.Connection, values: dict[str, object], which: str, habit: str) -> None:
    if values:
        assignments = ", ".join(f"{column} = ?" for column in values)
        db.execute(f"UPDATE corrections SET {assignments} WHERE {which}", (*values.values(), habit))


READS = {
    "correction.recorded": _recorded,
    "correction.withdrawn": _withdrawn,
    "habit.edited": _edited,
    "habits.joined": _joined,
    "text.erased": _erased,
    "call.sent_back": _sent_back,
    "check.overridden": _overridden,
    "override.failed": _override_failed,
}
