"""Corrections and habits in full, for the commands that show and export them."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import attrs

from otw.store.projections import places
from otw.store.queries.guards import read_check, read_near
from otw.store.queries.live import FINAL_SUCCESSORS, STANDS_SOMEWHERE, Reach
from otw.store.rows import GLOBAL, from_ms
from otw_events.checks import Check, Near
from otw_events.encode import plain

PAGE = 1000

_SELECT = """
SELECT c.seq, c.id, habit, c.project, said, kind, origin, lasting, alone, stated, always, held,
    pinned, firm, replaces, superseded, source, turn, host, session,
    (SELECT body FROM texts WHERE seq = quote_seq AND field = 'quote'),
    (SELECT body FROM texts WHERE seq = check_seq AND field = 'check' AND checks_on NOTNULL),
    (SELECT json_group_object(field, body) FROM texts
        WHERE seq = c.seq AND field IN ('request', 'about', 'cwd', 'file')),
    coalesce((SELECT check_off FROM habit_marks WHERE habit = c.habit), 0),
    c.project != events.project, routine, ask, everywhere, until, voice, line, loaded_by,
    (SELECT body FROM texts WHERE seq = cues_seq AND field = 'cues'),
    (SELECT body FROM texts WHERE seq = paths_seq AND field = 'paths'),
    (SELECT body FROM texts WHERE seq = near_seq AND field = 'near'), digest
FROM corrections c JOIN events USING (seq)
"""


@attrs.frozen(kw_only=True)
class Correction:
    """A record as it stands after edits."""

    seq: int
    id: str
    habit: str
    project: str
    time: datetime
    kind: str
    origin: str
    lasting: bool
    alone: bool
    stated: bool
    always: bool
    held: bool
    pinned: bool
    firm: bool
    replaces: str | None
    superseded: bool
    source: str
    turn: str
    host: str
    session: str
    quote: str
    digest: str
    check: Check | None
    check_off: bool
    request: str
    about: str
    cwd: str
    moved: bool
    """It no longer applies in the project of `cwd`, where it was said."""
    cues: tuple[str, ...]
    routine: bool
    paths: tuple[str, ...]
    near: Near | None
    ask: bool
    until: datetime | None
    everywhere: bool
    voice: str
    file: str
    line: int
    loaded_by: tuple[str, ...]
    count: int = 1
    """How many records it stands for, when it sums up a habit."""

    @property
    def quarantined(self) -> bool:
        return not self.project or self.origin != "human"


def _correction(row: Sequence[Any]) -> Correction:
    seq, id_, habit, project, said, kind, origin, lasting, alone, stated, always, held = row[:12]
    pinned, firm, replaces, superseded, source, turn, host, session, quote, check = row[12:22]
    own_texts, check_off, moved, routine, ask, everywhere, until, voice, line = row[22:31]
    loaded_by, cues, paths, near, digest = row[31:]
    texts = json.loads(own_texts)
    return Correction(
        seq=seq,
        id=id_,
        habit=habit,
        project=project,
        time=from_ms(said),
        kind=kind,
        origin=origin,
        lasting=bool(lasting),
        alone=bool(alone),
        stated=bool(stated),
        always=bool(always),
        held=bool(held),
        pinned=bool(pinned),
        firm=bool(firm),
        replaces=replaces,
        superseded=bool(superseded),
        source=source,
        turn=turn,
        host=host,
        session=session,
        quote=quote or "",
        digest=digest,
        check=read_check(check) if check else None,
        check_off=bool(check_off),
        request=texts.get("request", ""),
        about=texts.get("about", ""),
        cwd=texts.get("cwd", ""),
        moved=bool(moved),
        cues=tuple(json.loads(cues)) if cues else (),
        routine=bool(routine),
        paths=tuple(json.loads(paths)) if paths else (),
        near=read_near(near) if near else None,
        ask=bool(ask),
        until=from_ms(until) if until else None,
        everywhere=bool(everywhere),
        voice=voice,
        file=texts.get("file", ""),
        line=line,
        loaded_by=tuple(loaded_by.split()),
    )


def every_record(db: sqlite3.Connection) -> Iterator[Correction]:
    after = 0
    query = f"{_SELECT} WHERE c.seq > ? ORDER BY c.seq LIMIT {PAGE}"
    while rows := db.execute(query, (after,)).fetchall():
        yield from map(_correction, rows)
        after = rows[-1][0]


def records_of(db: sqlite3.Connection, habit: str) -> list[Correction]:
    """A habit's records, oldest first."""
    rows = db.execute(f"{_SELECT} WHERE habit = ? ORDER BY said, c.stamp, c.id", (habit,))
    return [_correction(row) for row in rows]


