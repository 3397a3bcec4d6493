"""Events that a hook could not append, kept as files for the next writer.

A file is named by its event's key, so "once" holds even while the log is locked.
"""

import json
import os
import time
from contextlib import suppress

from otw.files import make_folder, private
from otw.store.rows import Entry, Row

ABANDONED_AFTER_SECONDS = 60


def folder(home: str) -> str:
    return os.path.join(home, "spool")


def put(home: str, entry: Entry) -> bool:
    """Returns `False` if an event with this key is waiting already."""
    row, texts = entry
    # With a key, an event that is drained twice after a crash is still appended once.
    row = row._replace(key=row.key or os.urandom(8).hex())
    make_folder(folder(home))
    try:
        with open(os.path.join(folder(home), f"{row.key}.json"), "xb", opener=private) as file:
            file.write(json.dumps([time.time_ns(), row, texts], ensure_ascii=False).encode())
    except FileExistsError:
        return False
    return True


def paths(home: str) -> list[str]:
    try:
        return [entry.path for entry in os.scandir(folder(home))]
    except OSError:
        return []


def waiting(home: str, limit: int | None = None) -> list[tuple[str, Entry]]:
    """Read the oldest files, in the order they were written."""
    found = []
    for path in paths(home):
        try:
            with open(path, "rb") as file:
                order, row, texts = json.loads(file.read())
            found.append((order, path, (Row(*row), texts)))
        except (OSError, ValueError, TypeError):
            drop_if_abandoned(path)
    found.sort(key=lambda item: item[:2])
    return [(path, entry) for _, path, entry in found[:limit]]


def remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def drop_if_abandoned(path: str) -> None:
    """An unreadable file is being written, or its hook was killed before it could answer."""
    with suppress(OSError):
        if time.time() - os.path.getmtime(path) > ABANDONED_AFTER_SECONDS:
            os.unlink(path)
