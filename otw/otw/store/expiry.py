"""Delete text that belongs to no habit, once it has had its `keepDays`."""

import shutil
from contextlib import suppress
from pathlib import Path

from otw.store import aside, backups, clock, erase, indexes, reading, retention
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.projections import activity
from otw.store.rows import DAY_MS, entry
from otw_events.admin import TextErased, TextExpired

BATCH = 5000
"""Events a transaction, so that no hook waits long."""
PATIENCE_SECONDS = 2.0


def expire(store: Store, keep_days: int) -> None:
    now = clock.now()
    cutoff = activity.expiry_cutoff(now, keep_days)
    patience = 0.0
    while (after := activity.expired_through(store.db)) < (end := _end(store, after, cutoff, now)):
        _expire_span(store, after, end)
        patience = PATIENCE_SECONDS
    # Always, since a reader may have been in the way last time.
    erase.empty_wal(store.db, patience)
    _expire_files(store.home, cutoff - clock.Timeline(store.db).ahead)
    backups.refresh(store)


def expire_all(store: Store) -> bool:
    """Erase every conversation, whatever its age. Says whether its bytes have left the disk."""
    for _ in aside.take(store.home):
        pass
    store.drain()
    if (after := activity.expired_through(store.db)) < (end := reading.last_seq(store.db)):
        _expire_span(store, after, end)
    erase.begin(store, TextErased())
    return erase.finish(store)


def _expire_span(store: Store, after: int, end: int) -> None:
    with lock(store.home, indexes.LOCK), store.writing():
        indexes.discard(store.home, types := retention.expire(store.db, after, end))
        store.append(entry(TextExpired(through=end)))
        if not retention.LASTING.isdisjoint(types):
            backups.path(store.home).unlink(missing_ok=True)


def _expire_files(home: str, cutoff: int) -> None:
    """Damaged stores hold text, and so do the logs of a run with `OTW_DEBUG`."""
    for path in (path for folder in erase.COPIES for path in Path(home, folder).glob("*")):
        with suppress(FileNotFoundError):
            if path != backups.path(home) and path.stat().st_mtime * 1000 < cutoff:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _end(store: Store, after: int, cutoff: int, now: int) -> int:
    """The last `seq` of the next batch. A turn gets a day to be judged, whatever `keepDays` is."""
    timeline, waiting = clock.Timeline(store.db), retention.waiting_turns(store.db)
    recent = (since for seq, time, since in waiting if timeline.time(seq, time) > now - DAY_MS)
    needed = min(recent, default=None)
    end = after
    for seq, written, name in retention.times(store.db, after, BATCH):
        time = timeline.time(seq, written)
        # One event from a clock that was set ahead must not keep all later text for years.
        if name == TextExpired.type or time > now + DAY_MS:
            continue
        if time >= cutoff or (needed is not None and seq >= needed and time > now - DAY_MS):
            break
        end = seq
    return end
