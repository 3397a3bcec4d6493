"""One pass over all the work that waits. The caller holds the worker's lock."""

from collections.abc import Callable

from otw import config
from otw.pipeline import aside
from otw.plugin_host.registry import Plugins
from otw.plugin_host.time_limit import time_limit
from otw.store import erase, indexes, reading, spool
from otw.store.expiry import expire
from otw.store.log import Store
from otw.store.migrate import open_store
from otw.store.replay import rebuild
from otw.sync.exchange import sync_if_on
from otw.worker.imported import read_put_off
from otw.worker.judging import Outcome, judge_queue
from otw.worker.transcripts import read_transcripts

_WAKING = ("turn.queued", "transcript.noted", "window.opened", "prompt.submitted", "text.erased")


def work(
    home: str, *, everything: bool = False, progress: Callable[[int], object] = lambda turns: None
) -> Outcome:
    """With `everything`, judge turns that would wait for a batch or for a back-off to end."""
    plugins = Plugins(home, config.load(home), time_limit)
    with open_store(home) as store:
        store.drain()
        outcome = Outcome(seen=reading.last_seq(store.db))
        if not store.current:
            rebuild(store)
        aside.take_up(store, plugins)
        erase.finish(store)
        indexes.catch_up(store, plugins)
        if plugins.config.capture and "" not in store.pauses():
            read_transcripts(store, plugins)
            judge_queue(store, plugins, outcome, everything=everything, progress=progress)
        read_put_off(store, lambda: has_news(home, outcome.seen))
        if store.is_in_place():
            erase.finish(store)
            sync_if_on(store)
            expire(store, plugins.config.keep_days)
            indexes.catch_up(store, plugins)
    return outcome


def has_news(home: str, seen: int) -> bool:
    """Whether a hook has left work since the event numbered `seen`."""
    with Store.open(home) as store:
        news = any(reading.batches(store.db, after=seen, types=_WAKING))
    return news or bool(spool.waiting(home, 1))
