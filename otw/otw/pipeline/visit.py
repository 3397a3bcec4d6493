"""One host event on its way through the hook."""

from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from typing import TypeVar

import attrs

from otw.pipeline.memory import Memory
from otw.pipeline.record import append_observed, where_of
from otw.pipeline.scoping import has_moved, resolve
from otw.plugin_host.registry import PluginFault, Plugins
from otw.store.log import Store
from otw.store.projections import places, sessions
from otw.store.queries.live import Reach
from otw.store.rows import Entry, entry, to_ms
from otw_events.base import Event
from otw_events.checks import CallSentBack
from otw_events.delivery import BlockDelivered
from otw_events.host import Channel, Observed
from otw_events.session import NoticeShown

T = TypeVar("T")

_TELLING = (BlockDelivered, CallSentBack, NoticeShown)


@attrs.frozen
class Arrival:
    """A host's event, and how it came."""

    observed: Observed
    host: str
    time: datetime
    id: str
    """The same if its hook has to deliver it again."""
    is_awaited: Callable[[], bool]
    """Whether the host still waits for the reply."""


class Visit:
    """What every step needs to know, and its way to the log."""

    def __init__(self, arrival: Arrival, store: Store, plugins: Plugins, memory: Memory) -> None:
        self.arrival = arrival
        self.store = store
        self.plugins = plugins
        self.config = plugins.config
        self.observed = observed = arrival.observed
        self._memory = memory
        self.now = min((observed.time or arrival.time).astimezone(UTC), arrival.time)
        plugins.now = self.now
        self.where = where_of(arrival.host, observed)
        self.place, self._unsaved = self._locate()
        self.where = self.where._replace(project=self.place.id)
        self.reach = Reach(self.place.ids, to_ms(self.now))
        self.session, self.window = sessions.load(store.db, *self.where[:3])
        """As they stood before this event."""

    def accepts(self, channel: Channel) -> bool:
        """Whether an answer of this kind would reach the host."""
        return channel in self.observed.accepts and self.arrival.is_awaited()

    def cached(self, key: Hashable, build: Callable[[], T]) -> T:
        """What `build` gave for this key in any session, until habits change or text is erased."""
        return self._memory.cached(key, build)

    @property
    def paused(self) -> bool:
        return self.store.is_paused(self.place.ids)

    def save_place(self) -> None:
        """Do this before appending anything that names the project."""
        unsaved, self._unsaved = self._unsaved, []
        self.store.append(*unsaved)

    def observe(self, event: Event) -> tuple[Event, str | None]:
        """Append the host's event. Return it as kept, and its key unless it is a copy."""
        with self.store.writing():
            self.save_place()
            return append_observed(
                self.store,
                self.observed,
                event,
                self.where,
                self.now,
                capture=self.config.capture,
                delivery=self.arrival.id,
            )

    def append(self, event: Event, *once_per: object) -> bool:
        """Append an event of otw's own. With `once_per`, say whether it is the first such.

        What the host has stopped waiting for is not recorded as told, so it will be told again.
        """
        if isinstance(event, _TELLING) and not self.arrival.is_awaited():
            return False
        key = self.key(event.type, *once_per) if once_per else None
        return self.store.append(entry(event, self.where, key=key, time=self.now))[0]

    def key(self, name: str, *parts: object) -> str:
        return self.store.digest(self.where.host, self.where.session, name, *parts)

    def _locate(self) -> tuple[places.Place, list[Entry]]:
        if not (cwd := self.observed.cwd):
            return places.Place(), []
        place = self.store.digest(self.config.stages["scope"], cwd)
        known = places.remembered(self.store.db, self.where.session, place)
        if known and not has_moved(self.store, known):
            return known, []
        try:
            found, unsaved = resolve(self.store, self.plugins, cwd, self.where, place)
        except PluginFault:
            return places.Place(), []
        return found, unsaved
