"""The `codex` judge: one sealed `codex exec` call, on the user's own login."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from otw.api import (
    JUDGE_INSTRUCTIONS,
    JUDGE_SCHEMA,
    Context,
    Finding,
    Turn,
    Unavailable,
    Verdict,
    describe_turns,
    hookimpl,
)
from otw_hostadapters.codex import home, judge_seal
from otw_hostadapters.codex.config import Config, config_for, definition, provider_of
from otw_hostadapters.codex.models import detect_models
from otw_hostadapters.payloads import tables
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, Program, find_program, open_program

# Cached and reasoning tokens are already counted in these.
TOKEN_FIELDS = ("input_tokens", "output_tokens")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, provider: str, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    config = _sealable(provider, context.env)
    at_home = home.login_in_keyring(config, context.env)
    env = context.env if at_home else home.moved(context.env)
    with open_program("codex", env, cli_judge.call_seconds(context)) as cli:
        options = judge_seal.seal()
        if at_home:
            options |= judge_seal.in_own_home(config)
        else:
            home.furnish(cli, config, context.env)
        catalog = read_catalog(cli)
        model = model or default_model(context.env, config, catalog)
        options |= model_options(cli, catalog, model)
        options |= judge_seal.file_setting(cli, "model_instructions_file", JUDGE_INSTRUCTIONS)
        options["--output-schema"] = ("--output-schema", cli.write("schema.json", JUDGE_SCHEMA))
        finished = execute(cli, options, describe_turns(turns))
    return cli_judge.require_verdicts(read_answer(finished, context), turns)


@hookimpl
def otw_judge_ready(provider: str, context: Context) -> bool:
    try:
        _sealable(provider, context.env)
    except Unavailable:
        return False
    return find_program("codex", context.env) is not None


@hookimpl
def otw_judge_provider(context: Context) -> str | None:
    config = config_for("", context.env)
    return None if config is None else provider_of(config, context.env).name


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    def signed_in(cli: Program) -> bool:
        logged_in = cli.run(["login", "status"]).status == 0
        provider = definition(config_for("", context.env) or {})
        if provider is None or provider.get("requires_openai_auth"):
            return logged_in or bool(context.env.get("CODEX_API_KEY"))
        return "env_key" not in provider or bool(context.env.get(str(provider["env_key"])))

    if find_program("codex", context.env) and not otw_judge_ready("", context):
        needs = "a config.toml that parses, and a login outside the keyring or no global AGENTS.md"
        return [cli_judge.readiness("codex", needs, ready=False)]
    return cli_judge.diagnose("codex", context, signed_in, "codex login")


def _sealable(provider: str, env: Mapping[str, str]) -> Config:
    """Find the settings for a sealed call to `provider`, or raise `Unavailable`."""
    if (config := config_for(provider, env)) is None:
        raise Unavailable(cli_judge.OTHER_PROVIDER if provider else cli_judge.UNSEALED)
    # In the user's own home a call takes their AGENTS.md along, and can name no other provider.
    if home.login_in_keyring(config, env) and (
        home.has_instructions(env) or definition(config) is not None
    ):
        raise Unavailable(cli_judge.UNSEALED)
    return config


def read_catalog(cli: Program) -> list[Mapping[str, Any]]:
    """Ask Codex for its models' full entries. It knows whether its cache is still good."""
    finished = cli.run(["debug", "models"])
    # Without its entry a model keeps a script tool, except in versions that have neither.
    if finished.status != 0 and "unrecognized subcommand" not in finished.stderr:
        raise cli_judge.failure(finished.stderr)
    for printed in cli_judge.json_objects(finished.stdout):
        if "models" in printed:
            return tables(printed["models"])
    return []


def default_model(
    env: Mapping[str, str], config: Mapping[str, Any], catalog: Sequence[Mapping[str, Any]]
) -> str:
    """Choose the workhorse, unless the user's provider has models of its own."""
    own = config.get("model")
    known = [entry.get("slug") for entry in catalog]
    if definition(config) is not None and own and own not in known:
        return str(own)
    return detect_models(env)["mid"].name


def model_options(
    cli: Program, catalog: Sequence[Mapping[str, Any]], model: str
) -> judge_seal.Options:
    options: judge_seal.Options = {"--model": (f"--model={model}",)}
    if catalog:
        toolless = judge_seal.toolless_catalog(catalog)
        options |= judge_seal.file_setting(cli, "model_catalog_json", toolless)
    return options


def execute(cli: Program, options: judge_seal.Options, text: str) -> Finished:
    """Make the call. Codex refuses an unknown option before it sends anything, so that is free."""
    while True:
        finished = cli.run(["exec", "--json", *chain(*options.values()), "-"], text)
        started = finished.status == 0 or cli_judge.json_objects(finished.stdout)
        fewer = None if started else judge_seal.without_refused(options, finished.stderr)
        if fewer is None:
            return finished
        options = fewer


def read_answer(finished: Finished, context: Context) -> str:
    """Return the model's last message. Events of type `error` are only warnings."""
    answer = ""
    for event in cli_judge.json_objects(finished.stdout):
        context.tokens += cli_judge.count_tokens(event.get("usage"), TOKEN_FIELDS)
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                answer = text
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                raise cli_judge.failure(message)
    if finished.status != 0:
        raise cli_judge.failure(finished.stderr)
    return answer
