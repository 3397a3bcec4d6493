"""Start and end this machine's sync."""

import platform
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from otw.store.locks import lock
from otw.store.log import Store
from otw.sync import schedule
from otw.sync.exchange import LOCK
from otw.sync.folder import Folder
from otw.sync.parcels import Key, Unreadable
from otw.sync.schedule import Settings, SyncFailed


def join(store: Store, path: Path, typed: str | None, ask: Callable[[], str]) -> Key | None:
    """Sync through a folder from now on. Returns the key if it is new. A wrong one changes nothing.

    `ask` gets the key from the user, when the folder is in use and none was `typed`.
    """
    home, before = store.home, None
    with suppress(SyncFailed):
        before = schedule.settings(home)
    # The same after `--off`, or the others would list a machine that never syncs again.
    machine = before.machine if before else store.digest("machine", platform.node())[:8]
    folder = Folder(path, machine)
    own = Key.parse(before.key) if before else None
    in_use = folder.exists() and bool(folder.files())
    if typed is not None:
        key = Key.parse(typed)
    elif own and (not in_use or _opens(own, folder)):
        key = own
    else:
        key = Key.parse(ask()) if in_use else Key.new()
    if in_use and not _opens(key, folder):
        raise SyncFailed(
            f"that is the wrong key for {folder.path}, so nothing was changed."
            " `otw sync --show-key` prints the right one on a machine that has joined."
        )
    folder.make(with_parent=True)
    with lock(home, LOCK):
        schedule.clear(home)
        schedule.save(home, Settings(folder=str(path), key=key.text, machine=machine))
    return key if typed is None and not (own or in_use) else None


def leave(home: str) -> None:
    with lock(home, LOCK):
        schedule.clear(home)


def _opens(key: Key, folder: Folder) -> bool:
    for name in folder.files():
        with suppress(Unreadable):
            if key.fits(folder.read(name) or b""):
                return True
    return False
