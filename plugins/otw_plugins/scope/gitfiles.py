"""Reads a repository's own files, so that git need not start and no config can run code."""

import os
from pathlib import Path

from otw_policies.saved_text import decode_saved

MAX_READ = 1 << 18


class Repository:
    """A checkout at `root`, whose worktrees all share the folder `common`."""

    def __init__(self, root: str, common: str) -> None:
        self.root = root
        self.common = common
        self.config = parse_config(self.read("config"))
        self.reflog = self.read("logs/HEAD")
        entry, _, self.first_action = self.reflog.partition("\n")[0].partition("\t")
        fields = entry.split()
        # Git drops old entries, and only the very first starts from nothing.
        whole = len(fields) > 3 and not fields[0].strip("0") and fields[-2].isdecimal()
        self.first_commit = fields[1] if whole else ""
        self.first_second = int(fields[-2]) if whole else 0

    def read(self, name: str) -> str:
        return read_small(os.path.join(self.common, name))

    def stat(self, name: str) -> os.stat_result | None:
        try:
            return os.stat(os.path.join(self.common, name))
        except (OSError, ValueError):
            return None

    def settings(self, section: str, key: str) -> dict[str, str]:
        """Give a key's values by subsection, such as each remote's `url` by the remote's name."""
        return {
            name: value
            for (kind, name, setting), value in self.config.items()
            if (kind, setting) == (section, key)
        }


def find_repository(path: str) -> Repository | None:
    """Open the nearest repository at or above a path, which need not exist."""
    while (repository := open_repository(path)) is None:
        if (parent := os.path.dirname(path)) == path:
            break
        path = parent
    return repository


def open_repository(root: str) -> Repository | None:
    """Open a checkout, a linked worktree, a submodule or a bare repository by its top folder."""
    folder = os.path.join(root, ".git")
    if link := read_small(folder).removeprefix("gitdir:").strip():
        folder = os.path.join(root, link)
    elif not os.path.isdir(folder):
        folder = root
    if not os.path.isfile(os.path.join(folder, "HEAD")):
        return None
    common = os.path.join(folder, read_small(os.path.join(folder, "commondir")).strip())
    if not os.path.isdir(os.path.join(common, "objects")):
        return None
    return Repository(root, os.path.realpath(common))


def parse_config(text: str) -> dict[tuple[str, str, str], str]:
    """Map section, subsection and key to the first value given. Includes are not followed."""
    config: dict[tuple[str, str, str], str] = {}
    section = name = ""
    for line in map(str.strip, text.replace("\r\n", "\n").replace("\\\n", "").split("\n")):
        setting = line
        if line.startswith("["):
            header, _, setting = line[1:].partition("]")
            section, _, name = header.partition(" " if '"' in header else ".")
            section, name = section.lower(), name.strip(' "')
        key, equals, value = setting.partition("=")
        if equals:
            config.setdefault((section, name, key.strip().lower()), _unquote(value))
    return config


def _unquote(value: str) -> str:
    kept = []
    quoted = escaped = False
    for char in value:
        if escaped or char not in '\\"#;' or (quoted and char in "#;"):
            kept.append(char)
        elif char == '"':
            quoted = not quoted
        elif char != "\\":
            break
        escaped = char == "\\" and not escaped
    return "".join(kept).strip()


def read_small(path: str | Path) -> str:
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        return ""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_READ)
        return decode_saved(data, "surrogateescape").replace("\0", "")
    except (OSError, UnicodeError):
        return ""
