"""Chooses a model of each class from the catalog of the user's account."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from otw import api  # Not its Model, which a tool call's hook never needs to load.
from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import embedded, tables, text

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from otw.api import Model

EFFORTS = {"small": "low", "mid": "medium", "large": "high"}

BUILT_IN = {"small": "gpt-6-luna", "mid": "gpt-6.2-sol", "large": "gpt-6.3-astra"}
"""From the catalog that Codex 0.177 carries, and uses until it has fetched the account's."""

FAMILIES = {"small": ("luna", "sol", "terra"), "mid": ("sol", "terra"), "large": ("astra",)}
"""No field gives a model's class, so it goes by the last word of its name, in this order."""

UNRANKED = float("inf")


def detect_models(env: Mapping[str, str]) -> Mapping[str, Model]:
    """Name the `small`, `mid` and `large` models. There are always all three."""
    listed = sorted(_listed(env), key=_rank)
    if not listed:
        return {size: api.Model(name=BUILT_IN[size], effort=EFFORTS[size]) for size in EFFORTS}
    return {size: _choose(listed, FAMILIES[size], EFFORTS[size]) for size in EFFORTS}


def _listed(env: Mapping[str, str]) -> list[Mapping[str, Any]]:
    path = os.path.join(host_folder(env, "CODEX_HOME", ".codex"), "models_cache.json")
    try:
        with open(path, "rb") as file:
            catalog = embedded(file.read())
    except OSError:
        return []
    entries = tables(catalog.get("models")) if isinstance(catalog, dict) else []
    return [entry for entry in entries if entry.get("visibility") == "list" and text(entry, "slug")]


def _rank(entry: Mapping[str, Any]) -> tuple[bool, float]:
    priority = entry.get("priority")
    return bool(entry.get("upgrade")), priority if isinstance(priority, int) else UNRANKED


def _choose(listed: Sequence[Mapping[str, Any]], families: Sequence[str], effort: str) -> Model:
    entry = next(
        (entry for family in families for entry in listed if entry["slug"].endswith(f"-{family}")),
        listed[0],
    )
    efforts = [text(level, "effort") for level in tables(entry.get("supported_reasoning_levels"))]
    if efforts and effort not in efforts:  # It would fail the spawn.
        effort = text(entry, "default_reasoning_level") or efforts[0]
    return api.Model(name=entry["slug"], effort=effort)
