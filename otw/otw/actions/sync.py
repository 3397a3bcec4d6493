"""How sync stands, for the commands that show it. Nothing here touches the folder."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.wording import ago
from otw.actions.workspace import tilde
from otw.store import clock
from otw.store.queries.records import iso
from otw.store.rows import from_ms
from otw.sync import schedule
from otw.sync.schedule import SyncFailed
from otw_events.extending import Finding
from otw_policies.recall.quoting import printable


def sync_status(home: str) -> dict[str, Any] | None:
    """`None` while sync is off."""
    if not schedule.is_on(home):
        return None
    try:
        settings = schedule.settings(home)
    except SyncFailed as error:
        return {"folder": None, "machines": [], "problems": [str(error)], "notes": []}
    state = schedule.state(home)
    machines = [
        {
            "name": machine.name,
            "id": machine.id,
            "this": (this := machine.id == settings.machine),
            "lastSync": iso(from_ms(min(state.synced if this else machine.synced, clock.now()))),
        }
        for machine in state.machines
    ]
    return {
        "folder": settings.folder,
        "machines": machines,
        "problems": list(state.problems),
        "notes": [*state.repairs, *state.notes],
    }


def describe_machines(found: dict[str, Any]) -> Iterator[str]:
    for machine in found["machines"]:
        which = "this machine" if machine["this"] else machine["id"]
        when = ago(datetime.fromisoformat(machine["lastSync"]))
        yield printable(f"{machine['name']} ({which}) last synced {when}")


def check_sync(found: dict[str, Any]) -> Iterator[Finding]:
    if found["folder"] and not found["problems"]:
        yield ok("folder", f"Habits travel through {tilde(found['folder'])}.")
    for line in describe_machines(found):
        yield ok("machine", f"{line}.")
    for problem in found["problems"]:
        yield fail("sync", problem, "Run `otw sync` to try again.")
    for note in found["notes"]:
        yield warn("file", note)
