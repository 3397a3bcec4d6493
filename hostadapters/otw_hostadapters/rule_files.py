"""What the hosts' searches for their rules files share."""

import json
import os
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from otw.api import RuleFile
from otw_policies.saved_text import decode_saved

MAX_SETTINGS_BYTES = 1_000_000


def first_of(folder: Path, names: Iterable[str]) -> list[Path]:
    """Where one file switches off the others."""
    return next(([path] for name in names if os.path.isfile(path := folder / name)), [])


def below(folder: Path, suffix: str, within: Path | None = None) -> list[Path]:
    """At any depth. A link to a folder is not entered, since it could lead anywhere.

    If `folder` itself leads out of `within`, it is given unsearched, for otw to refuse by name.
    """
    if within and os.path.isdir(folder) and not folder.resolve().is_relative_to(within.resolve()):
        return [folder]
    walk = os.walk(folder)
    return sorted(
        Path(top, name) for top, _, names in walk for name in names if name.endswith(suffix)
    )


def with_scopes(root: Path, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    """The root and each subfolder, with the `RuleFile.folder` of a file there."""
    yield root, ""
    for folder in folders:
        yield folder, folder.relative_to(root).as_posix()


def rule_files(paths: Iterable[Path], **fields: Any) -> list[RuleFile]:
    return [RuleFile(path=os.fspath(path), **fields) for path in paths if os.path.lexists(path)]


def setting(file: Path, *keys: str) -> list[str]:
    """The name or names under a key of a JSON or TOML file. The host reports a broken one."""
    try:
        if not file.is_file() or file.stat().st_size > MAX_SETTINGS_BYTES:
            return []
        data = file.read_bytes()
        value = tomllib.loads(decode_saved(data)) if file.suffix == ".toml" else json.loads(data)
    except (OSError, ValueError, RecursionError):
        return []
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]
