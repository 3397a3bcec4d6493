"""Where a host keeps its sessions, and in which order to read them."""

import os
import stat
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from otw.api import Skipped

SUFFIXES = (".jsonl", ".jsonl.zst")
INDEXES = frozenset({"history.jsonl", "session_index.jsonl"})
"""Lists that hosts keep in their own folder. They only repeat what the sessions hold."""


class SessionFile(NamedTuple):
    path: Path
    written: datetime


def session_files(
    root: Path | None, usual: str, inner: Sequence[str]
) -> Iterator[SessionFile | Skipped]:
    """Find the sessions under `root`, or under the `usual` host folder, which need not exist.

    `inner` names the history folders inside a host's own folder.
    """
    folders = [folder for name in inner if os.path.lexists(folder := Path(root or usual, name))]
    if not folders and root is not None:
        folders = [root]
    visited: set[str] = set()
    for folder in folders:
        yield from _walk(folder, visited, home=folder == root)


def _walk(path: Path, visited: set[str], *, home: bool = False) -> Iterator[SessionFile | Skipped]:
    try:
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            yield SessionFile(path, datetime.fromtimestamp(status.st_mtime, UTC))
            return
        if (real := os.path.realpath(path)) in visited:  # Links can form a loop.
            return
        visited.add(real)
        with os.scandir(path) as entries:
            children = [
                entry.name
                for entry in entries
                if entry.name.endswith(SUFFIXES) or os.path.isdir(entry)
            ]
    except (OSError, ValueError, OverflowError):
        yield Skipped(path=str(path), reason="unreadable")
        return
    for name in sorted(children, key=lambda name: _place(path, name)):
        if not (home and name in INDEXES):
            yield from _walk(path / name, visited)


def _place(folder: Path, name: str) -> tuple[float, str, bool]:
    """Put older sessions first, as copies are made from them, and a session's folder after it."""
    session = name.partition(".jsonl")[0]
    try:
        written = os.path.getmtime(folder / f"{session}.jsonl")
    except OSError:
        written = 0
    return written, session, session == name
