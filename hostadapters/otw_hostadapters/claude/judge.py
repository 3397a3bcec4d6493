"""The `claude` judge: one sealed `claude -p` call, on the user's own login."""

import json
import re
from collections.abc import Mapping, Sequence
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
from otw_hostadapters.claude import provider as providers
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, Program, find_program, open_program
from otw_hostadapters.wiring.settings import setting

DEFAULT_MODEL = "haiku"

# Not `--bare`, which ignores OAuth logins.
SEAL = (
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
    *("--tools", ""),
    "--no-session-persistence",
    # A user's default of `plan` would swap in a dearer model.
    *("--permission-mode", "default"),
    # The second turn is the model's one chance to mend an answer that breaks the schema.
    *("--max-turns", "2"),
)
SEAL_ENV = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # otw has its own back-off, and counts each attempt.
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "DISABLE_AUTOUPDATER": "1",
    "OTEL_LOG_USER_PROMPTS": "0",
}
# The user's settings have an `env` that wins over the process's, and a language to answer in.
SEAL_SETTINGS = {"disableAllHooks": True, "language": ""}
LOGIN_KEY = re.compile(r"apiKeyHelper|Auth|Credential|Login|^modelOverrides$")

TOKEN_FIELDS = (
    "input_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "output_tokens",
)
ESSENTIAL_FIELDS = ("turns", "id", "verdicts", "quote", "kind", "lasting", "stated", "on")
SCHEMA_FAILURES = ("error_max_turns", "error_max_structured_output_retries")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, provider: str, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    if (route := _route(provider, context.env)) is None:
        raise Unavailable(cli_judge.OTHER_PROVIDER)
    sources, settings = route
    env = {**context.env, **SEAL_ENV}
    with open_program("claude", env, cli_judge.call_seconds(context)) as cli:
        args = [
            *("-p", *SEAL, "--setting-sources", sources),
            *("--settings", cli.write("settings.json", json.dumps(settings))),
            *("--system-prompt-file", cli.write("instructions.md", JUDGE_INSTRUCTIONS)),
            *("--output-format", "json", "--json-schema", _lenient(JUDGE_SCHEMA)),
            f"--model={model or DEFAULT_MODEL}",
        ]
        result = read_result(cli.run(args, describe_turns(turns)))
    context.tokens += cli_judge.count_tokens(result.get("usage"), TOKEN_FIELDS)
    if result.get("subtype") in SCHEMA_FAILURES:
        raise Unavailable("bad-answer")
    if result.get("is_error"):
        raise cli_judge.failure(f"{result.get('api_error_status')} {result.get('result')}")
    answer = result.get("structured_output") or result.get("result")
    return cli_judge.require_verdicts(answer, turns)


@hookimpl
def otw_judge_ready(provider: str, context: Context) -> bool:
    return bool(find_program("claude", context.env) and _route(provider, context.env))


@hookimpl
def otw_judge_provider(context: Context) -> str:
    return providers.provider_of(providers.with_user_settings(context.env)).name


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    return cli_judge.diagnose("claude", context, _signed_in, "claude auth login")


def read_result(finished: Finished) -> dict[str, Any]:
    """Pick out the result, which the `verbose` setting puts at the end of a list of messages."""
    messages = cli_judge.json_objects(finished.stdout)
    if results := [message for message in messages if message.get("type") == "result"]:
        return results[-1]
    if finished.status == 0:
        raise Unavailable("bad-answer")
    raise cli_judge.failure(finished.stderr or finished.stdout)


def user_settings(env: Mapping[str, str]) -> Mapping[str, Any]:
    settings = setting(providers.claude_folder(env) / "settings.json")
    return settings if isinstance(settings, dict) else {}


def _route(provider: str, env: Mapping[str, str]) -> tuple[str, dict[str, Any]] | None:
    """Choose the settings to load, and those to add, with which a call goes to `provider`."""
    usual = providers.with_user_settings(env)
    if providers.is_provider(provider, usual):
        sources, chosen, login = "user", usual, {}
    elif providers.provider_of(env).id == provider:
        # A project's hook started this process, and the user's `env` would undo that project's.
        login = {key: it for key, it in user_settings(env).items() if LOGIN_KEY.search(key)}
        sources, chosen = "", dict(env)
    else:
        return None
    pinned = {name: chosen.get(name, "") for name in providers.VARIABLES if provider}
    return sources, login | SEAL_SETTINGS | {"env": SEAL_ENV | pinned}


def _lenient(schema: str) -> str:
    """Claude Code throws a whole answer away for one missing field, though most have a default."""

    def relaxed(part: dict[str, Any]) -> dict[str, Any]:
        required = [name for name in part.get("required", ()) if name in ESSENTIAL_FIELDS]
        return part | {"required": required} if "required" in part else part

    return json.dumps(json.loads(schema, object_hook=relaxed), separators=(",", ":"))


def _signed_in(cli: Program) -> bool:
    for status in cli_judge.json_objects(cli.run(["auth", "status"]).stdout):
        if "loggedIn" in status:
            return status["loggedIn"] is True
    raise Unavailable("failed")
