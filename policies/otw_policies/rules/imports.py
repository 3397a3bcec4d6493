"""The `@path` by which a rules file takes in another."""

import re

_IMPORT = re.compile(r"(?<![^\s*_(])@((?:\\ |[^\s`*()])+)")
_PROSE = re.compile(r"(?:\.(?:md|mdc|markdown|txt)|rules)$", re.IGNORECASE)


def imports_in(text: str) -> list[str]:
    """Only those of prose. Source code and settings hold no rules, and may hold secrets."""
    paths = (found.partition("#")[0].rstrip(".,;:!?") for found in _IMPORT.findall(text))
    return [path.replace("\\ ", " ") for path in paths if _PROSE.search(path)]
