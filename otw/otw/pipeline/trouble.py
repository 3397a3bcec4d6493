"""Tell the user that the store cannot be used: in one line, once a session, without the store."""

import os
import time
from contextlib import suppress
from pathlib import Path

from otw.store.hashing import digest

FOLDER = "told"
REMEMBERED_SECONDS = 30 * 86_400

_OFF = "otw can neither keep nor recall anything:"
_LINES = {
    "store-locked": "otw cannot recall anything while another program locks its store. "
    "What you say is set aside until then.",
    "store-outdated": "otw cannot recall anything until `otw work` has upgraded its store. "
    "What you say is set aside until then.",
    "store-damaged": f"{_OFF} its store is damaged. Run `otw doctor --fix` in a terminal.",
    "store-unwritable": f"{_OFF} its store cannot be written. "
    "Free some disk space, or see what `otw doctor` says of its folder.",
    "store-too-new": f"{_OFF} its store was written by a newer otw. Upgrade this one.",
    "config-invalid": "otw is off, because its config.json is invalid. "
    "Run `otw doctor` to see why.",
}


def line(code: str) -> str:
    return _LINES.get(code, f"{_OFF} its store could not be used. Run `otw doctor` to see why.")


def is_news(home: str, code: str, host: str, session: str) -> bool:
    """Whether the session has yet to hear of it. From now on it has.

    The mark is an empty file, which a full disk has room for. If the store's folder takes none it
    goes to the temporary folder, and if that takes none either, the user hears it again.
    """
    name = f"otw-told-{digest(home, code, host, session)}"
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    marks = (Path(home, FOLDER, name), Path(temporary, name))
    if any(os.path.lexists(mark) for mark in marks):
        return False
    _drop_old_marks(Path(home, FOLDER))
    for mark in marks:
        with suppress(OSError):
            mark.parent.mkdir(0o700, exist_ok=True)
            mark.touch(0o600, exist_ok=False)
            break
    return True


def _drop_old_marks(folder: Path) -> None:
    with suppress(OSError):
        for mark in folder.iterdir():
            if time.time() - mark.stat().st_mtime > REMEMBERED_SECONDS:
                mark.unlink()
