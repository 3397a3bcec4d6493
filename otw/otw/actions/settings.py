"""Read and change the settings. A change that would make them invalid is never written."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from otw import config
from otw.actions.workspace import Refusal, describe_invalid, invalid_fix
from otw.files import make_folder
from otw.plugin_host.discovery import installed
from otw.store.locks import lock

_AUTO_STAGES = ("judge", "renderer")


def get(home: str, key: str = "") -> Any:
    """A setting by its dotted name, or all. `None` is for one that is unset and has no default."""
    try:
        value: Any = config.load(home).values
    except config.ConfigInvalid as error:
        raise Refusal(describe_invalid(home, error)) from error
    if key:
        _type_of(key)
        for name in key.split("."):
            value = value.get(name) if isinstance(value, dict) else None
    return value


def from_text(home: str, key: str, text: str) -> Any:
    """The value that a person means by what they typed. One entry is added to a list."""
    kind = _type_of(key)
    try:
        value = json.loads(text.lower() if kind is bool else text)
    except (ValueError, RecursionError):
        value = text
    if kind is str:
        return value if isinstance(value, str) else text
    if kind is list and not text.lstrip().startswith("["):
        return list(dict.fromkeys([*get(home, key), text]))
    return value


def change(home: str, values: Mapping[str, Any], expected: Mapping[str, Any] | None = None) -> None:
    """Set these dotted keys, and keep all else. `expected` is what the user saw them as."""
    with _editing(home) as file:
        for key, value in (expected or {}).items():
            if (present := get(home, key)) not in (value, values[key]):
                now = json.dumps(present, ensure_ascii=False)
                raise Refusal(f"nothing was changed, since `{key}` was set to {now} meanwhile.")
        try:
            given = config.given_in(read(home))
        except config.ConfigInvalid as error:
            raise Refusal(f"{describe_invalid(home, error)} Run `otw config edit`.") from error
        for key, value in values.items():
            _type_of(key)
            given = _with(given, key.split("."), value)
        text = json.dumps(given, indent=2, ensure_ascii=False) + "\n"
        _save(file, text.encode("utf-8", "backslashreplace"))


def read(home: str) -> bytes:
    file = Path(config.config_file(home))
    return file.read_bytes() if file.exists() else b"{}\n"


def rewrite(home: str, before: bytes, after: bytes) -> None:
    """Put an edited copy in the file's place, unless the file has changed meanwhile."""
    with _editing(home) as file:
        if read(home) != before:
            raise Refusal("config.json was changed meanwhile, and was left as it is.")
        _save(file, after)


def choices(stage: str) -> list[str]:
    """What `stages.STAGE` may be."""
    names = sorted(name for its_stage, name in installed() if its_stage == stage)
    return ["auto", *names] if stage in _AUTO_STAGES else names


def _type_of(key: str) -> type:
    try:
        return config.type_of(key.split("."))
    except config.ConfigInvalid as error:
        fix = invalid_fix(error)
        hint = fix if fix.endswith("?") else "`otw config get` shows them all."
        raise Refusal(f"there is no setting {json.dumps(key)}. {hint}") from error


def _with(given: Any, key: list[str], value: Any) -> Any:
    if not key:
        return value
    inner = given if isinstance(given, dict) else {}
    return inner | {key[0]: _with(inner.get(key[0]), key[1:], value)}


@contextmanager
def _editing(home: str) -> Iterator[Path]:
    """Yield the file itself, so that a link into a dotfiles folder stays one."""
    make_folder(home)
    with lock(home, "config"):
        yield Path(config.config_file(home)).resolve()


def _save(file: Path, data: bytes) -> None:
    _require_valid(data)
    if file.exists() and not os.access(file, os.W_OK):
        raise Refusal(f"{file} is read-only.")
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(data)
        draft.chmod(file.stat().st_mode if file.exists() else 0o600)
        draft.replace(file)


def _require_valid(data: bytes) -> None:
    try:
        stages = config.parse(data).stages
    except config.ConfigInvalid as error:
        problem = f"nothing was changed, since the new config.json {error}."
        raise Refusal(f"{problem} {invalid_fix(error)}".strip()) from error
    for stage, name in stages.items():
        if name not in choices(stage):
            raise Refusal(
                f"nothing was changed, since no {stage} is named {json.dumps(name)}."
                f" Choose from {', '.join(choices(stage))}."
            )