def records_of_each(db: sqlite3.Connection, habits: Sequence[str]) -> Iterator[list[Correction]]:
    """As `records_of`, for many habits in their order. Those that have none are left out."""
    query = (
        f"{_SELECT} WHERE habit IN (SELECT value FROM json_each(?)) ORDER BY said, c.stamp, c.id"
    )
    for start in range(0, len(habits), PAGE):
        said: dict[str, list[Correction]] = {habit: [] for habit in habits[start : start + PAGE]}
        for record in map(_correction, db.execute(query, (json.dumps(list(said)),)).fetchall()):
            said[record.habit].append(record)
        yield from filter(None, said.values())


def searchable(db: sqlite3.Connection, habits: Sequence[str]) -> dict[str, tuple[str, str]]:
    """By habit, its quotes, and all else that it can be found by. Quicker than its records."""
    found = db.execute(
        "SELECT habit, group_concat(quote.body, char(10)), group_concat(id || ' ' || kind || ' '"
        " || coalesce(request.body, '') || ' ' || coalesce(cues.body, ''), ' ') FROM corrections c"
        " JOIN texts quote ON quote.seq = quote_seq AND quote.field = 'quote'"
        " LEFT JOIN texts request ON request.seq = c.seq AND request.field = 'request'"
        " LEFT JOIN texts cues ON cues.seq = cues_seq AND cues.field = 'cues'"
        " WHERE habit IN (SELECT value FROM json_each(?)) GROUP BY habit",
        (json.dumps(habits),),
    )
    return {habit: (quotes, rest) for habit, quotes, rest in found}


@attrs.frozen
class Snapshot:
    """A habit's rows at one moment. They say where its texts are, and hold none."""

    habit: str
    rows: str
    check_off: bool


def snapshot(db: sqlite3.Connection, habit: str) -> Snapshot:
    rows = db.execute("SELECT * FROM corrections WHERE habit = ?", (habit,)).fetchall()
    off = db.execute("SELECT 1 FROM habit_marks WHERE habit = ? AND check_off", (habit,)).fetchall()
    return Snapshot(habit, json.dumps(rows), bool(off))


def as_at(db: sqlite3.Connection, taken: Snapshot) -> list[Correction]:
    """As `records_of` was then, less any text that has been erased since."""
    names = db.execute("SELECT cid, name FROM pragma_table_info('corrections')")
    columns = ", ".join(f"json_extract(value, '$[{n}]') AS {name}" for n, name in names)
    rows = db.execute(
        f"WITH corrections AS (SELECT {columns} FROM json_each(?))"
        f" {_SELECT} ORDER BY said, c.stamp, c.id",
        (taken.rows,),
    )
    return [attrs.evolve(_correction(row), check_off=taken.check_off) for row in rows]


def successor(db: sqlite3.Connection, habit: str, now: int) -> str | None:
    """A habit that overturns this one wherever it applied."""
    query = f"SELECT ({FINAL_SUCCESSORS}) FROM habits h WHERE id = :id"
    return next((id_ for (id_,) in db.execute(query, {"id": habit, "now": now}).fetchall()), None)


