"""A throwaway `CODEX_HOME` that shares only the user's login.

Nothing else keeps the user's own AGENTS.md out of a call.
"""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from otw_hostadapters.codex.config import Config, codex_folder, definition, system_config
from otw_hostadapters.homes import share
from otw_hostadapters.payloads import table, text
from otw_hostadapters.running.process import Program

NAME = "codex"
"""It lies beside the working directory, and is removed with it."""
LOGIN_FILES = ("auth.json", ".env")
OWN_INSTRUCTIONS = ("AGENTS.md", "AGENTS.override.md")
LOGIN_KEY = re.compile(r"provider|url|auth|login|workspace_id|system_proxy|identity")
"""Without these settings Codex would sign in some other way, or not at all."""


def moved(env: Mapping[str, str]) -> dict[str, str]:
    """The variables for a program whose home is furnished here."""
    kept = {name: value for name, value in env.items() if name != "CODEX_SQLITE_HOME"}
    return kept | {"CODEX_HOME": f"../{NAME}"}


def furnish(cli: Program, config: Config, env: Mapping[str, str], *more: str) -> Path:
    """Make the home, with the settings for the login and any `more`."""
    own, home = codex_folder(env), cli.cwd.with_name(NAME)
    home.mkdir()
    kept = for_login(config) | {key: config[key] for key in more if key in config}
    kept["features"] = for_login(table(config, "features"))
    kept["mcp_servers"] = system_servers_off()
    if catalog := text(config, "model_catalog_json"):
        kept["model_catalog_json"] = str(own / Path(catalog).expanduser())
    (home / "config.toml").write_text(tomlkit.dumps(kept), "utf-8")
    with suppress(FileNotFoundError):
        shutil.copy(own / "models_cache.json", home)
    for name in LOGIN_FILES:
        share(own / name, home)
    return home


def login_in_keyring(config: Config, env: Mapping[str, str]) -> bool:
    """The keyring files a login under the path of its home, so no other home can use it."""
    provider = definition(config)
    needed = (provider is None or provider.get("requires_openai_auth")) and not env.get(
        "CODEX_API_KEY"
    )
    store = config.get("cli_auth_credentials_store")
    in_file = (codex_folder(env) / "auth.json").exists()
    return bool(needed) and (store == "keyring" or (store == "auto" and not in_file))


def has_instructions(env: Mapping[str, str]) -> bool:
    return any((codex_folder(env) / name).exists() for name in OWN_INSTRUCTIONS)


def for_login(settings: Config) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if LOGIN_KEY.search(key)}


def system_servers_off() -> dict[str, Any]:
    """A system's settings are read from any home, and each server must be switched off by name."""
    return {name: {"enabled": False} for name in table(system_config(), "mcp_servers")}
