"""Find installed plugins. `importlib.metadata` would cost the hook a quarter of its time."""

from __future__ import annotations

import os
import sys
from functools import cache

_GROUP = "[otw."


@cache
def installed() -> dict[tuple[str, str], tuple[str, str]]:
    """By stage and name, each plugin's module and distribution. The first on the path wins."""
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for folder in sys.path:
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            if name.endswith((".dist-info", ".egg-info")):
                distribution = name.rpartition(".")[0].partition("-")[0].replace("_", "-")
                for stage, plugin, module in _read(f"{folder}/{name}/entry_points.txt"):
                    found.setdefault((stage, plugin), (module, distribution))
    return found


def _read(path: str) -> list[tuple[str, str, str]]:
    try:
        with open(path, "rb", buffering=0) as file:
            text = file.read().decode("utf-8", "replace").lstrip("\ufeff")
    except OSError:
        return []
    entries, stage = [], ""
    for line in map(str.strip, text.splitlines() if _GROUP in text else ()):
        if line.startswith("["):
            stage = line[len(_GROUP) : -1] if line.startswith(_GROUP) else ""
        elif stage and "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            entries.append((stage, name.strip(), target.partition("[")[0].strip()))
    return entries
