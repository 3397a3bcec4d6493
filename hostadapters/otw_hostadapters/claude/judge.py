"""The `claude` judge: one sealed `claude -p` call, on the user's own login."""

import json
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
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, Program, find_program, open_program

DEFAULT_MODEL = "haiku"

# Not `--bare`, which ignores OAuth logins.
SEAL = (
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
    *("--tools", ""),
    *("--setting-sources", "user"),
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
SEAL_SETTINGS = {"env": SEAL_ENV, "disableAllHooks": True, "language": ""}

TOKEN_FIELDS = (
    "input_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "output_tokens",
)
SCHEMA_FAILURES = ("error_max_turns", "error_max_structured_output_retries")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    env = {**context.env, **SEAL_ENV}
    with open_program("claude", env, cli_judge.call_seconds(context)) as cli:
        args = [
            *("-p", *SEAL),
            *("--settings", cli.write("settings.json", json.dumps(SEAL_SETTINGS))),
            *("--system-prompt-file", cli.write("instructions.md", JUDGE_INSTRUCTIONS)),
            *("--output-format", "json", "--json-schema", JUDGE_SCHEMA),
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
def otw_judge_ready(context: Context) -> bool:
    return find_program("claude", context.env) is not None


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


def _signed_in(cli: Program) -> bool:
    for status in cli_judge.json_objects(cli.run(["auth", "status"]).stdout):
        if "loggedIn" in status:
            return status["loggedIn"] is True
    raise Unavailable("failed")
