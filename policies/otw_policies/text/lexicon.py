"""The word lists in `lists/`, one file for each language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

READABLE = ("en", "ko", "ja", "zh")
"""The languages whose rules and requests otw can read."""


@cache
def listed(name: str, *languages: str) -> frozenset[str]:
    """A list's entries in the given languages, or in all that are readable."""
    lists = (_file(code).get(name, "") for code in languages or READABLE)
    return frozenset(entry.replace("_", " ") for each in lists for entry in each.split())


def foreign(name: str) -> dict[str, frozenset[str]]:
    """A list's entries for each language that is only recognized."""
    return {code: frozenset(entries.split()) for code, entries in _file("others")[name].items()}


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "lists" / f"{name}.toml").read_text("utf-8"))
