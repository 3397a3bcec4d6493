"""Reads a host's files at a cost that does not grow with them."""

import os
from pathlib import Path

from otw_policies.saved_text import decode_saved

MAX_SAVED_BYTES = 4 * 1024 * 1024


def tail(path: Path | str, size: int) -> bytes:
    """Give up to `size` bytes, which may start in mid-line. An unreadable file gives none."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            start = max(0, (end := file.seek(0, os.SEEK_END)) - size)
            file.seek(start)
            return file.read(end - start)
    except OSError:
        return b""


def read_saved(path: Path | str) -> str:
    """Read a file that a person may have saved, such as settings. An unreadable one is empty."""
    return decode_saved(tail(path, MAX_SAVED_BYTES), "replace")
