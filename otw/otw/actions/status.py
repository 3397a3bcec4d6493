"""The state of things, at a glance."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import attrs

from otw import config, faults
from otw.actions.rules_status import RulesStatus, rules_status
from otw.actions.sync import sync_status
from otw.actions.wiring import detected_hosts
from otw.actions.workspace import load_plugins
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import one, optional
from otw.processes.stopping import residents
from otw.store import reading, spool
from otw.store.db import StoreError, StoreMissing, database_file, fault_code
from otw.store.log import Store
from otw.store.migrate import open_store
from otw.store.projections import activity, queue
from otw.store.queries import health
from otw.store.queries.records import iso
from otw.store.replay import rebuild
from otw.store.rows import from_ms

RECENT_SECONDS = 7 * 86_400
LOCK_WAIT_SECONDS = 0.3
LEAST_FREE_BYTES = 256 * 1024


def status() -> dict[str, Any]:
    """Gather what `otw status --json` prints. A store in trouble is a finding, not an error."""
    plugins, problem = load_plugins()
    missing = " ".join(f"{what} {fix}" for what, fix in missing_stages(plugins.config))
    found: dict[str, Any] = {
        "config": "config-invalid" if problem else "plugin-missing" if missing else "ok",
        "configProblem": problem or missing or None,
        "store": "ok",
        **dict.fromkeys(("corrections", "habits", "held", "quarantined", "queued", "events"), 0),
        "paused": False,
        "pausedProjects": 0,
        "residents": sorted(residents(plugins.home).values()),
        "hosts": {},
        "sync": sync_status(plugins.home),
        "judge": {
            "calls": 0,
            "tokens": 0,
            "cap": plugins.config.judge_calls_per_day,
            "failing": {},
        },
    }
    try:
        with open_store(plugins.home, wait=LOCK_WAIT_SECONDS) as store:
            found["store"] = _try_writing(store)
            _count(store, found)
    except StoreMissing:
        found["store"] = "empty" if has_room(plugins.home) else "store-unwritable"
    except (StoreError, sqlite3.Error, OSError) as error:
        found["store"] = fault_code(error)
    for host in detected_hosts(plugins, "otw_wired"):
        found["hosts"].setdefault(host, {"lastEvent": None})
    for host, trust in _trust(plugins).items():
        found["hosts"].setdefault(host, {"lastEvent": None})["trust"] = trust
    found["faults"] = [
        {"code": code, "owner": owner, "time": iso(from_ms(int(moment) * 1000))}
        for moment, code, owner in faults.noted(plugins.home)
        if time.time() - moment < RECENT_SECONDS
    ]
    # Reading the files calls plugins, and one that exits would end this process too.
    has_exited = any(each["code"] == "plugin-exited" for each in found["faults"])
    is_safe = found["config"] == "ok" and not has_exited
    found["rules"] = attrs.asdict(rules_status(plugins) if is_safe else RulesStatus())
    return found


def missing_stages(settings: config.Config) -> Iterator[tuple[str, str]]:
    """For each stage whose plugin is not installed, what is wrong and its fix."""
    for stage, name in settings.stages.items():
        offered = {known for group, known in installed() if group == stage}
        known = sorted(offered | ({config.DEFAULTS["stages"][stage]} & {"auto"}))
        if name not in known:
            close = get_close_matches(name.lower(), known, n=1)
            choices = f"Install it beside otw, or choose from: {', '.join(known)}."
            fix = f'Did you mean "{close[0]}"?' if close else choices
            yield f'"stages.{stage}" names a plugin that is not installed.', fix


def _try_writing(store: Store) -> str:
    """A read-only or full disk cannot hold word of its own faults, so ask it now."""
    try:
        if not store.current:
            rebuild(store)
        store.drain()
    except (sqlite3.Error, OSError) as error:
        return fault_code(error) or "store-failed"
    writable = os.access(database_file(store.home), os.W_OK) and has_room(store.home)
    return "ok" if writable else "store-unwritable"


def has_room(folder: str) -> bool:
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    usable = os.path.isdir(folder) and os.access(folder, os.W_OK)
    return usable and shutil.disk_usage(folder).free >= LEAST_FREE_BYTES


def _count(store: Store, found: dict[str, Any]) -> None:
    db, pauses = store.db, store.pauses()
    now = int(time.time() * 1000)
    corrections, quarantined = health.count_corrections(db)
    habits, held = health.count_habits(db, now)
    calls, tokens = queue.spent(db, now)
    found.update(
        corrections=corrections,
        habits=habits,
        held=held,
        quarantined=quarantined,
        queued=queue.count(db),
        events=reading.last_seq(db) + len(spool.paths(store.home)),
        paused="" in pauses,
        pausedProjects=len(pauses - {""}),
        hosts={
            host: {"lastEvent": iso(from_ms(ms))} for host, ms in activity.last_seen(db).items()
        },
    )
    failing = {
        judge: {"failures": failures, "reason": reason, "retryAt": iso(from_ms(retry_at))}
        for judge, (failures, reason, retry_at) in queue.resting(db).items()
    }
    found["judge"].update(calls=calls, tokens=tokens, failing=failing)


def _trust(plugins: Plugins) -> dict[str, str]:
    found = {}
    for stage, name in installed():
        with suppress(PluginFault):
            setup = plugins.get(stage, name)
            if stage == "setup" and (trust := setup.call("otw_trust", optional(one(str)))):
                found[name] = trust
    return found
