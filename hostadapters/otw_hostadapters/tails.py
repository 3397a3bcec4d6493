"""Reads the end of a file that a host keeps adding to, at a cost that does not grow with it."""

import os


def tail(path: str, size: int) -> bytes:
    """Give up to `size` bytes, which may start in mid-line. An unreadable file gives none."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read(size)
    except OSError:
        return b""
