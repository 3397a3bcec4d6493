"""Bring a store, and what is made from it, up to date."""

from collections.abc import Callable

from otw.plugin_host.registry import Plugins
from otw.processes import spawn
from otw.store import backups, indexes
from otw.store.log import Store
from otw.sync import schedule


def catch_up(store: Store, plugins: Plugins, progress: Callable[[int], object]) -> None:
    indexes.catch_up(store, plugins, progress)
    backups.refresh(store, only_if_quick=True)
    if schedule.is_due(store):
        spawn.start(store.home)
