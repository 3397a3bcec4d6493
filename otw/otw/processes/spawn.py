"""Start the worker, if there is work for it."""

import os
import sys
import threading
from collections.abc import Sequence

from otw import faults
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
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
    if all(item.event.type in _FREQUENT and not item.transcript for item in events):
        return False
    opened = any(item.event.type == "window.opened" for item in events)
    if plugins.config.capture and queue.has_work(store.db, provisional=opened):
        return True
    return has_text_to_delete(store, plugins) or _index_is_missing(plugins) or is_due(store)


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
    """Start it with no handle of the host's, or the host would wait for it to end."""
    if not starts_workers():
        return
    try:
        command = [sys.executable, "-P", "-m", "otw.worker"]
        worker = Detached(command, os.environ | {"OTW_HOME": home})
    except OSError as error:
        faults.note(home, "worker-unstarted", error=error)
    else:  # Or it would stay a zombie for as long as the resident lives.
        threading.Thread(target=worker.wait, daemon=True).start()
