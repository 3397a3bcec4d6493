"""A trial of `otw bench`: `codex exec` in a throwaway home that holds the trial's hook."""

import json

from otw.api import Context, Trial, TrialResult, Unavailable
from otw_hostadapters.codex import home, judge, judge_seal
from otw_hostadapters.codex.config import config_for
from otw_hostadapters.payloads import text
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Program, open_program
from otw_hostadapters.wiring.hook_table import Group

TRIAL_SECONDS = 300


def run_trial(trial: Trial, hook: Group, context: Context) -> TrialResult:
    env = context.env
    if (config := config_for("", env)) is None:  # The trial might go to another provider.
        raise Unavailable("failed")
    if home.login_in_keyring(config, env):
        raise Unavailable("login-in-keyring")
    with open_program("codex", home.moved(env), TRIAL_SECONDS) as cli:
        folder = home.furnish(cli, config, env, "model_reasoning_effort")
        hooks = json.dumps({"hooks": {"UserPromptSubmit": [hook]}})
        (folder / "hooks.json").write_text(hooks, "utf-8")
        catalog = judge.read_catalog(cli)
        model = trial.model or text(config, "model") or judge.default_model(env, config, catalog)
        options = _options(cli, trial.rules) | judge.model_options(cli, catalog, model)
        finished = judge.execute(cli, options, trial.prompt)
    answer = judge.read_answer(finished, context)
    usages = [event.get("usage") for event in cli_judge.json_objects(finished.stdout)]
    read = sum(cli_judge.count_tokens(usage, ["input_tokens"]) for usage in usages)
    written = sum(cli_judge.count_tokens(usage, ["output_tokens"]) for usage in usages)
    return TrialResult(answer=answer, model=model, input_tokens=read, output_tokens=written)


def _options(cli: Program, rules: str) -> judge_seal.Options:
    options = judge_seal.seal()
    del options["model_reasoning_effort"]
    options["hooks"] = ("--enable", "hooks")
    # The throwaway home holds one hook, the trial's own.
    options[""] = (*judge_seal.FLAGS, "--dangerously-bypass-hook-trust")
    if rules:
        size = (cli.cwd / "AGENTS.md").write_bytes(rules.encode())
        options |= judge_seal.setting("project_doc_max_bytes", str(size))
    return options
