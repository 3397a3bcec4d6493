"""A trial of `otw bench`: `claude -p` with the user's login, and nothing else of theirs."""

import json
from collections.abc import Mapping
from typing import Any

from otw.api import Context, Trial, TrialResult
from otw_hostadapters.claude.judge import (
    LOGIN_KEY,
    SEAL_ENV,
    TOKEN_FIELDS,
    read_result,
    user_settings,
)
from otw_hostadapters.payloads import table, text
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import open_program
from otw_hostadapters.wiring.hook_table import Group

TRIAL_SECONDS = 300

# The judge's `--safe-mode` would switch the trial's own hook off too. With no sources, the user's
# hooks, plugins and CLAUDE.md files stay out, and their login settings are handed over below.
SEAL = (
    *("--setting-sources", ""),
    *("--tools", ""),
    *("--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    *("--permission-mode", "default"),
    *("--max-turns", "1"),
)
MODEL_KEYS = ("model", "effortLevel")
TRIAL_ENV = SEAL_ENV | {
    "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "",
    "CLAUDE_CODE_PLUGIN_DIRS": "",
    # The temporary folder may lie inside a repository.
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",
}


def run_trial(trial: Trial, hook: Group, context: Context) -> TrialResult:
    settings = _carried(user_settings(context.env)) | {"hooks": {"UserPromptSubmit": [hook]}}
    with open_program("claude", {**context.env, **TRIAL_ENV}, TRIAL_SECONDS) as cli:
        args = ["-p", *SEAL, "--output-format", "json"]
        args += ("--settings", cli.write("settings.json", json.dumps(settings)))
        if trial.model:
            args.append(f"--model={trial.model}")
        if trial.rules:
            # The project's own CLAUDE.md would bring those of the folders above it along.
            (folder := cli.cwd.with_name("rules")).mkdir()
            (folder / "CLAUDE.md").write_bytes(trial.rules.encode())
            args.append(f"--add-dir=../{folder.name}")
        result = read_result(cli.run(args, trial.prompt))
    if result.get("is_error"):
        raise cli_judge.failure(f"{result.get('api_error_status')} {result.get('result')}")
    written = cli_judge.count_tokens(result.get("usage"), ["output_tokens"])
    price = result.get("total_cost_usd")
    return TrialResult(
        answer=text(result, "result"),
        model=", ".join(table(result, "modelUsage")),
        input_tokens=cli_judge.count_tokens(result.get("usage"), TOKEN_FIELDS) - written,
        output_tokens=written,
        dollars=price if isinstance(price, int | float) else None,
    )


def _carried(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Pick the settings that say how the user signs in, and to which model."""
    kept = {key: it for key, it in settings.items() if key in MODEL_KEYS or LOGIN_KEY.search(key)}
    return kept | {"env": {**table(settings, "env"), **TRIAL_ENV, "OTW_OFF": "1"}}
