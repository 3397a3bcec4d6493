"""Hides the user's OpenCode settings from a judge's call, but for how it reaches a model."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from otw_hostadapters.homes import host_folder
from otw_hostadapters.opencode.folders import config_folder, data_folder, state_folder
from otw_hostadapters.payloads import table, text
from otw_hostadapters.running.process import Program
from otw_hostadapters.wiring.jsonc import parse
from otw_hostadapters.wiring.settings import setting

AGENT = "otw-judge"
CONFIG_FILES = ("config.json", "opencode.json", "opencode.jsonc")
KEPT = ("provider", "model", "enabled_providers", "disabled_providers")
FILE_REFERENCE = re.compile(r"\{file:([^~}][^}]*)\}")
ENV = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_CONFIG": "",
    "OPENCODE_PERMISSION": "",
    "OPENCODE_AUTO_SHARE": "0",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
}
# With this and a `node_modules`, OpenCode does not download its plugin kit into the new folder.
LOCK_FILE = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}


def model_settings(env: Mapping[str, str]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for config in _configs(env):
        merged = _merged(merged, {key: config[key] for key in KEPT if key in config})
    return merged


def usual_model(env: Mapping[str, str]) -> str:
    """Name the user's own model. Left to choose, OpenCode might pick another provider's."""
    if model := text(model_settings(env), "model"):
        return model
    match setting(state_folder(env) / "model.json", "recent"):
        case [{"providerID": str(provider), "modelID": str(name)}, *_]:
            return f"{provider}/{name}"
    return ""


def is_sealable(env: Mapping[str, str]) -> bool:
    """Nothing hides settings in `~/.opencode`."""
    always_read = Path(host_folder(env, "", ".opencode"))
    return not any((always_read / name).exists() for name in CONFIG_FILES)


def keeps_login(env: Mapping[str, str]) -> bool:
    """The seal loses a login that a plugin or the database holds."""
    if not (provider := usual_model(env).partition("/")[0]):
        return False
    return bool(
        table(table(model_settings(env), "provider"), provider).get("options")
        or env.get(f"{provider.upper().replace('-', '_')}_API_KEY")
        or setting(data_folder(env) / "auth.json", provider, "type")
    )


def seal(cli: Program, env: Mapping[str, str], instructions: str) -> dict[str, str]:
    """Give the variables for a call. The settings may hold a key, so they go in no file."""
    folder = cli.cwd.with_name("config") / "opencode"
    (folder / "node_modules").mkdir(parents=True)
    (folder / "package-lock.json").write_text(json.dumps(LOCK_FILE))
    cli.write("instructions.md", instructions)
    prompt = f"{{file:{cli.cwd.with_name('instructions.md').as_posix()}}}"
    agent = {"mode": "primary", "prompt": prompt, "permission": {"*": "deny"}}
    config = model_settings(env) | {"agent": {AGENT: agent}, "share": "disabled", "snapshot": False}
    return ENV | {
        "XDG_CONFIG_HOME": str(folder.parent),
        "OPENCODE_CONFIG_DIR": str(folder),
        "OPENCODE_CONFIG_CONTENT": json.dumps(config, ensure_ascii=False),
    }


def _configs(env: Mapping[str, str]) -> Iterator[Mapping[str, Any]]:
    """Yield the user's settings, those that win last."""
    paths = [config_folder(env) / name for name in CONFIG_FILES]
    paths += map(Path, filter(None, [env.get("OPENCODE_CONFIG")]))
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


def _merged(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merged(earlier.get(key), item) for key, item in later.items()}
    return later
