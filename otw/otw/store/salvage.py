"""Fill a new store with whatever a damaged one still holds."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import attrs

from otw.learning.recording import new_id, quote_digest
from otw.store import migrate, pages
from otw.store.db import (
    database_file,
    initialize,
    transaction,
)
from otw.store.files import connect, make_folder, private
from otw.store.log import Store
from otw.store.replay import rebuild
from otw.store.rows import entry, from_ms
from otw_events.decode import UnreadableEvent, decode
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn

SECRET_BYTES = 32

_INSERT_EVENT = f"INSERT OR IGNORE INTO events VALUES ({', '.join('?' * 10)})"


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
    """Nothing could be read, so the backup from the last upgrade was used."""


def salvage(home: str, draft: str, aside: str) -> Recovered:
    """Only reads `home`. The new store is made in the folder `draft`."""
    shutil.rmtree(draft, ignore_errors=True)
    make_folder(draft)
    open(database_file(draft), "xb", opener=private).close()
    with closing(connect(database_file(draft), "rw")) as db:
        initialize(db)
        backup = None if _copy(Path(database_file(home)), db) else migrate.last_backup(home)
        from_backup = backup is not None and _copy(backup, db)
        events, last = db.execute("SELECT count(*), coalesce(max(seq), 0) FROM events").fetchone()
        _drop_unreadable_texts(db)
        store = Store(draft, db)
        rebuild(store)
        strays, wordless = _quarantine_strays(store), _withdraw_wordless(store)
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


def _copy(source: Path, db: sqlite3.Connection) -> bool:
    """Each table of the log has a shape of its own. Says whether there was any event or text."""
    with transaction(db):
        for seq, columns in pages.rows(source):
            match columns:
                case [None, str(name), int(version), int(time), _, _, _, _, _, str(data)]:
                    with suppress(UnreadableEvent, OverflowError):
                        from_ms(time)
                        decode(name, version, data, {})
                        db.execute(_INSERT_EVENT, (seq, *columns[1:]))
                case [int(), str(), str()]:
                    db.execute("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", columns)
                case [str(), bytes(secret)] if len(secret) == SECRET_BYTES:
                    # The old key keeps hashes comparable. The new id voids verdicts in flight.
                    db.execute("UPDATE identity SET secret = ?", (secret,))
    return bool(db.execute("SELECT 1 FROM events UNION ALL SELECT 1 FROM texts LIMIT 1").fetchall())


def _drop_unreadable_texts(db: sqlite3.Connection) -> None:
    unreadable = []
    query = "SELECT seq, type, version, data, field, body FROM texts JOIN events USING (seq)"
    for seq, name, version, data, field, body in db.execute(query):
        try:
            decode(name, version, data, {field: body})
        except UnreadableEvent:
            unreadable.append((seq, field))
    db.executemany("DELETE FROM texts WHERE seq = ? AND field = ?", unreadable)


def _withdraw_wordless(store: Store) -> int:
    wordless = store.db.execute(
        "SELECT id FROM corrections"
        " WHERE NOT EXISTS (SELECT 1 FROM texts WHERE seq = quote_seq AND field = 'quote')"
    ).fetchall()
    if wordless:
        store.append(entry(CorrectionWithdrawn(ids=tuple(id_ for (id_,) in wordless))))
    return len(wordless)


def _quarantine_strays(store: Store) -> int:
    """Of texts whose event is lost, keep the quotes, which `export` then shows with their `cwd`."""
    lost = "seq NOT IN (SELECT seq FROM events)"
    quoted = store.db.execute(f"SELECT seq FROM texts WHERE field = 'quote' AND {lost}").fetchall()
    strays = [store.texts(seq) for (seq,) in quoted]
    with store.writing():
        store.db.execute(f"DELETE FROM texts WHERE {lost}")
        for texts in strays:
            id_, quote = new_id(store), texts["quote"]
            record = CorrectionRecorded(id=id_, habit=id_, said=datetime.now(UTC), source="import")
            kept = {field: texts.get(field, "") for field in ("quote", "request", "cwd")}
            store.append(entry(record.replace(**kept, digest=quote_digest(store, quote))))
    return len(strays)
