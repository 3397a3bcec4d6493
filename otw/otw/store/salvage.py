"""Fill a new store with the rows that SQLite can still read of a damaged one, and its backup."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import attrs

from otw.files import connect, make_folder, private
from otw.store import backups, reading, stamps
from otw.store.db import FILE_NAME, database_file, initialize, transaction
from otw.store.hashing import digest
from otw.store.log import Store, quote_digest
from otw.store.queries import sharing
from otw.store.replay import rebuild
from otw.store.rows import entry, from_ms
from otw_events.decode import UnreadableEvent, decode
from otw_events.habits import CorrectionRecorded

SECRET_BYTES = 32
STEPS_PER_STRIDE = 256
"""After so many tries at rows that cannot be read, the search doubles its stride."""

_TABLES = ("events", "texts", "stamps", "clocks")

# A record without its words would be an empty habit. Withdrawing it would travel to other machines.
_WORDLESS = """
SELECT quote_seq FROM corrections
WHERE NOT EXISTS (SELECT 1 FROM texts WHERE seq = quote_seq AND field = 'quote')
"""


@attrs.frozen(kw_only=True)
class Recovered:
    set_aside: str
    """The folder that now holds the damaged files, as they were."""
    events: int
    corrections: int
    """The records that the new store holds, `quarantined` included."""
    quarantined: int
    """Quotes whose event, and so whose project, was lost."""
    lost_events: int
    """At least this many: those after the last one found leave no gap to count."""
    lost_corrections: int
    """Records that are known of, but whose words are gone."""
    from_backup: bool
    """There was a backup to add to what could be read."""


def salvage(home: str, draft: str, aside: str) -> Recovered:
    """Only reads `home`. The new store is made in the folder `draft`."""
    shutil.rmtree(draft, ignore_errors=True)
    make_folder(draft)
    # SQLite may write to a database that it opens, so it gets a copy.
    damaged = Path(draft, "damaged")
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(Path(home, FILE_NAME + suffix), f"{damaged}{suffix}")
    open(database_file(draft), "xb", opener=private).close()
    with closing(connect(database_file(draft), "rw")) as db:
        initialize(db)
        secret = _secret(damaged)
        spare = _secret(backups.path(home))
        # The backup goes first, since damage can change a row and leave it readable.
        from_backup = spare is not None and secret in {None, spare}
        with transaction(db):
            if from_backup:
                _copy(backups.path(home), db)
            _copy(damaged, db)
            # The old key keeps hashes comparable. The new id voids verdicts in flight.
            db.execute("UPDATE identity SET secret = coalesce(?, ?, secret)", (secret, spare))
            _drop_unreadable_texts(db)
            _restamp(db)
            _copy_names(backups.path(home) if from_backup else damaged, damaged, db=db)
        events, last = db.execute("SELECT count(*), coalesce(max(seq), 0) FROM events").fetchone()
        store = Store(draft, db)
        rebuild(store)
        wordless, strays = _drop_wordless(store), _quarantine_strays(store)
        (corrections,) = db.execute("SELECT count(*) FROM corrections").fetchone()
        db.execute("PRAGMA journal_mode = WAL")
    return Recovered(
        set_aside=aside,
        events=events,
        corrections=corrections,
        quarantined=strays,
        lost_events=last - events,
        lost_corrections=wordless,
        from_backup=from_backup,
    )


def _secret(source: Path) -> bytes | None:
    for row in _rows(source, "identity"):
        if isinstance(row[-1], bytes) and len(row[-1]) == SECRET_BYTES:
            return row[-1]
    return None


def _copy(source: Path, db: sqlite3.Connection) -> None:
    for table in _TABLES:
        for row in _rows(source, table):
            with suppress(sqlite3.Error):
                if _is_whole(table, row):
                    marks = ", ".join("?" * len(row))
                    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)


def _copy_names(*sources: Path, db: sqlite3.Connection) -> None:
    rows = (row for source in sources for row in _rows(source, "sync_names"))
    whole = (row for row in rows if [*map(type, row)] == [str, int, str])
    sharing.save_names(db, dict.fromkeys(whole))


def _is_whole(table: str, row: tuple[Any, ...]) -> bool:
    match table, row:
        case "events", (int(), str(name), int(version), int(time), *where, _, str(data)):
            with suppress(UnreadableEvent, OverflowError):
                from_ms(time)
                decode(name, version, data, {})
                return all(isinstance(part, str) for part in where)
        case ("texts", (int(), str(), str())) | ("stamps" | "clocks", (int(), str(), int())):
            return True
    return False


def _rows(source: Path, table: str) -> Iterator[tuple[Any, ...]]:
    """Where a scan breaks off, look for the next row that can be reached from the table's root."""
    with suppress(sqlite3.Error, UnicodeError), closing(connect(str(source), "rw")) as db:
        db.execute("PRAGMA writable_schema = ON")  # Or a file that was cut short is refused whole.
        db.execute(f"SELECT * FROM {table} LIMIT 0")
        start, misses = 0, 0
        while start < reading.END:
            try:
                query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
                if not (found := db.execute(query, (start,)).fetchone()):
                    return
                yield found[1:]
                start, misses = max(start, found[0]) + 1, 0
            except (sqlite3.DatabaseError, UnicodeError, MemoryError):
                misses += 1
                start += 2 ** (misses // STEPS_PER_STRIDE)


def _drop_unreadable_texts(db: sqlite3.Connection) -> None:
    unreadable = []
    query = "SELECT seq, type, version, data, field, body FROM texts JOIN events USING (seq)"
    for seq, name, version, data, field, body in db.execute(query):
        try:
            decode(name, version, data, {field: body})
        except UnreadableEvent:
            unreadable.append((seq, field))
    db.executemany("DELETE FROM texts WHERE seq = ? AND field = ?", unreadable)


def _restamp(db: sqlite3.Connection) -> None:
    """An event whose stamp was lost goes right after the one before it."""
    db.execute("DELETE FROM stamps WHERE seq NOT IN (SELECT seq FROM events)")
    events = db.execute(
        "SELECT seq, stamp FROM events LEFT JOIN stamps USING (seq)"
        f" WHERE type IN {tuple(stamps.TYPES)} ORDER BY seq"
    )
    highest = 0
    for seq, stamp in events.fetchall():
        highest = max(highest + (stamp is None), stamp or 0)
        if stamp is None:
            stamps.put(db, seq, highest)


def _drop_wordless(store: Store) -> int:
    """Leave out the events whose quote is lost, so that sync can bring them again."""
    lost = 0
    while wordless := store.db.execute(_WORDLESS).fetchall():
        with transaction(store.db):
            (trigger,) = store.db.execute(
                "SELECT sql FROM sqlite_master WHERE name = 'events_refuse_delete'"
            ).fetchone()
            store.db.execute("DROP TRIGGER events_refuse_delete")
            for table in ("events", "texts", "stamps"):
                store.db.executemany(f"DELETE FROM {table} WHERE seq = ?", wordless)
            store.db.execute(trigger)
        rebuild(store)
        lost += len(wordless)
    return lost


def _quarantine_strays(store: Store) -> int:
    """Of texts whose event is lost, keep the quotes, which `export` then shows with their `cwd`."""
    lost = "seq NOT IN (SELECT seq FROM events)"
    quoted = store.db.execute(f"SELECT seq FROM texts WHERE field = 'quote' AND {lost}").fetchall()
    strays = {seq: store.texts(seq) for (seq,) in quoted}
    with store.writing():
        store.db.execute(f"DELETE FROM texts WHERE {lost}")
        for seq, texts in strays.items():
            id_ = "c" + digest(store.id, seq)[:8]
            record = CorrectionRecorded(id=id_, habit=id_, said=datetime.now(UTC), source="import")
            kept = {field: texts.get(field, "") for field in ("quote", "request", "cwd")}
            store.append(entry(record.replace(**kept, digest=quote_digest(store, kept["quote"]))))
    return len(strays)
