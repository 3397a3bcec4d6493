"""OpenCode's settings, as far as they say how it reaches a model."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from otw_hostadapters.opencode.folders import config_folder, state_folder
from otw_hostadapters.payloads import merged, table, tables, text
from otw_hostadapters.providers import Provider
from otw_hostadapters.tails import read_saved
from otw_hostadapters.wiring.jsonc import parse
from otw_hostadapters.wiring.settings import setting

CONFIG_FILES = ("config.json", "opencode.json", "opencode.jsonc")
KEPT = ("provider", "model", "enabled_providers", "disabled_providers")
FILE_REFERENCE = re.compile(r"\{file:([^~}][^}]*)\}")
VARIABLE = re.compile(r"\{env:([^}]+)\}")
FRONT_MATTER = re.compile(r"\A---\r?\n.*?^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)


def model_settings(env: Mapping[str, str], cwd: str = "") -> dict[str, Any]:
    """With no `cwd`, only the user's own."""
    return merged(*({key: it[key] for key in KEPT if key in it} for it in _configs(env, cwd)))


def provider_at(name: str, url: str) -> Provider:
    return Provider("opencode", name, (name, url))


def provider_of(name: str, settings: Mapping[str, Any], env: Mapping[str, str]) -> Provider:
    """A project's settings can give a provider of the same `name` another address."""
    url = text(table(table(table(settings, "provider"), name), "options"), "baseURL")
    return provider_at(name, VARIABLE.sub(lambda found: env.get(found[1], ""), url))


def usual_model(env: Mapping[str, str]) -> str:
    """Name the user's own model. Left to choose, OpenCode might pick another provider's."""
    return text(model_settings(env), "model") or next(_recent_models(env), "")


def model_at(provider: str, wish: str | None, env: Mapping[str, str]) -> str:
    """Choose a `PROVIDER/MODEL` that is at `provider`, if the user's settings lead to any."""
    if not provider:
        return wish or usual_model(env)
    settings = model_settings(env)
    defined = table(settings, "provider")
    listed = (f"{name}/{it}" for name in defined for it in table(table(defined, name), "models"))
    for model in filter(None, (wish, text(settings, "model"), *_recent_models(env), *listed)):
        if provider_of(model.partition("/")[0], settings, env).id == provider:
            return model
    return ""


def command_templates(env: Mapping[str, str], cwd: str) -> Iterator[str]:
    for config in _configs(env, cwd):
        commands = table(config, "command")
        yield from (text(table(commands, name), "template") for name in commands)
    for folder in (config_folder(env), *(above / ".opencode" for above in _project_folders(cwd))):
        for path in folder.glob("command*/**/*.md"):
            yield FRONT_MATTER.sub("", read_saved(path))


def _recent_models(env: Mapping[str, str]) -> Iterator[str]:
    for model in tables(setting(state_folder(env) / "model.json", "recent")):
        if text(model, "providerID") and text(model, "modelID"):
            yield f"{model['providerID']}/{model['modelID']}"


def _project_folders(cwd: str) -> list[Path]:
    """From a repository's root down to `cwd`."""
    folders: list[Path] = []
    for folder in (Path(cwd), *Path(cwd).parents) if cwd else ():
        folders.insert(0, folder)
        if os.path.exists(folder / ".git"):
            break
    return folders


def _configs(env: Mapping[str, str], cwd: str) -> Iterator[Mapping[str, Any]]:
    """Yield the settings, those that win last."""
    paths = [config_folder(env) / name for name in CONFIG_FILES]
    paths += map(Path, filter(None, [env.get("OPENCODE_CONFIG")]))
    for folder in _project_folders(cwd):
        paths += (it / name for it in (folder, folder / ".opencode") for name in CONFIG_FILES[1:])
    if extra := env.get("OPENCODE_CONFIG_DIR"):
        paths += (Path(extra, name) for name in CONFIG_FILES)
    for path in paths:
        if isinstance(config := setting(path), dict):
            yield _anchored(config, path.absolute().parent)
    with suppress(ValueError, RecursionError):
        if isinstance(config := parse(env.get("OPENCODE_CONFIG_CONTENT", "")).value, dict):
            yield config


def _anchored(value: Any, folder: Path) -> Any:
    """`{file:PATH}` is relative to the settings that hold it."""
    if isinstance(value, dict):
        return {key: _anchored(item, folder) for key, item in value.items()}
    if isinstance(value, str):
        return FILE_REFERENCE.sub(lambda found: f"{{file:{(folder / found[1]).as_posix()}}}", value)
    return value
