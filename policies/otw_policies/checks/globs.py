"""Matches paths against `.gitignore` patterns, from a project's root."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

MAX_ALTERNATIVES = 32

_WILDCARDS = frozenset("*?[\\")


class Spot(NamedTuple):
    """A path, split from the root if it lies inside."""

    parts: tuple[str, ...]
    inside: bool
    folded: bool
    """It is under a Windows root, where case is ignored."""

    def __str__(self) -> str:
        return "/".join(self.parts)

    def as_folder(self) -> "Spot":
        """A file in it, by which to ask whether patterns cover the folder."""
        return self._replace(parts=(*self.parts, "\0"))

    def index_keys(self) -> Iterator[str]:
        """What to look it up by, among patterns filed under their own."""
        yield ""
        for part in map(str.lower, self.parts):
            yield part
            yield "." + part.rpartition(".")[2]


class _Pattern(NamedTuple):
    segments: list[str]
    key: str
    piece: str
    """In lower case, its longest text without a wildcard."""

    def fits(self, spot: Spot) -> bool:
        segments = [each.lower() for each in self.segments] if spot.folded else self.segments
        if segments[0] == "~":
            return not spot.inside and _walk(["**", *segments[1:]], spot.parts)
        return _walk(segments, spot.parts) if spot.inside else segments == ["**", spot.parts[-1]]


class Globs:
    """The last pattern that fits decides, and `!` makes it an exception.

    Exceptions alone, or no patterns, cover the rest of the project.
    Outside the root, only a file's exact name can match.
    """

    def __init__(self, patterns: Iterable[str], *, less: Iterable[Sequence[str]] = ()) -> None:
        """They cover nothing that one of the lists in `less` does."""
        self._less = [Globs(each) for each in less]
        self._patterns = [
            (pattern.startswith("!"), _parse(pattern.removeprefix("!").strip()))
            for pattern in patterns
        ]
        self.throughout = all(excepts for excepts, _ in self._patterns)

    def cover(self, spot: Spot) -> bool:
        matched = self.throughout and spot.inside
        path = str(spot).lower()
        for excepts, alternatives in self._patterns:
            for each in alternatives:
                # Most patterns lack a piece that any match has, which is quick to see.
                if matched == excepts and each.piece in path and each.fits(spot):
                    matched = not excepts
        return matched and not any(each.cover(spot) for each in self._less)

    def index_keys(self) -> set[str]:
        """Every path that they cover has one of these among its own."""
        wanted = (each for excepts, group in self._patterns if not excepts for each in group)
        return {each.key for each in wanted} or {""}


def matches_path(patterns: Sequence[str], path: str, *, root: str) -> bool:
    return bool(patterns) and Globs(patterns).cover(locate(path, root))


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


def locate(path: str, root: str) -> Spot:
    """A relative path is taken from the root."""
    if folded := root[1:2] == ":" or root.startswith("\\\\"):
        path, root = path.lower().removeprefix("\\\\?\\"), root.lower()
        if path.startswith(f"/{root[0]}/"):
            # Git Bash spells C:\ as /c/.
            path = root[:2] + path[2:]
    path, root = path.replace("\\", "/"), root.replace("\\", "/")
    base = posixpath.normpath(root or "/.root").rstrip("/") + "/"
    absolute = path.startswith(("/", "~", "$")) or path[1:2] == ":"
    path = posixpath.normpath(path if absolute else base + path)
    if path == base[:-1]:
        return Spot((), True, folded)
    return Spot(tuple(path.removeprefix(base).split("/")), path.startswith(base), folded)


def _key(pattern: str) -> str:
    segments = [each for each in pattern.lower().split("/") if each not in ("", ".", "~")]
    if literal := [each for each in segments if _WILDCARDS.isdisjoint(each)]:
        return max(literal, key=len)
    _, dot, suffix = "".join(segments[-1:]).rpartition(".")
    return dot + suffix if dot and _WILDCARDS.isdisjoint(suffix) and "]" not in suffix else ""


def _parse(pattern: str) -> list[_Pattern]:
    """One for each of its alternatives."""
    found = []
    for text in expand_braces(pattern):
        if segments := _segments(text):
            plain = (each for each in segments if each != "~" and not {*"?[\\"} & {*each})
            pieces = (piece for each in plain for piece in each.lower().split("*"))
            found.append(_Pattern(segments, _key(text), max(pieces, key=len, default="")))
    return found


def _segments(pattern: str) -> list[str]:
    if "/" not in pattern and "\\" in pattern and "\\[" not in pattern:
        pattern = pattern.replace("\\", "/")
    segments = [each for each in pattern.split("/") if each not in ("", ".")]
    if segments and "/" not in pattern.rstrip("/"):
        segments.insert(0, "**")
    if not segments or segments[0] == "~":
        return segments
    if segments[-1] == "**":
        return [*segments[:-1], "*"]
    return [*segments, "*"] if pattern.endswith("/") else segments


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
