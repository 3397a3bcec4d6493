"""From a directory to a project."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from otw.pipeline import carrying
from otw.pipeline.carrying import Checkout, folder_digest
from otw.plugin_host.registry import Plugins
from otw.plugin_host.results import WrongType, one, optional
from otw.store.hashing import digest
from otw.store.log import Store
from otw.store.projections import places
from otw.store.projections.places import Place
from otw.store.rows import Entry, Where, entry, storable
from otw_events.places import PlaceResolved, Project


def resolve(
    store: Store, plugins: Plugins, cwd: str, where: Where, place: str = "", *, remote: str = ""
) -> tuple[Place, list[Entry]]:
    """Ask the scope plugin. The entries are to be appended before any that name the project.

    The first records the project. Any others are habits that the checkout brings along into it.
    """
    project = describe(plugins, cwd, remote)
    if project is None:
        return Place(), []
    root = storable(project.root)
    folder = folder_digest(store, root)
    if root == cwd and not (remote or os.path.exists(cwd)):
        if known := places.last_seen_at(store.db, folder):
            return places.with_keys(store.db, [known], root), []
        folder = ""
    checkout = _checkout(store, plugins, project)
    event = PlaceResolved(
        keys=_hashed(project.keys),
        place=place,
        root=root,
        cwd=cwd if place and cwd != project.root else "",
        folder=folder,
        marks=checkout.marks,
    )
    carrying.keep_pause(store, checkout)
    brought = carrying.copies(store, checkout, partial(checkout_at, store, plugins))
    return checkout.place, [_entry(store, event, where, checkout.place), *brought]


def has_moved(store: Store, place: Place) -> bool:
    """Its checkout has been seen as another project since, as after a change of remote."""
    return places.last_seen_at(store.db, folder_digest(store, place.root)) not in ("", *place.ids)


def with_keys(store: Store, keys: Sequence[str], where: Where) -> tuple[Place, list[Entry]]:
    """The project of keys that are hashed already, as an export's are."""
    found = places.with_keys(store.db, keys)
    if set(keys) <= set(places.keys_of(store.db, found.id)):
        return found, []
    return found, [_entry(store, PlaceResolved(keys=tuple(keys)), where, found)]


def describe(plugins: Plugins, cwd: str, remote: str = "") -> Project | None:
    return plugins.chosen("scope").call("otw_scope", optional(usable), cwd=Path(cwd), remote=remote)


def checkout_at(store: Store, plugins: Plugins, folder: str) -> Checkout:
    return _checkout(store, plugins, describe(plugins, folder))


def place_of(store: Store, project: Project) -> Place:
    return places.with_keys(store.db, _hashed(project.keys), storable(project.root))


def usable(result: object) -> Project:
    project = one(Project)(result)
    if isinstance(project.keys, str) or not (project.keys and all(map(one(str), project.keys))):
        raise WrongType("Project.keys must be a tuple of strings that are not empty")
    return project


def _hashed(keys: Sequence[str]) -> tuple[str, ...]:
    """Not keyed by the store, since an export must name the same project on another machine."""
    return tuple(digest(key) for key in keys)


def _checkout(store: Store, plugins: Plugins, project: Project | None) -> Checkout:
    if project is None:
        return Checkout(Place())
    scope = plugins.config.stages["scope"]
    return Checkout(
        place_of(store, project),
        marks=tuple(store.digest(scope, mark) for mark in project.marks),
        former_keys=_hashed(project.former),
        former_marks=tuple(store.digest(scope, key) for key in project.former),
    )


def _entry(store: Store, event: PlaceResolved, where: Where, found: Place) -> Entry:
    # Outside a session, the event is worth keeping only when it has something new to say.
    news = (found.id, *event.keys, event.folder, *event.marks)
    key = None if event.place else store.digest(event.type, *news)
    return entry(event, where._replace(project=found.id), key=key)
