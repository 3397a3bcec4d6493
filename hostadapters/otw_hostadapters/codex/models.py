"""Chooses a model of each class from the catalog of the user's account."""

from collections.abc import Mapping, Sequence
from typing import Any

from otw.api import Model
from otw_hostadapters.codex.config import codex_folder
from otw_hostadapters.payloads import embedded, tables, text
from otw_hostadapters.tails import read_saved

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
        return {size: Model(name=BUILT_IN[size], effort=EFFORTS[size]) for size in EFFORTS}
    return {size: _choose(listed, FAMILIES[size], EFFORTS[size]) for size in EFFORTS}


def _listed(env: Mapping[str, str]) -> list[Mapping[str, Any]]:
    catalog = embedded(read_saved(codex_folder(env) / "models_cache.json"))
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
    return Model(name=entry["slug"], effort=effort)
