"""Matches paths against `.gitignore` patterns, from a project's root."""

from __future__ import annotations

import posixpath
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

MAX_ALTERNATIVES = 32


def matches_path(patterns: Iterable[str], path: str, *, root: str) -> bool:
    """The last pattern that fits decides, and `!` makes it an exception.

    A relative path is taken from the root. Outside the root, only a file's exact name can match.
    Under a Windows root, case is ignored.
    """
    parts, inside = _locate(path, root)
    fold = _on_windows(root)
    matched = False
    for pattern in patterns:
        excepts = pattern.startswith("!")
        if matched == excepts:
            alternatives = expand_braces(pattern.removeprefix("!").strip())
            if any(_fits(each.lower() if fold else each, parts, inside) for each in alternatives):
                matched = not excepts
    return matched


def is_inside(path: str, *, root: str) -> bool:
    return _locate(path, root)[1]


def expand_braces(pattern: str) -> list[str]:
    """Spell out `*.{ts,tsx}`, which git doesn't know but people and models write."""
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) + len(waiting) <= MAX_ALTERNATIVES:
        text = waiting.pop()
        head, _, rest = text.partition("{")
        choices, closed, tail = rest.partition("}")
        if closed and "," in choices:
            waiting += [head + choice + tail for choice in choices.split(",")]
        else:
            done.append(text)
    return done


def _on_windows(root: str) -> bool:
    return root[1:2] == ":" or root.startswith("\\\\")


@lru_cache(maxsize=256)
def _locate(path: str, root: str) -> tuple[tuple[str, ...], bool]:
    """Split a path, from the root if it lies inside, and say whether it does."""
    if _on_windows(root):
        path, root = path.lower().removeprefix("\\\\?\\"), root.lower()
        if path.startswith(f"/{root[0]}/"):
            # Git Bash spells C:\ as /c/.
            path = root[:2] + path[2:]
    path, root = path.replace("\\", "/"), root.replace("\\", "/")
    base = posixpath.normpath(root or "/.root").rstrip("/") + "/"
    absolute = path.startswith(("/", "~", "$")) or path[1:2] == ":"
    path = posixpath.normpath(path if absolute else base + path)
    return tuple(path.removeprefix(base).split("/")), path.startswith(base)


def _fits(pattern: str, parts: Sequence[str], inside: bool) -> bool:
    if "/" not in pattern and "\\" in pattern and "\\[" not in pattern:
        pattern = pattern.replace("\\", "/")
    segments = [each for each in pattern.split("/") if each not in ("", ".")]
    if not segments:
        return False
    if "/" not in pattern.rstrip("/"):
        segments.insert(0, "**")
    if segments[0] == "~":
        return not inside and _walk(["**", *segments[1:]], parts)
    if segments[-1] == "**":
        segments[-1] = "*"
    elif pattern.endswith("/"):
        segments.append("*")
    if inside:
        return _walk(segments, parts)
    return segments == ["**", parts[-1]]


def _walk(segments: Sequence[str], parts: Sequence[str]) -> bool:
    """The segments match the path, or a directory above it."""
    reached = [0]
    for segment in segments:
        if segment == "**":
            reached = list(range(reached[0], len(parts)))
        else:
            reached = [at + 1 for at in reached if at < len(parts) and _names(segment, parts[at])]
        if not reached:
            return False
    return True


def _names(segment: str, name: str) -> bool:
    # Equality comes first, since web frameworks have directories called `[slug]`.
    if segment == name:
        return True
    if "\\" in segment:
        return segment.replace("\\", "") == name
    if "?" in segment or "[" in segment:
        return fnmatchcase(name, segment)
    if "*" not in segment:
        return False
    head, *middle, tail = segment.split("*")
    at, end = len(head), len(name) - len(tail)
    if at > end or not name.startswith(head) or not name.endswith(tail):
        return False
    for piece in middle:
        at = name.find(piece, at, end)
        if at < 0:
            return False
        at += len(piece)
    return True
