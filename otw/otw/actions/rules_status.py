"""The rules that wait for trust here, and the rules files that cannot be read."""

import os
import sqlite3
from contextlib import ExitStack, suppress

import attrs

from otw.actions.wording import counted
from otw.actions.workspace import open_workspace, tilde
from otw.pipeline import scoping
from otw.plugin_host.registry import PluginFault, Plugins
from otw.rules.files import files_of
from otw.rules.following import Look
from otw.store.db import StoreError, StoreMissing
from otw.store.log import Store
from otw.store.rows import NOWHERE
from otw_policies.recall.quoting import printable

LOCK_WAIT_SECONDS = 0.3


@attrs.define
class RulesStatus:
    waiting: int = 0
    problems: list[str] = attrs.Factory(list)


def rules_status(plugins: Plugins) -> RulesStatus:
    """It writes nothing. A store or a plugin in trouble is for the caller to report."""
    found = RulesStatus()
    with suppress(StoreError, sqlite3.Error, OSError, PluginFault), ExitStack() as stack:
        if plugins.config.excludes(cwd := os.getcwd()):
            return found
        try:
            store = stack.enter_context(Store.open(plugins.home, wait=LOCK_WAIT_SECONDS))
        except StoreMissing:
            store = stack.enter_context(open_workspace()).store
        place, _ = scoping.resolve(store, plugins, cwd, NOWHERE)
        for files in files_of(store, plugins, place):
            look = Look(files, files.tops(files.adopted()))
            found.waiting += len(look.waiting())
            bad = (problem for problem in look.reading.problems if problem.is_fatal)
            found.problems += (printable(tilde(str(problem))) for problem in bad)
    return found


def describe_waiting(count: int) -> str:
    return f"{counted(count, 'rule')} from rules files, not yet in force"
