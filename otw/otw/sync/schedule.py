"""What this machine knows of its sync, and whether one is due. It never touches the folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import attrs
import cattrs

from otw.files import make_folder, private
from otw.store import clock
from otw.store.log import Store
from otw.store.queries import sharing
from otw_events.encode import converter

FOLDER = "sync"
INTERVAL_MS = 5 * 60_000

_Saved = TypeVar("_Saved", "Settings", "State")


class SyncFailed(Exception):
    """The message gives the cause and the fix."""


@attrs.frozen(kw_only=True)
class Settings:
    folder: str
    key: str = attrs.field(repr=False)
    machine: str
    """An id, which begins the name of each file that this machine writes."""


@attrs.frozen(kw_only=True)
class Machine:
    id: str
    name: str
    synced: int
    """By its own clock."""


@attrs.frozen(kw_only=True)
class State:
    """How the last sync went. Losing it costs one reading of the folder."""

    tried: int = 0
    seq: int = 0
    """The last change to a habit that the last try knew of."""
    synced: int = 0
    settled: str = ""
    """A hash of the store and the folder, as they were when nothing was left to do."""
    machines: tuple[Machine, ...] = ()
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    """Unlike a note, this is true of one sync only."""


def is_on(home: str) -> bool:
    return _path(home, Settings).exists()


def is_due(store: Store) -> bool:
    if not is_on(store.home):
        return False
    last = state(store.home)
    return abs(clock.now() - last.tried) >= INTERVAL_MS or last.seq != sharing.last_seq(store.db)


def settings(home: str) -> Settings:
    if not is_on(home):
        raise SyncFailed("sync is off. To start it, name a folder that you sync: otw sync FOLDER")
    if found := _load(home, Settings):
        return found
    raise SyncFailed(f"{_path(home, Settings)} is damaged. Join again: otw sync FOLDER --key KEY")


def state(home: str) -> State:
    return _load(home, State) or State()


def save(home: str, value: Settings | State) -> None:
    """The caller holds the sync's lock."""
    path = _path(home, type(value))
    make_folder(str(path.parent))
    with open(draft := path.with_suffix(".new"), "w", encoding="ascii", opener=private) as file:
        json.dump(converter.unstructure(value), file)
    draft.replace(path)


def clear(home: str) -> None:
    for kind in (Settings, State):
        _path(home, kind).unlink(missing_ok=True)


def _load(home: str, kind: type[_Saved]) -> _Saved | None:
    with suppress(OSError, ValueError, TypeError, cattrs.BaseValidationError):
        return converter.structure(json.loads(_path(home, kind).read_bytes()), kind)
    return None


def _path(home: str, kind: type) -> Path:
    return Path(home, FOLDER, f"{kind.__name__.lower()}.json")
