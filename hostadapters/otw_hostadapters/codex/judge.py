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
    Verdict,
    describe_turns,
    hookimpl,
)
from otw_hostadapters.codex import judge_seal
from otw_hostadapters.codex.models import detect_models
from otw_hostadapters.payloads import table, tables
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, Program, find_program, open_program

# Cached and reasoning tokens are already counted in these.
TOKEN_FIELDS = ("input_tokens", "output_tokens")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    config = judge_seal.read_config(context.env)
    with open_program("codex", context.env, cli_judge.call_seconds(context)) as cli:
        catalog = read_catalog(cli)
        model = model or default_model(context.env, config or {}, catalog)
        finished = execute(cli, _options(cli, config, catalog, model), describe_turns(turns))
    return cli_judge.require_verdicts(read_answer(finished, context), turns)


@hookimpl
def otw_judge_ready(context: Context) -> bool:
    return find_program("codex", context.env) is not None


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    def signed_in(cli: Program) -> bool:
        logged_in = cli.run(["login", "status"]).status == 0
        provider = _custom_provider(judge_seal.read_config(context.env) or {})
        if provider is None or provider.get("requires_openai_auth"):
            return logged_in or bool(context.env.get("CODEX_API_KEY"))
        return "env_key" not in provider or bool(context.env.get(str(provider["env_key"])))

    return cli_judge.diagnose("codex", context, signed_in, "codex login")


def _custom_provider(config: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Return the settings of the user's model provider, unless that is OpenAI itself."""
    name = str(config.get("model_provider", "openai"))
    return None if name == "openai" else table(table(config, "model_providers"), name)


def read_catalog(cli: Program) -> list[Mapping[str, Any]]:
    """Ask Codex for its models' full entries. It knows whether its cache is still good."""
    for printed in cli_judge.json_objects(cli.run(["debug", "models"]).stdout):
        if "models" in printed:
            return tables(printed["models"])
    return []


def default_model(
    env: Mapping[str, str], config: Mapping[str, Any], catalog: Sequence[Mapping[str, Any]]
) -> str:
    """Choose the workhorse, unless the user's provider has models of its own."""
    own = config.get("model")
    known = [entry.get("slug") for entry in catalog]
    if _custom_provider(config) is not None and own and own not in known:
        return str(own)
    return detect_models(env)["mid"].name


def _options(
    cli: Program,
    config: Mapping[str, Any] | None,
    catalog: Sequence[Mapping[str, Any]],
    model: str,
) -> judge_seal.Options:
    options = judge_seal.seal(cli, config)
    options |= judge_seal.file_setting(cli, "model_instructions_file", JUDGE_INSTRUCTIONS)
    options["--output-schema"] = ("--output-schema", cli.write("schema.json", JUDGE_SCHEMA))
    if catalog:
        toolless = judge_seal.toolless_catalog(catalog)
        options |= judge_seal.file_setting(cli, "model_catalog_json", toolless)
    options["--model"] = (f"--model={model}",)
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
