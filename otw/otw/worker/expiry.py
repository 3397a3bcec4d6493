"""Delete text that belongs to no correction, once it has had its `keepDays`."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from otw.plugin_host.registry import Plugins
from otw.store import erase, indexes
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.projections import activity
from otw.store.rows import DAY_MS, entry, to_ms
from otw_events.admin import TextExpired

BATCH = 5000
"""Events a transaction, so that no hook waits long."""
PATIENCE_SECONDS = 2.0

_EXPIRING = """
seq > :after AND seq <= :through AND NOT EXISTS (SELECT 1 FROM corrections WHERE seq = texts.seq)
AND (SELECT type FROM events WHERE seq = texts.seq) != 'habit.edited'
"""


def expire(store: Store, plugins: Plugins) -> None:
    now = to_ms(datetime.now(UTC))
    cutoff = activity.expiry_cutoff(now, plugins.config.keep_days)
    patience = 0.0
    while (after := activity.expired_through(store.db)) < (end := _end(store, after, cutoff, now)):
        span = {"after": after, "through": end}
        with lock(store.home, indexes.LOCK):
            types = store.db.execute(
                "SELECT DISTINCT type FROM events"
                f" WHERE seq IN (SELECT seq FROM texts WHERE {_EXPIRING})",
                span,
            ).fetchall()
            indexes.discard(store.home, [name for (name,) in types])
            with store.writing():
                store.db.execute(f"DELETE FROM texts WHERE {_EXPIRING}", span)
                store.append(entry(TextExpired(through=end)))
        patience = PATIENCE_SECONDS
    # Always, since a reader may have been in the way last time.
    erase.empty_wal(store.db, patience)
    _expire_files(store.home, cutoff)


def _expire_files(home: str, cutoff: int) -> None:
    """Backups and damaged stores hold text, and so do the logs of a run with `OTW_DEBUG`."""
    for path in (path for folder in erase.COPIES for path in Path(home, folder).glob("*")):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime * 1000 < cutoff:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _end(store: Store, after: int, cutoff: int, now: int) -> int:
    """The last `seq` of the next batch. A turn gets a day to be judged, whatever `keepDays` is."""
    (needed,) = store.db.execute(
        "SELECT min(since) FROM queue WHERE time > ?", (now - DAY_MS,)
    ).fetchone()
    events = store.db.execute(
        "SELECT seq, time, type FROM events WHERE seq > ? ORDER BY seq LIMIT ?", (after, BATCH)
    ).fetchall()
    end = after
    for seq, time, name in events:
        # One event from a clock that was set ahead must not keep all later text for years.
        if name == TextExpired.type or time > now + DAY_MS:
            continue
        if time >= cutoff or (needed is not None and seq >= needed and time > now - DAY_MS):
            break
        end = seq
    return end
