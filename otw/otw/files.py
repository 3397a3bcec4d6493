"""Private files and folders, and SQLite connections to them."""

import os
import sqlite3
from typing import Literal

BACKUPS = "backups"
DAMAGED = "damaged"

_URI_ESCAPES = str.maketrans({"%": "%25", "?": "%3f", "#": "%23"})


def make_folder(path: str) -> None:
    """Create a folder, and any that it lies in, for the user alone."""
    if not os.path.isdir(path):
        parent = os.path.dirname(os.path.abspath(path))
        if parent != os.path.abspath(path):  # A drive that is not there is its own parent.
            make_folder(parent)
        os.makedirs(path, 0o700, exist_ok=True)


def private(path: str, flags: int) -> int:
    """An `opener` for `open` that creates files for the user alone."""
    return os.open(path, flags, 0o600)


def connect(path: str, mode: Literal["ro", "rw"], timeout: float = 0.2) -> sqlite3.Connection:
    """Open a database that exists. Transactions are the caller's to begin."""
    location = os.path.abspath(path).replace(os.sep, "/").translate(_URI_ESCAPES)
    uri = f"file://{'' if location.startswith('/') else '/'}{location}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=timeout, isolation_level=None)
