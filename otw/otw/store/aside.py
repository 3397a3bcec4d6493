"""Hosts' events that came while the database could not even be read.

Without its key they cannot be spooled as rows. They wait here, redacted, to go through the
pipeline when it can be read again.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from otw.files import make_folder, private
from otw.store.spool import drop_if_abandoned

FOLDER = "aside"


def put(home: str, name: str, record: dict[str, Any]) -> None:
    """Records are taken up in the order of their names. One of the same name is a copy."""
    make_folder(os.path.join(home, FOLDER))
    path = os.path.join(home, FOLDER, f"{name}.json")
    with suppress(FileExistsError), open(path, "x", encoding="ascii", opener=private) as file:
        file.write(json.dumps(record))


def paths(home: str) -> list[Path]:
    return sorted(Path(home, FOLDER).glob("*.json"))


def take(home: str) -> Iterator[Any]:
    """Yield each record, and delete it once the caller comes back for the next."""
    for path in paths(home):
        try:
            record = json.loads(path.read_bytes())
        except (OSError, ValueError):
            drop_if_abandoned(str(path))
            continue
        yield record
        path.unlink(missing_ok=True)