def habit_of(db: sqlite3.Connection, id_: str) -> str | None:
    """The habit that an id names, be it the habit's own or a repeat's."""
    found = db.execute("SELECT habit FROM corrections WHERE id = ?1 OR habit = ?1", (id_,))
    return next((habit for (habit,) in found.fetchall()), None)


def summary(records: Sequence[Correction], now: datetime) -> Correction:
    """A habit as one correction: its first id, and its newest quote that stands alone."""
    if len(records) == 1 and records[0].id == records[0].habit:
        return records[0]
    due = (r for r in records if r.time <= now or r.source != "import")
    usable = [r for r in due if not (r.held or r.quarantined)] or records
    shown = max(reversed(usable), key=lambda record: record.alone)
    checked = [record for record in usable if record.check]
    until = max((record.until for record in usable if record.until), default=None)
    outlived = until and until <= usable[-1].time and not usable[-1].until
    return attrs.evolve(
        shown,
        id=shown.habit,
        time=usable[-1].time,
        count=len(usable),
        cues=tuple(dict.fromkeys(cue for record in usable for cue in record.cues)),
        check=checked[-1].check if checked else None,
        always=any(record.always for record in usable),
        pinned=any(record.pinned for record in usable),
        firm=any(record.firm for record in usable),
        routine=all(record.routine for record in usable),
        paths=next((record.paths for record in reversed(usable) if record.paths), ()),
        near=next((record.near for record in reversed(usable) if record.near), None),
        ask=any(record.ask for record in usable),
        until=None if outlived else until,
        everywhere=any(record.everywhere for record in usable),
        replaces=next((record.replaces for record in usable if record.replaces), None),
    )


def habit_ids(db: sqlite3.Connection, reach: Reach) -> list[str]:
    """The habits in reach that nothing has replaced, held ones too, in the brief's order."""
    found = db.execute(
        f"SELECT id FROM habits h WHERE project {reach.here} AND NOT {reach.replaced}"
        " AND EXISTS (SELECT 1 FROM corrections WHERE habit = h.id AND origin = 'human')"
        " ORDER BY rank DESC, id DESC",
        reach.parameters,
    )
    return [habit for (habit,) in found]


def all_habit_ids(db: sqlite3.Connection, now: int) -> list[str]:
    """Every habit that is not replaced in its own project, quarantined ones too."""
    found = db.execute(
        f"SELECT id FROM habits h WHERE {STANDS_SOMEWHERE}"
        " ORDER BY coalesce((SELECT project FROM project_keys WHERE key = h.project), project),"
        " rank DESC, id DESC",
        {"now": now},
    )
    return [habit for (habit,) in found]


def as_json(db: sqlite3.Connection, correction: Correction) -> dict[str, Any]:
    """The format of `export` and `list --json`."""
    c = correction
    return {
        "id": c.id,
        "quote": c.quote,
        "request": c.request,
        "cwd": c.cwd or None,
        "time": iso(c.time),
        "kind": c.kind,
        "lasting": c.lasting,
        "always": c.always,
        "held": c.held,
        "cues": list(c.cues),
        "repeats": c.habit if c.habit != c.id else None,
        "replaces": c.replaces,
        "check": plain(c.check),
        "project": places.KEY_SEPARATOR.join(places.keys_of(db, c.project)) or None,
        "global": c.project == GLOBAL,
        "pinned": c.pinned,
        "firm": c.firm,
        "origin": c.origin,
        "stated": c.stated,
        "about": c.about,
        "checkOff": c.check_off,
        "superseded": c.superseded,
        "routine": c.routine,
        "paths": list(c.paths),
        "near": plain(c.near),
        "ask": c.ask,
        "until": c.until and iso(c.until),
        "voice": c.voice,
        "file": c.file or None,
        "line": c.line or None,
    }


def habit_json(db: sqlite3.Connection, habit: Correction) -> dict[str, Any]:
    return as_json(db, habit) | {"count": habit.count}


def iso(time: datetime) -> str:
    spec = "milliseconds" if time.microsecond else "seconds"
    return time.isoformat(timespec=spec).replace("+00:00", "Z")
