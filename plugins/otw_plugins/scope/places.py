"""Working directories, as both scopes see them."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from otw.api import Project

MAX_ENTRIES = 100


def resolve(cwd: Path) -> str:
    """Follow links. Give "" for a relative path, which would depend on where otw was started."""
    path = os.fspath(cwd)
    return os.path.realpath(path) if os.path.isabs(path) and "\0" not in path else ""


def directory_key(path: str) -> str:
    return f"directory:{os.path.normcase(path)}"


def directory_project(path: str) -> Project:
    key = directory_key(path)
    return Project(root=path, keys=(key,), marks=(key, *content_marks(path)), portable=False)


def content_marks(path: str) -> list[str]:
    """Know a folder by the entry in it that has been left alone longest.

    That outlasts a move and a new `.git`. A new folder at the same path never has it, even where
    it is given the old one's inode.
    """
    with suppress(OSError, ValueError):
        stats = (entry.stat(follow_symlinks=False) for entry in _entries(path))
        changed, inode = min((stat.st_ctime_ns, stat.st_ino) for stat in stats)
        return [f"content:{os.stat(path).st_ino}:{inode}:{changed}"]
    return []


def top_folders(root: str) -> list[str]:
    """A folder and those in it, nearest first, up to a number."""
    found = [root]
    for folder in found:
        with suppress(OSError):
            found += sorted(
                entry.path
                for entry in _entries(folder)
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith(".")
            )
        if len(found) >= MAX_ENTRIES:
            break
    return found[:MAX_ENTRIES]


def _entries(path: str) -> list[os.DirEntry[str]]:
    with os.scandir(path) as entries:
        return [entry for entry in islice(entries, MAX_ENTRIES) if entry.name != ".git"]
