"""Reads a host's JSON, in which any field may be missing or of another type."""

import json
import os
from collections.abc import Mapping
from typing import Any

SUBJECT_FIELDS = ("description", "plan", "title", "task_name", "file_path", "url", "query")


def text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def required(fields: Mapping[str, Any], name: str) -> str:
    """Read a string without which the payload is malformed."""
    value = fields.get(name)
    if not isinstance(value, str):
        raise ValueError(f"the payload's {name} is missing, or is not a string")
    return value


def table(fields: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = fields.get(name)
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Mapping[str, Any]]:
    """Keep the objects of a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def embedded(document: str | bytes) -> Any:
    """Parse JSON that came inside a payload or beside it. Broken JSON gives `None`."""
    try:
        return json.loads(document)
    except (ValueError, RecursionError):
        return None


def directory(*candidates: str) -> str:
    """Pick the first absolute path. A relative one would depend on where the hook was started."""
    return next(filter(os.path.isabs, candidates), "")


def absolute(path: str, cwd: str) -> str:
    return os.path.normpath(os.path.join(cwd, path)) if path else ""


def paths(cwd: str, *given: str) -> tuple[str, ...]:
    return tuple(absolute(path, cwd) for path in given if path)


def subject(arguments: Mapping[str, Any]) -> str:
    """Say what a call that has no command line is about."""
    return next(filter(None, (text(arguments, name) for name in SUBJECT_FIELDS)), "")


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Lay settings over one another, table by table. The last wins."""
    result: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            result[key] = merged(table(result, key), value) if isinstance(value, dict) else value
    return result
