"""One host event on its way through the hook."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from otw.pipeline.record import append_observed, where_of
from otw.pipeline.scoping import resolve
from otw.plugin_host.registry import PluginFault
from otw.store.projections import places, sessions
from otw.store.queries.live import Reach
from otw.store.rows import entry, to_ms

if TYPE_CHECKING:
    from otw.plugin_host.registry import Plugins
    from otw.store.log import Store
    from otw.store.rows import Entry
    from otw_events.base import Event
    from otw_events.host import Channel, Observed


class Visit:
    """What every handler needs to know, and its way to the log."""

    def __init__(self, store: Store, plugins: Plugins, host: str, observed: Observed) -> None:
        self.store = store
        self.plugins = plugins
        self.config = plugins.config
        self.observed = observed
        clock = datetime.now(UTC)
        self.now = min(observed.time.astimezone(UTC), clock) if observed.time else clock
        self.where = where_of(host, observed)
        self.place, self._unsaved = self._locate()
        self.where = self.where._replace(project=self.place.id)
        self.reach = Reach(self.place.ids, to_ms(self.now))
        self.session, self.window = sessions.load(store.db, *self.where[:3])
        """As they stood before this event."""

    def accepts(self, channel: Channel) -> bool:
        return channel in self.observed.accepts and self.store.current

    @property
    def paused(self) -> bool:
        return self.store.is_paused(self.place.ids)

    def observe(self, event: Event) -> tuple[Event, str | None]:
        """Append the host's event. Return it as kept, and its key unless it is a copy."""
        with self.store.writing():
            self.store.append(*self._unsaved)
            return append_observed(
                self.store, self.observed, event, self.where, self.now, capture=self.config.capture
            )

    def append(self, event: Event, *once_per: object) -> bool:
        """Append an event of otw's own. With `once_per`, say whether it is the first such."""
        key = self.key(event.type, *once_per) if once_per else None
        return self.store.append(entry(event, self.where, key=key, time=self.now))[0]

    def key(self, name: str, *parts: object) -> str:
        return self.store.digest(self.where.host, self.where.session, name, *parts)

    def _locate(self) -> tuple[places.Place, list[Entry]]:
        if not (cwd := self.observed.cwd):
            return places.Place(), []
        place = self.store.digest(self.config.stages["scope"], cwd)
        if known := places.remembered(self.store.db, self.where.session, place):
            return known, []
        try:
            found, unsaved = resolve(self.store, self.plugins, cwd, self.where, place)
        except PluginFault:
            return places.Place(), []
        return found, unsaved
