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
    return frozenset(entry for each in lists for entry in entries(each))


def table(file: str, *keys: str) -> dict[str, tuple[str, ...]]:
    """The lists of one of a file's tables, by name. It is empty if the file has no such table."""
    lists = _file(file)
    for key in keys:
        lists = lists.get(key, {})
    return {name: entries(each) for name, each in lists.items()}


def entries(text: str) -> tuple[str, ...]:
    """White space parts a list's entries, and an underscore joins the words of a phrase."""
    return tuple(entry.replace("_", " ") for entry in text.split())


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "lists" / f"{name}.toml").read_text("utf-8"))
