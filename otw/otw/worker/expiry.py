"""Delete text that belongs to no correction, once it has had its `keepDays`."""

from datetime import UTC, datetime

from otw.projections import activity
from otw.registry import Plugins
from otw.store import indexes
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.rows import DAY_MS, entry, to_ms
from otw_events.admin import TextExpired

BATCH = 5000
"""Events a transaction, so that no hook waits long."""

_EXPIRING = """
seq > :after AND seq <= :through AND seq NOT IN (SELECT seq FROM corrections WHERE seq > :after)
AND (SELECT type FROM events WHERE seq = texts.seq) != 'habit.edited'
"""


def expire(store: Store, plugins: Plugins) -> None:
    now = to_ms(datetime.now(UTC))
    cutoff = activity.expiry_cutoff(now, plugins.config.keep_days)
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
        if name == TextExpired.type:
            continue
        if time >= cutoff or (needed is not None and seq >= needed and time > now - DAY_MS):
            break
        end = seq
    return end
