"""What every action works on: the settings, the store and the plugins.

Whatever mends or changes the store is imported on use: it takes longer to load than a command that
only reads takes to run.
"""

# ruff: noqa: PLC0415

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from difflib import get_close_matches

import attrs

from otw import config
from otw.pipeline import scoping
from otw.plugin_host.registry import Plugins
from otw.plugin_host.time_limit import time_limit
from otw.store import aside, spool
from otw.store.db import StoreMissing, initialize
from otw.store.log import Store
from otw.store.migrate import open_store
from otw.store.projections.places import Place
from otw.store.queries.live import Reach, reach_now
from otw.store.rows import NOWHERE


class Refusal(Exception):
    """What the user asked cannot be done. The message gives the cause and the fix."""


@attrs.frozen
class Workspace:
    store: Store
    plugins: Plugins
    config_problem: str = ""
    """Why the config is invalid, if it is. Every flag is then off."""
    exists: bool = True
    """False while there is no store, and `store` is an empty one in memory."""

    @property
    def home(self) -> str:
        return self.plugins.home

    @property
    def config(self) -> config.Config:
        return self.plugins.config

    def place(self, cwd: str, *, remember: bool = False) -> Place:
        """The project of a directory. `remember` it before appending anything that names it."""
        place, entries = scoping.resolve(self.store, self.plugins, os.path.abspath(cwd), NOWHERE)
        if remember or entries[1:]:  # Habits that a checkout brings along apply at once.
            self.store.append(*entries)
        return place

    def reach(self, place: Place) -> Reach:
        return reach_now(place.ids)

    def catch_up(self, progress: Callable[[int], object] = lambda seq: None) -> None:
        """Bring the search index, any other plugin's projection and the backup up to date.

        What other machines have yet to hear is left to the worker.
        """
        from otw.actions.upkeep import catch_up

        if self.exists:
            catch_up(self.store, self.plugins, progress)

    def require_valid_config(self) -> None:
        if self.config_problem:
            raise Refusal(self.config_problem)


def load_plugins() -> tuple[Plugins, str]:
    """The plugins under the user's settings, and what is wrong with those, if anything."""
    home = config.home()
    try:
        return Plugins(home, config.load(home), _contained), ""
    except config.ConfigInvalid as error:
        return Plugins(home, config.all_off(), _contained), describe_invalid(home, error)


@contextmanager
def _contained(hook: str) -> Iterator[None]:
    """Bound a plugin's call, and keep it from garbling output that a program will read."""
    with time_limit(hook), ExitStack() as undo:
        if (stdout := sys.__stdout__) and not stdout.isatty():
            stdout.flush()
            undo.callback(os.close, saved := os.dup(1))
            undo.callback(os.dup2, saved, 1)
            undo.callback(stdout.flush)
            os.dup2(2, 1)
        yield


@contextmanager
def open_workspace(*, create: bool = False) -> Iterator[Workspace]:
    """Open the store, up to date. A command that only reads never creates it."""
    plugins, problem = load_plugins()
    try:
        store, exists = open_store(plugins.home, create=create), True
    except StoreMissing:
        initialize(db := sqlite3.connect(":memory:", isolation_level=None))
        store, exists = Store(plugins.home, db), False
    with store:
        if exists and spool.paths(store.home):
            store.drain()
        if not store.current:
            from otw.store.replay import rebuild

            rebuild(store)
        if exists and not problem and aside.paths(store.home):
            from otw.pipeline.aside import take_up

            take_up(store, plugins)
        yield Workspace(store, plugins, problem, exists)


def describe_invalid(home: str, error: config.ConfigInvalid) -> str:
    fix = invalid_fix(error)
    return f"{tilde(config.config_file(home))} {error}. otw is off until it is fixed. {fix}".strip()


def invalid_fix(error: config.ConfigInvalid) -> str:
    if not error.key:
        return error.fix
    spelled = {known.lower(): known for known in error.known}
    close = get_close_matches(error.key.lower(), spelled, n=1)
    return f'Did you mean "{spelled[close[0]]}"?' if close else "Remove it."


def tilde(path: str) -> str:
    """Shorten a path in the user's home folder, for display."""
    user = os.path.join(os.path.expanduser("~"), "")
    return os.path.join("~", path[len(user) :]) if path.startswith(user) else path
