"""What else on this machine bears on otw: past faults, the resident, bytecode, its namesake."""

import compileall
import os
import time
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path

from otw import faults
from otw.actions.advice import advice
from otw.actions.doctor.findings import ok, warn
from otw.actions.status import RECENT_SECONDS
from otw.actions.wording import ago
from otw.actions.workspace import tilde
from otw.processes.stopping import residents
from otw.store.rows import from_ms
from otw_events.extending import Finding

JAVASCRIPT_STORE = "corrections.jsonl"
_HOOK_PACKAGES = (
    *("attr", "attrs", "pluggy"),
    *("otw", "otw_events", "otw_hostadapters", "otw_launch", "otw_plugins", "otw_policies"),
)


def check_faults(home: str, known: Collection[tuple[str, str]], *, fix: bool) -> Iterator[Finding]:
    """`known` has the code and owner of each fault that still stands, and is reported elsewhere."""
    noted = faults.noted(home)
    if fix:
        faults.clear(home)
    left = faults.noted(home)
    for fault in noted:
        moment, code, owner = fault
        if time.time() - moment < RECENT_SECONDS and (code, owner) not in known:
            meaning, remedy = advice(code, owner)
            message = f"{meaning} Last seen {ago(from_ms(int(moment * 1000)))}."
            yield warn(code, message, remedy) if fault in left else ok("cleared", message)


def check_resident(home: str) -> Iterator[Finding]:
    for process in residents(home).values():
        yield ok("resident", f"Process {process} answers the hooks. It ends by itself when idle.")


def check_bytecode(*, fix: bool) -> Iterator[Finding]:
    """Where Python may write bytecode, it has done so by now. So what lacks it always will."""
    if fix and (folders := _uncompiled()):
        for folder in folders:
            compileall.compile_dir(folder, quiet=2)
        if not _uncompiled():
            yield ok("fixed", "Compiled the hook's modules.")
    if folders := _uncompiled():
        message = f"{tilde(folders[0])} has no bytecode, so each hook compiles it anew."
        who = "" if os.access(folders[0], os.W_OK) else " as the owner of that folder"
        yield warn("bytecode", message, f"Run `otw doctor --fix`{who}.")


def _uncompiled() -> list[str]:
    specs = filter(None, map(find_spec, _HOOK_PACKAGES))
    return [
        os.path.dirname(spec.origin)
        for spec in specs
        if spec.origin and spec.cached and not os.path.exists(spec.cached)
    ]


def check_namesake(home: str) -> Iterator[Finding]:
    if os.path.exists(path := Path(home, JAVASCRIPT_STORE)):
        shown = tilde(str(path))
        message = f"{shown} is the JavaScript Off the Wall's store. otw leaves it alone."
        yield warn("JavaScript store", message, f"To bring it along, run `otw import {shown}`.")
