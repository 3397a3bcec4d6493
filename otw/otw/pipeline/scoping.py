"""From a directory to a project."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from otw.plugin_host.results import WrongType, one, optional
from otw.store.hashing import digest
from otw.store.projections import places
from otw.store.rows import entry, storable
from otw_events.places import PlaceResolved, Project

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.plugin_host.registry import Plugins
    from otw.store.log import Store
    from otw.store.rows import Entry, Where

KEY_SEPARATOR = "+"


def resolve(
    store: Store, plugins: Plugins, cwd: str, where: Where, place: str = "", *, remote: str = ""
) -> tuple[places.Place, list[Entry]]:
    """Ask the scope plugin. The entries are to be appended before any that name the project."""
    scope = plugins.chosen("scope")
    project = scope.call("otw_scope", optional(usable), cwd=Path(cwd), remote=remote)
    if project is None:
        return places.Place(), []
    # Not keyed by the store, since an export must name the same project on another machine.
    keys = [digest(key) for key in project.keys]
    inner = cwd if place and cwd != project.root else ""
    return with_keys(store, keys, where, storable(project.root), place, inner)


def with_keys(
    store: Store, keys: Sequence[str], where: Where, root: str = "", place: str = "", cwd: str = ""
) -> tuple[places.Place, list[Entry]]:
    found = places.with_keys(store.db, keys, root)
    event = PlaceResolved(keys=tuple(keys), place=place, root=root, cwd=cwd)
    # Outside a session, the event is worth keeping only when it has something new to say.
    key = None if place else store.digest(event.type, found.id, *keys)
    return found, [entry(event, where._replace(project=found.id), key=key)]


def usable(result: object) -> Project:
    project = one(Project)(result)
    if isinstance(project.keys, str) or not (project.keys and all(map(one(str), project.keys))):
        raise WrongType("Project.keys must be a tuple of strings that are not empty")
    return project
