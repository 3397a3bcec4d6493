"""The project of each directory that history names."""

import os
import re
from collections import Counter
from collections.abc import Iterable

from otw import config
from otw.actions.workspace import Workspace
from otw.lab.report.scanning import Prompt
from otw.pipeline import scoping
from otw.store.projections.places import Place, with_keys
from otw.store.rows import NOWHERE, Entry

UNKNOWN = "(no directory)"


class Projects:
    """Resolved up front, since no plugin may be called inside a transaction."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._places: dict[str, Place] = {}
        self._unsaved: dict[str, list[Entry]] = {}
        self._names: dict[str, str] = {}

    def resolve(self, prompts: Iterable[Prompt]) -> None:
        space = self._space
        remotes: dict[str, str] = {}
        for prompt in prompts:
            remotes[prompt.cwd] = prompt.remote or remotes.get(prompt.cwd, "")
        for cwd, remote in remotes.items():
            if os.path.isabs(cwd) and "\0" not in cwd:
                found = scoping.resolve(space.store, space.plugins, cwd, NOWHERE, remote=remote)
                self._places[cwd], self._unsaved[cwd] = found
        self._names = _names(self._places.values())

    def of(self, prompt: Prompt) -> Place:
        return self._places.get(prompt.cwd, Place())

    def name(self, prompt: Prompt) -> str:
        return self._names.get(self.of(prompt).id) or _tail(prompt.cwd, 1) or UNKNOWN

    def remembered(self, prompt: Prompt) -> Place:
        """The project, once the store knows it. Its path is text, so this needs capture."""
        store, place = self._space.store, self.of(prompt)
        store.append(*self._unsaved.pop(prompt.cwd, ()))
        return with_keys(store.db, [place.id], place.root) if place.id else place

    def may_keep_text(self, prompt: Prompt) -> bool:
        paused = self._space.store.is_paused(self.of(prompt).ids)
        return self._space.config.capture and not (paused or config.switched_off())


def _names(places: Iterable[Place]) -> dict[str, str]:
    """By project, its folder's name, with the parent's where two projects share one."""
    roots: dict[str, str] = {}
    for place in sorted(places, key=lambda each: len(each.root)):
        roots.setdefault(place.id, place.root)
    uses = Counter(_tail(root, 1) for root in roots.values())
    return {id_: _tail(root, min(2, uses[_tail(root, 1)])) for id_, root in roots.items()}


def _tail(path: str, parts: int) -> str:
    return "/".join(re.split(r"[\\/]", path.rstrip("\\/"))[-parts:])
