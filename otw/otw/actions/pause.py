"""Stop and restart everything, everywhere or in one project. No lock can hold either up."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from otw.pipeline import scoping
from otw.plugin_host.registry import Plugins
from otw.store import pausing, spool
from otw.store.db import StoreError, initialize
from otw.store.log import Store
from otw.store.projections import places
from otw.store.projections.places import Place
from otw.store.rows import NOWHERE, Where, entry
from otw_events.admin import PauseChanged

WAIT_SECONDS = 0.2


def pause(home: str, place: Place | None = None) -> None:
    _change(home, place.id if place else "", paused=True)


def resume(store: Store, place: Place | None = None) -> None:
    """Lift the project's own pause or, with none, the one that holds everywhere."""
    names = {*place.ids, *places.keys_of(store.db, place.id)} if place else {""}
    for name in names & store.pauses():
        _change(store.home, name, paused=False)


def _change(home: str, project: str, *, paused: bool) -> None:
    pausing.mark(home, project, paused=paused)
    # The log keeps the time, so that no transcript is read for what was said in a pause.
    spool.put(home, entry(PauseChanged(paused=paused), Where(project=project)))


def locate(store: Store, plugins: Plugins, cwd: str, *, remember: bool = False) -> Place:
    place, entries = scoping.resolve(store, plugins, cwd, NOWHERE)
    for each in entries if remember else ():
        spool.put(store.home, each)
    return place


@contextmanager
def any_store(home: str, *, create: bool = False) -> Iterator[Store]:
    """The store if it can be read now, and else an empty one."""
    with ExitStack() as stack:
        store = None
        with suppress(StoreError, sqlite3.Error):
            store = stack.enter_context(Store.open(home, create=create, wait=WAIT_SECONDS))
        if store and store.current:
            yield store
            with suppress(sqlite3.OperationalError):
                store.drain()
        else:
            db = stack.enter_context(closing(sqlite3.connect(":memory:", isolation_level=None)))
            initialize(db)
            yield Store(home, db)
