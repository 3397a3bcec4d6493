"""Find installed plugins by their entry points. None is imported to tell."""

from contextlib import suppress
from functools import cache
from importlib.metadata import Distribution, distributions

BUILT_IN = "off-the-wall"
_PREFIX = "otw."


@cache
def installed() -> dict[tuple[str, str], tuple[str, str]]:
    """By stage and name, each plugin's module and distribution. The first on the path wins."""
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for distribution in distributions():
        # One package's broken metadata must not switch otw off.
        with suppress(ValueError, TypeError, AttributeError, KeyError):
            found = _plugins_of(distribution) | found
    return found


def _plugins_of(distribution: Distribution) -> dict[tuple[str, str], tuple[str, str]]:
    entries = [entry for entry in distribution.entry_points if entry.group.startswith(_PREFIX)]
    package = distribution.name.replace("_", "-") if entries else ""
    return {
        (entry.group.removeprefix(_PREFIX), entry.name): (
            ":".join(filter(None, (entry.module, entry.attr))),
            package,
        )
        for entry in entries
    }
