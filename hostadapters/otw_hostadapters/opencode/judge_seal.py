"""Hides the user's OpenCode settings from a judge's call, but for how it reaches a model."""

import json
from collections.abc import Mapping
from pathlib import Path

from otw_hostadapters.homes import host_folder
from otw_hostadapters.opencode.config import CONFIG_FILES, model_settings
from otw_hostadapters.opencode.folders import data_folder
from otw_hostadapters.payloads import table
from otw_hostadapters.running.process import Program
from otw_hostadapters.wiring.settings import setting

AGENT = "otw-judge"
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


def is_sealable(env: Mapping[str, str]) -> bool:
    """Nothing hides settings in `~/.opencode`."""
    always_read = Path(host_folder(env, "", ".opencode"))
    return not any((always_read / name).exists() for name in CONFIG_FILES)


def keeps_login(model: str, env: Mapping[str, str]) -> bool:
    """The seal loses a login that a plugin or the database holds."""
    if not (provider := model.partition("/")[0]):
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
