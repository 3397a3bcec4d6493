"""What `--fix` does to the store. The checks that follow name whatever is still wrong."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import suppress

from otw.actions.advice import advice
from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.doctor.store import exposed, needs_rebuild, read_facts
from otw.actions.wording import counted
from otw.actions.workspace import tilde
from otw.plugin_host.registry import Plugins
from otw.processes.stopping import stop_residents, stop_worker
from otw.store import indexes
from otw.store.db import StoreDamaged, StoreError, StoreOutdated, fault_code
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.migrate import open_store
from otw.store.recover import Recovered, recover
from otw.store.replay import rebuild
from otw_events.extending import Finding


def repair_store(plugins: Plugins, *, valid_config: bool) -> Iterator[Finding]:
    home = plugins.home
    yield from _make_private(home)
    facts = read_facts(home)
    try:
        if facts.fault == StoreDamaged.code:
            stop_residents(home)
            stop_worker(home)  # Either would keep the damaged file open.
            if recovered := recover(home):
                yield from _describe(recovered)
        elif facts.fault == StoreOutdated.code:
            _rebuild(home)
            yield ok("fixed", "Upgraded the store.")
        elif needs_rebuild(facts):
            _rebuild(home)
            yield ok("fixed", "Rebuilt the projections from the log.")
        else:
            return
        if valid_config:
            with Store.open(home) as store:
                indexes.catch_up(store, plugins)
    except (StoreError, sqlite3.Error, OSError) as error:
        meaning, fix = advice(fault_code(error) or "store-failed")
        yield fail("repair", f"The repair did not finish. {meaning}", fix)


def _make_private(home: str) -> Iterator[Finding]:
    paths = exposed(home)
    for path in paths:
        with suppress(OSError):
            path.chmod(path.stat().st_mode & stat.S_IRWXU)
    if paths and not exposed(home):
        yield ok("fixed", f"Closed {counted(len(paths), 'path')} to other users.")


def _rebuild(home: str) -> None:
    with open_store(home) as store:
        rebuild(store)
    with lock(home, indexes.LOCK):
        indexes.discard(home)


def _describe(recovered: Recovered) -> Iterator[Finding]:
    found = (
        f"{counted(recovered.corrections, 'correction')} in {counted(recovered.events, 'event')}"
    )
    source = ", with the help of the backup" if recovered.from_backup else ""
    aside = tilde(recovered.set_aside)
    yield ok("fixed", f"Recovered {found}{source}. The damaged files are in {aside}.")
    if recovered.lost_events or recovered.lost_corrections or not recovered.events:
        events = counted(recovered.lost_events, "event")
        lost = f"At least {events} and {counted(recovered.lost_corrections, 'correction')}"
        message = f"{lost if recovered.events else 'All that it held'} could not be read."
        yield warn("lost", message, "`otw report --seed` finds corrections in your history again.")
    if recovered.quarantined:
        message = f"{counted(recovered.quarantined, 'quote')} lost their project."
        yield warn("quarantined", message, "Find them in `otw list --all`, and `otw edit` each.")
