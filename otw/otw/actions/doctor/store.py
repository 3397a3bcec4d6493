"""Is the store sound, writable and private? And what does it say of hosts and judges?"""

import os
import sqlite3
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import attrs

from otw.actions.advice import advice
from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.status import has_room
from otw.actions.wording import counted
from otw.actions.workspace import tilde
from otw.files import BACKUPS, DAMAGED, connect
from otw.store import reading, recover
from otw.store.db import (
    FILE_NAME,
    StoreDamaged,
    StoreError,
    StoreMissing,
    StoreOutdated,
    database_file,
    fault_code,
    transaction,
)
from otw.store.log import Store
from otw.store.projections import activity, queue
from otw.store.queries import health
from otw_events.extending import Finding

LOCK_WAIT_SECONDS = 2
# Not the whole folder, which also holds the user's config and the JavaScript Off the Wall's files.
_HOLD_TEXT = (f"{FILE_NAME}*", "spool", "projections", "diagnostics", "faults", BACKUPS, DAMAGED)
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


@attrs.define
class Facts:
    """What could be read from the store."""

    fault: str = ""
    exists: bool = True
    current: bool = False
    events: int = 0
    pauses: set[str] = attrs.Factory(set)
    last_seen: dict[str, int] = attrs.Factory(dict)
    resting: dict[str, tuple[int, str, int]] = attrs.Factory(dict)
    calls: int = 0
    queued: int = 0
    damaged_indexes: set[str] = attrs.Factory(set)
    """The plugins whose own files are damaged, as `STAGE.NAME`."""


def read_facts(home: str) -> Facts:
    indexes = Path(home).glob("projections/*.db")
    facts = Facts(damaged_indexes={path.stem for path in indexes if not _opens_sound(path)})
    try:
        with Store.open(home, wait=LOCK_WAIT_SECONDS) as store:
            _read(store, facts)
            with transaction(store.db):
                pass
    except StoreMissing:
        facts.exists = False
    except (StoreError, sqlite3.Error, OSError) as error:
        facts.fault = fault_code(error) or "store-failed"
    writable = not facts.exists or os.access(database_file(home), os.W_OK)
    if not (facts.fault or (writable and has_room(home))):
        facts.fault = "store-unwritable"
    return facts


def _read(store: Store, facts: Facts) -> None:
    if recover.problems(store):
        raise StoreDamaged
    facts.current, facts.pauses = store.current, store.pauses()
    facts.events = reading.last_seq(store.db)
    if store.current:
        facts.last_seen = activity.last_seen(store.db)
        facts.resting = queue.resting(store.db)
        facts.calls = queue.spent(store.db, int(time.time() * 1000))[0]
        facts.queued = queue.count(store.db)


def check_store(home: str, facts: Facts) -> Iterator[Finding]:
    if facts.fault:
        meaning, fix = advice(facts.fault)
        say = warn if facts.fault in {"store-locked", StoreOutdated.code} else fail
        yield say(facts.fault, f"{tilde(home)}: {meaning}", fix)
    elif not facts.exists:
        yield ok("sound", f"There is no store yet. The first hook makes one in {tilde(home)}.")
    else:
        yield ok("sound", f"{tilde(home)} holds {counted(facts.events, 'event')}, and has room.")
    if needs_rebuild(facts):
        message = "A search index or another projection is damaged or out of date."
        yield warn("projections", message, "Run `otw doctor --fix`.")
    if paths := exposed(home):
        more = f" and {len(paths) - 1} more" if paths[1:] else ""
        message = f"Other users have access to {tilde(str(paths[0]))}{more}."
        yield fail("private", message, "Run `otw doctor --fix`.")


def needs_rebuild(facts: Facts) -> bool:
    if facts.fault or not facts.exists:
        return False
    return not facts.current or bool(facts.damaged_indexes)


def _opens_sound(path: Path) -> bool:
    try:
        with closing(connect(str(path), "ro")) as db:
            return health.is_sound(db)
    except sqlite3.Error as error:
        return fault_code(error) != "store-damaged"


def exposed(home: str) -> list[Path]:
    """What others may read or change. On Windows the profile's own access list guards it all."""
    folder = Path(home)
    if sys.platform == "win32" or not os.path.isdir(home):
        return []
    tops = [path for pattern in _HOLD_TEXT for path in folder.glob(pattern)]
    found = []
    for path in (folder, *tops, *(inner for top in tops for inner in top.rglob("*"))):
        with suppress(OSError):  # Hooks make and remove files all the while.
            if path.stat().st_mode & _OTHERS:
                found.append(path)
    return found
