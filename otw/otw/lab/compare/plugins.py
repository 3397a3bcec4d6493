"""Plugins whose projections live in memory, so that not even a kill leaves users' text behind."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from otw.config import Config
from otw.plugin_host.context import Context
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.time_limit import time_limit
from otw.store.db import transaction
from otw.store.in_memory import connect_in_memory
from otw.store.indexes import usable
from otw_events.extending import Record


class MemoryProjection:
    """A database that lasts as long as `db` stays open, and the records that it has yet to see."""

    def __init__(self, plugins: Plugins, owner: str) -> None:
        self._plugin = plugins.get("projection", owner)
        projection = self._plugin.call("otw_projection", usable)
        self.follows = {cls.type for cls in projection.follows}
        self.uri = f"file:otw-{os.urandom(8).hex()}?mode=memory&cache=shared"
        self.db = connect_in_memory(self.uri)
        self.db.executescript(projection.schema)
        self.waiting: list[Record] = []

    def catch_up(self) -> None:
        records, self.waiting = self.waiting, []
        if records:
            with suppress(PluginFault), transaction(self.db):
                self._plugin.call("otw_apply", lambda _: None, db=self.db, records=records)


class MemoryPlugins(Plugins):
    """They share the user's cache of models, and write nothing else: not even their faults."""

    def __init__(self, home: str, config: Config) -> None:
        super().__init__(home, config, time_limit)
        self.noting = False
        self.projections: dict[str, MemoryProjection] = {}

    def load(self, stages: Sequence[str]) -> None:
        """Import these stages' plugins and set up their projections. Raises `PluginFault`."""
        for stage in stages:
            self.chosen(stage).implements("otw_diagnose")
        for group, owner in installed():
            served = owner.partition(".")[0]
            if group == "projection" and served in stages and self.is_selected(group, owner):
                self.projections[owner] = MemoryProjection(self, owner)

    def see(self, record: Record) -> None:
        for projection in self.projections.values():
            if record.event.type in projection.follows:
                projection.waiting.append(record)

    def catch_up(self) -> None:
        for projection in self.projections.values():
            projection.catch_up()

    def context(self, owner: str) -> Context:
        usual = super().context(owner)
        context = _MemoryContext(settings=usual.settings, now=usual.now, cache=usual.cache)
        context.uri = self.projections[owner].uri if owner in self.projections else ""
        return context

    def close(self) -> None:
        for projection in self.projections.values():
            projection.db.close()


class _MemoryContext(Context):
    uri = ""

    def projection(self) -> sqlite3.Connection | None:
        if self._projection is None and self.uri:
            self._projection = connect_in_memory(self.uri, writable=False)
        return self._projection
