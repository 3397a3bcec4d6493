"""A trial of `otw bench`: `codex exec` in a throwaway home that shares only the user's login.

Nothing keeps the user's AGENTS.md out of a run in their own home, and a hook could only run there
if their review of hooks were overridden.
"""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from otw.api import Context, Trial, TrialResult, Unavailable
from otw_hostadapters.codex import judge, judge_seal
from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import table, text
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Program, open_program
from otw_hostadapters.wiring.hook_table import Group

TRIAL_SECONDS = 300
HOME = "codex"
"""The throwaway home, beside the working directory, and removed with it."""
LOGIN_FILES = ("auth.json", ".env")
MODEL_KEYS = ("model", "model_reasoning_effort")


def run_trial(trial: Trial, hook: Group, context: Context) -> TrialResult:
    own = Path(host_folder(context.env, "CODEX_HOME", ".codex"))
    config = judge_seal.read_config(context.env)
    if config is None:  # Without it, the trial might go to another provider.
        raise Unavailable("failed")
    env = {name: value for name, value in context.env.items() if name != "CODEX_SQLITE_HOME"}
    with open_program("codex", env | {"CODEX_HOME": f"../{HOME}"}, TRIAL_SECONDS) as cli:
        _furnish(cli.cwd.with_name(HOME), own, config, hook)
        catalog = judge.read_catalog(cli)
        model = trial.model or text(config, "model") or judge.default_model(env, config, catalog)
        options = _options(cli, trial.rules) | {"--model": (f"--model={model}",)}
        if catalog:
            toolless = judge_seal.toolless_catalog(catalog)
            options |= judge_seal.file_setting(cli, "model_catalog_json", toolless)
        finished = judge.execute(cli, options, trial.prompt)
    try:
        answer = judge.read_answer(finished, context)
    except Unavailable as error:
        # The keyring files a login under the path of the home that it belongs to.
        in_keyring = config.get("cli_auth_credentials_store") in ("keyring", "auto")
        if error.reason == "logged-out" and in_keyring and not (own / "auth.json").exists():
            raise Unavailable("login-in-keyring") from error
        raise
    usages = [event.get("usage") for event in cli_judge.json_objects(finished.stdout)]
    read = sum(cli_judge.count_tokens(usage, ["input_tokens"]) for usage in usages)
    written = sum(cli_judge.count_tokens(usage, ["output_tokens"]) for usage in usages)
    return TrialResult(answer=answer, model=model, input_tokens=read, output_tokens=written)


def _furnish(home: Path, own: Path, config: Mapping[str, Any], hook: Group) -> None:
    home.mkdir()
    (home / "hooks.json").write_text(json.dumps({"hooks": {"UserPromptSubmit": [hook]}}), "utf-8")
    kept = _for_login(config) | {"features": _for_login(table(config, "features"))}
    kept |= {key: config[key] for key in MODEL_KEYS if key in config}
    if catalog := text(config, "model_catalog_json"):
        kept["model_catalog_json"] = str(own / os.path.expanduser(catalog))
    (home / "config.toml").write_text("\n".join(_assignments(kept)), "utf-8")
    with suppress(FileNotFoundError):
        shutil.copy(own / "models_cache.json", home)
    # Never a copy: a token that was renewed there would leave the user with a spent one.
    for file in (own / name for name in LOGIN_FILES if (own / name).exists()):
        try:
            (home / file.name).symlink_to(file)
        except OSError:  # Windows reserves symbolic links for administrators and developers.
            (home / file.name).hardlink_to(file)


def _options(cli: Program, rules: str) -> judge_seal.Options:
    options = judge_seal.seal(cli, {})
    del options["model_reasoning_effort"]
    options["hooks"] = ("--enable", "hooks")
    # The throwaway home holds one hook, the trial's own.
    options[""] = (*judge_seal.FLAGS, "--dangerously-bypass-hook-trust")
    if rules:
        size = (cli.cwd / "AGENTS.md").write_bytes(rules.encode())
        options |= judge_seal.setting("project_doc_max_bytes", str(size))
    return options


def _for_login(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if judge_seal.LOGIN_KEY.search(key)}


def _assignments(settings: Mapping[str, Any]) -> list[str]:
    return [f"{judge_seal.quoted(key)} = {_toml(value)}" for key, value in settings.items()]


def _toml(value: object) -> str:
    match value:
        case dict():
            return f"{{{', '.join(_assignments(value))}}}"
        case list():
            return f"[{', '.join(map(_toml, value))}]"
        case bool() | int() | float():
            return str(value).lower()
    return judge_seal.quoted(str(value))
