"""Which project here each record of a file belongs to."""

import os
import re
from collections.abc import Callable, Sequence

from otw.actions.add import EVERYWHERE
from otw.actions.importing.outcome import Stray
from otw.actions.workspace import Workspace
from otw.pipeline import scoping
from otw.store.hashing import digest
from otw.store.projections import places
from otw.store.projections.places import KEY_SEPARATOR, Place
from otw.store.rows import NOWHERE
from otw_policies.importing import Imported

Choose = Callable[[Sequence[Stray]], Stray | None]

_KEYS = re.compile(r"[0-9a-f]{16}(?:\+[0-9a-f]{16})*")


def is_from_otw(line: Imported) -> bool:
    return bool(_KEYS.fullmatch(line.project))


class FileProjects:
    def __init__(self, space: Workspace, cwd: str | None) -> None:
        self._space, self._cwd = space, cwd
        self._places: dict[str, Place] = {}
        self._met: dict[str, Stray] = {}
        self._taken_in = ""

    def meet(self, line: Imported) -> None:
        if is_from_otw(line) and not line.everywhere:
            met = self._met.setdefault(line.project, Stray(line.project, line.cwd))
            met.records += 1
            if line.remote is not None:
                met.remote, met.folder = line.remote, line.cwd

    def take_in(self, choose: Choose) -> list[Stray]:
        """Once every record has been met. Return the candidates, if none was taken."""
        if not (self._cwd and self._met):
            return []
        db, here = self._space.store.db, self._resolve("", self._cwd)
        found = {keys: places.with_keys(db, keys.split(KEY_SEPARATOR)) for keys in self._met}
        if not here.id or any(place.id in here.ids for place in found.values()):
            return []
        away = [self._met[k] for k, at in found.items() if not places.is_on_this_machine(db, at)]
        strays = [met for met in away if met.remote is False]
        if not strays:
            strays = [met for met in away if met.remote is None]
            described = scoping.describe(self._space.plugins, self._cwd)
            # The file does not say. A directory with a remote would have been found by it.
            is_plain = len(self._met) == 1 and described is not None and not described.portable
        else:
            is_plain = len(strays) == 1
        chosen = None if not strays else strays[0] if is_plain else choose(strays)
        self._taken_in = chosen.project if chosen else ""
        return [] if chosen else strays

    def is_taken_in(self, line: Imported) -> bool:
        return bool(self._taken_in) and line.project == self._taken_in and not line.everywhere

    def named_by(self, line: Imported) -> Place:
        """Where the file itself puts a record."""
        if line.everywhere:
            return EVERYWHERE
        project, cwd = line.project, os.path.expanduser(line.cwd or line.project or self._cwd or "")
        if os.path.isabs(cwd) and not is_from_otw(line):
            project = ""  # Another tool's name for it says less than a directory does.
        return self._resolve(project, cwd)

    def place_of(self, line: Imported) -> Place:
        return self._resolve("", self._cwd or "") if self.is_taken_in(line) else self.named_by(line)

    def _resolve(self, project: str, cwd: str) -> Place:
        if (name := project or cwd) in self._places:
            return self._places[name]
        if project:
            keys = project.split(KEY_SEPARATOR) if _KEYS.fullmatch(project) else [digest(project)]
            place, entries = scoping.with_keys(self._space.store, keys, NOWHERE)
            self._space.store.append(*entries)
        else:
            # A relative directory was relative to something that the file does not tell.
            place = self._space.place(cwd, remember=True) if os.path.isabs(cwd) else Place()
        return self._places.setdefault(name, place)
