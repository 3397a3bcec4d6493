"""What an install found, kept so that uninstall can put it back. Uninstall works without it."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import embedded
from otw_hostadapters.wiring.files import Unchangeable, UserFile


class Receipt:
    """About one file of a host's. With no `cache` folder, nothing is kept."""

    def __init__(self, about: Path, cache: str) -> None:
        name = hashlib.sha256(os.fsencode(about)).hexdigest()[:16]
        self._path = Path(cache, f"install-{name}.json") if cache else None

    def read(self) -> dict[str, Any]:
        try:
            facts = self._path and embedded(self._path.read_bytes())
        except OSError:
            return {}
        return facts if isinstance(facts, dict) else {}

    def write(self, facts: Mapping[str, Any]) -> None:
        if self._path and facts:
            with suppress(OSError, Unchangeable):
                for folder in (self._path.parent.parent, self._path.parent):
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                UserFile(self._path).write(json.dumps(facts))

    def discard(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()


def missing_folders(file: Path) -> list[str]:
    """List the folders that writing a file would make, innermost first."""
    return [str(folder) for folder in file.parents if not folder.exists()]


def remove_folders(folders: Iterable[str]) -> None:
    for folder in folders:
        with suppress(OSError):  # The host has moved in since.
            os.rmdir(folder)
