"""Which files hold a project's or the user's rules, and their text."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

import attrs

from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
from otw.plugin_host.results import many, optional
from otw_events.rules import RuleFile
from otw_events.values import Voice
from otw_policies.rules_file import MAX_FILE_BYTES
from otw_policies.saved_text import decode_saved

MAX_FILES = 1000
MAX_FOLDERS = 3000
IMPORT_DEPTH = 5
TEAM_FOLDER = ".otw-team"
MAX_TEAM_FILE_BYTES = 32_000
TEAM = "team"
"""The `format` of a team's file."""
VENDORED = frozenset({"node_modules", "vendor", "third_party", "site-packages", "venv", ".venv"})


@attrs.define
class Source:
    """One file, with what every host that reads it says of it."""

    path: Path
    name: str
    """From the project's root, or else absolute."""
    within: Path | None
    """The folder that its links and imports must not leave. None for the user's own files."""
    format: str = "markdown"
    voice: Voice = "file"
    folder: str = ""
    depths: dict[str, int] = attrs.Factory(dict)
    """By host that loads it, how deep that follows its imports."""
    via: str = ""
    """The name of the file whose imports lead to it."""
    text: str = ""
    problem: str = ""


def found_by_hosts(
    plugins: Plugins, root: Path | None, folders: Sequence[Path] = ()
) -> list[Source]:
    """With no `root`, the user's own files. Raises `PluginFault`."""
    sources: dict[str, Source] = {}
    for host in sorted(name for stage, name in installed() if stage == "rules"):
        plugin, check = plugins.get("rules", host), optional(many(RuleFile, MAX_FILES))
        if root is None:
            files = plugin.call("otw_user_rules", check)
        else:
            files = plugin.call("otw_project_rules", check, root=root, folders=folders)
        for file in files or ():
            if (source := sources.get(file.path)) is None:
                source = sources[file.path] = source_at(Path(file.path), root)
                source.format, source.folder = file.format, file.folder
                source.voice = "agent" if file.by_agent else "file"
            if file.loaded:
                source.depths[host] = file.imports
    return list(sources.values())


def source_at(path: Path, root: Path | None) -> Source:
    if root and path.is_relative_to(root):
        return Source(path, path.relative_to(root).as_posix(), root)
    # A folder above the project may be a repository too.
    above = (
        next((folder for folder in root.parents if path.is_relative_to(folder)), None)
        if root
        else None
    )
    return Source(path, os.fspath(path), above if above and (above / ".git").exists() else None)


def team_files(root: Path) -> list[Source]:
    folder = root / TEAM_FOLDER
    if not os.path.isdir(folder):
        return []
    if not _stays_within(folder, root):
        return [Source(folder, TEAM_FOLDER, root, TEAM, "team", problem=_LEADS_OUT)]
    return [
        Source(path, f"{TEAM_FOLDER}/{path.name}", root, TEAM, "team", problem=problem)
        for path in sorted(folder.iterdir())
        if (problem := _misplaced(path)) or path.suffix.lower() == ".toml"
    ]


def _misplaced(path: Path) -> str:
    """Rules that nobody would get must not pass a team's CI."""
    if path.name.lower().endswith(".toml.txt"):
        return "is not read, since its name does not end in .toml"
    if not path.is_symlink() and path.is_dir() and any(path.glob("*.toml")):
        return f"is a folder, and is not read. Move its rules up to {TEAM_FOLDER}"
    return ""


def subfolders(root: Path) -> list[Path]:
    """Those of the project itself, nearest first: not hidden, vendored, or another repository's."""
    found = [root]
    for folder in found:
        if len(found) >= MAX_FOLDERS:
            break
        inner = next(os.walk(folder), ("", [], []))[1]
        paths = (folder / name for name in sorted(inner) if name[0] != "." and name not in VENDORED)
        found += (p for p in paths if not (p.is_symlink() or os.path.lexists(p / ".git")))
    return found[1:MAX_FOLDERS]


def folders_of(names: Iterable[str], root: Path) -> list[Path]:
    """The subfolders that these files of the project lie in."""
    parents = {parent for name in names if not os.path.isabs(name) for parent in Path(name).parents}
    return sorted(root / each for each in parents if each.parts and not str(each).startswith("."))


def loaded(
    tops: Sequence[Source], root: Path | None, imports_of: Callable[[Source], Collection[str]]
) -> list[Source]:
    """The files with their text, and then those that they import."""
    sources = {source.path: attrs.evolve(source, depths=dict(source.depths)) for source in tops}
    for number, source in enumerate(sources.values()):
        _load(source, is_too_many=number >= MAX_FILES)
    level = [source for source in sources.values() if source.voice == "file"]
    for _ in range(IMPORT_DEPTH):
        reached = (each for source in level for each in _imported(source, imports_of(source), root))
        level = []
        for each in reached:
            if (known := sources.setdefault(each.path, each)) is each:
                _load(each, is_too_many=len(sources) > MAX_FILES)
            if known is each or not each.depths.keys() <= known.depths.keys():
                known.depths = each.depths | known.depths
                level.append(known)
    return list(sources.values())


def _imported(source: Source, names: Collection[str], root: Path | None) -> Iterator[Source]:
    for name in (name for name in names if "\0" not in name):
        path = Path(os.path.normpath(source.path.parent / os.path.expanduser(name)))
        # Whether a file outside exists is none of the repository's business.
        if os.path.lexists(path) or (source.within and not path.is_relative_to(source.within)):
            depths = {host: depth - 1 for host, depth in source.depths.items() if depth}
            found = attrs.evolve(source_at(path, root), via=source.via or source.name)
            yield attrs.evolve(found, within=source.within, folder=source.folder, depths=depths)


_LEADS_OUT = "leads outside the repository, so it is not read"


def _stays_within(path: Path, folder: Path) -> bool:
    real, top = Path(os.path.realpath(path)), os.path.realpath(folder)
    return real.is_relative_to(top) and ".git" not in map(str.lower, real.relative_to(top).parts)


def _load(source: Source, *, is_too_many: bool) -> None:
    if source.problem:
        return
    limit = MAX_TEAM_FILE_BYTES if source.format == TEAM else MAX_FILE_BYTES
    try:
        if is_too_many:
            source.problem = f"is past the limit of {MAX_FILES:,} files"
        elif source.within and not _stays_within(source.path, source.within):
            source.problem = _LEADS_OUT
        elif not source.path.is_file():
            source.problem = "is no file"
        elif source.path.stat().st_size > limit:
            source.problem = f"is over {limit:,} bytes"
        else:
            source.text = text_of(source.path.read_bytes())
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        source.problem = f"is not UTF-8 (line {line}). Save it as UTF-8"
    except OSError as error:
        source.problem = f"cannot be read ({error.strerror})"


def text_of(data: bytes) -> str:
    return decode_saved(data).replace("\r\n", "\n").replace("\r", "\n")
