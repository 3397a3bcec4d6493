"""Start the worker, if there is work for it."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from otw import faults
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
from otw.processes.stopping import STARTING, is_held, is_starting
from otw.store.log import HurriedStore
from otw.store.projections import activity, queue
from otw.store.rows import DAY_MS, to_ms
from otw.sync.schedule import is_due
from otw_events.host import Observed
from otw_launch.detach import Detached
from otw_launch.request import starts_workers

_FREQUENT = {"tool.requested", "tool.finished", "host.other"}


def is_wanted(store: HurriedStore, plugins: Plugins, events: Sequence[Observed]) -> bool:
    if store.spooling:
        return True
    if _are_routine(events):
        return False
    return has_text_to_delete(store, plugins) or _index_is_missing(plugins) or is_due(store)


def has_turns(store: HurriedStore, plugins: Plugins, events: Sequence[Observed]) -> bool:
    """Whether turns or transcripts wait. They may need no worker yet."""
    if _are_routine(events) or not plugins.config.capture:
        return False
    opened = any(item.event.type == "window.opened" for item in events)
    return queue.has_work(store.db, provisional=opened)


def _are_routine(events: Sequence[Observed]) -> bool:
    return all(item.event.type in _FREQUENT and not item.transcript for item in events)


def has_text_to_delete(store: HurriedStore, plugins: Plugins) -> bool:
    return bool(activity.unfinished_erasures(store.db)) or _expiry_is_overdue(store, plugins)


def _index_is_missing(plugins: Plugins) -> bool:
    """A retriever that failed may have met a damaged index, which the worker replaces."""
    owners = [f"{stage}.{name}" for stage, name in plugins.config.stages.items()]
    failed = {fault.owner for fault in plugins.faults}
    return any(
        owner in failed or not os.path.exists(plugins.projection_file(owner))
        for owner in owners
        if ("projection", owner) in installed()
    )


def _expiry_is_overdue(store: HurriedStore, plugins: Plugins) -> bool:
    oldest = activity.oldest_unexpired(store.db)
    now = to_ms(plugins.now) if plugins.now else 0
    overdue = activity.expiry_cutoff(now, plugins.config.keep_days) - DAY_MS // 24
    return oldest is not None and oldest < overdue


def start(home: str) -> None:
    """Start one, unless one will see what has been appended: it looks again before it ends."""
    try:
        if starts_workers() and not (is_starting(home) or is_held(home, "worker")):
            Path(home, STARTING).touch(0o600)
            command = [sys.executable, "-P", "-m", "otw.worker"]
            worker = Detached(command, os.environ | {"OTW_HOME": home})
            # Or it would stay a zombie for as long as the resident lives.
            threading.Thread(target=worker.wait, daemon=True).start()
    except OSError as error:
        with suppress(OSError):
            Path(home, STARTING).unlink()
        faults.note(home, "worker-unstarted", error=error)
