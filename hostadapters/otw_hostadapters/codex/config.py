"""Codex's settings, and the providers that they can lead to."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import merged, table, text
from otw_hostadapters.providers import UNKNOWN, Provider
from otw_hostadapters.tails import read_saved

Config = Mapping[str, Any]

OPENAI = "openai"
SYSTEM_FILES = (Path("/etc/codex/config.toml"), Path("/etc/codex/managed_config.toml"))


def codex_folder(env: Mapping[str, str]) -> Path:
    return Path(host_folder(env, "CODEX_HOME", ".codex"))


def read_config(env: Mapping[str, str]) -> Config | None:
    """Read the user's `config.toml` over the system's. `None` means that it is broken."""
    own = _read(codex_folder(env) / "config.toml")
    return None if own is None else merged(system_config(), own)


def system_config() -> Config:
    return merged(*(_read(path) or {} for path in SYSTEM_FILES))


def provider_name(config: Config) -> str:
    return text(config, "model_provider") or OPENAI


def definition(config: Config) -> Config | None:
    """Give the settings of the chosen provider, unless that is OpenAI itself."""
    name = provider_name(config)
    return None if name == OPENAI else table(table(config, "model_providers"), name)


def provider_of(config: Config, env: Mapping[str, str]) -> Provider:
    if (defined := definition(config)) is not None:
        name = provider_name(config)
        return Provider("custom", name, (name, text(defined, "base_url")))
    api = text(config, "openai_base_url") or env.get("OPENAI_BASE_URL", "")
    address = (api, text(config, "chatgpt_base_url"))
    return Provider(OPENAI, "your endpoint" if api else "OpenAI", address)


def session_provider(name: str, env: Mapping[str, str]) -> str:
    """A rollout names its provider, but not the profile. Two that differ on it leave it unknown."""
    if not name:
        return ""
    ids = {provider_of(config, env).id for config in _choices(env) if provider_name(config) == name}
    return ids.pop() if len(ids) == 1 else UNKNOWN


def config_for(provider: str, env: Mapping[str, str]) -> Config | None:
    """Find the settings with which Codex talks to `provider`."""
    fitting = (it for it in _choices(env) if provider in ("", provider_of(it, env).id))
    return next(fitting, None)


def _choices(env: Mapping[str, str]) -> Iterator[Config]:
    """Yield the usual settings, then what `--profile` and `-c model_provider` can make of them."""
    if (usual := read_config(env)) is None:
        return
    inline = table(usual, "profiles")
    usual = merged(usual, table(inline, text(usual, "profile")))
    files = sorted(codex_folder(env).glob("*.config.toml"))
    profiles = [*(table(inline, name) for name in inline), *(_read(file) or {} for file in files)]
    yield usual
    yield from (merged(usual, profile) for profile in profiles)
    # The usual model is the usual provider's, so it is left out.
    for name in (OPENAI, *table(usual, "model_providers")):
        yield {**usual, "model_provider": name, "model": ""}


def _read(path: Path) -> Config | None:
    saved = read_saved(path)
    try:
        return tomllib.loads(saved)
    except ValueError:
        return _read_newer(saved)


def _read_newer(saved: str) -> Config | None:
    """Codex takes TOML 1.1, which only this library reads, at ten times the cost."""
    try:
        return tomlkit.parse(saved).unwrap()
    except ValueError:
        return None
