"""The `copilot` judge: one call in a throwaway `COPILOT_HOME`.

Only that keeps the user's hooks, MCP servers and history out of the call. It also hides a stored
login, so the judge is ready only where the environment alone signs Copilot in.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from otw.api import (
    JUDGE_INSTRUCTIONS,
    Context,
    Finding,
    Turn,
    Unavailable,
    Verdict,
    describe_turns,
    hookimpl,
)
from otw_hostadapters.copilot.provider import URL_VARIABLE, current_name, current_provider
from otw_hostadapters.payloads import table
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, find_program, open_program
from otw_hostadapters.wiring.settings import setting

SEAL = (
    *("--available-tools", "none"),
    *("--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user"),
    *("--no-remote-export", "--no-auto-update"),
    *("--stream", "off"),  # Or each token would be a line of output.
)
SEAL_ENV = {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "false"}
USAGE_FILE = "usage.json"
TOKEN_FIELDS = ("inputTokens", "outputTokens")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, provider: str, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    with open_program("copilot", context.env, cli_judge.call_seconds(context)) as cli:
        if not _signs_in(context.env):
            raise Unavailable("logged-out")
        if provider not in ("", current_provider(context.env)):
            raise Unavailable(cli_judge.OTHER_PROVIDER)
        args = [*SEAL, "--output-format", "json", "--usage-output-file", f"../{USAGE_FILE}"]
        args += [f"--model={model}"] if model else []
        env = SEAL_ENV | {"COPILOT_HOME": str(cli.cwd.with_name("home"))}
        message = f"{JUDGE_INSTRUCTIONS}\n# Input\n{describe_turns(turns)}"
        finished = cli.run(args, message, env)
        context.tokens += _tokens(cli.cwd.with_name(USAGE_FILE))
    return cli_judge.require_verdicts(_answer(finished), turns)


@hookimpl
def otw_judge_ready(provider: str, context: Context) -> bool:
    env = context.env
    reached = _signs_in(env) and provider in ("", current_provider(env))
    return reached and find_program("copilot", env) is not None


@hookimpl
def otw_judge_provider(context: Context) -> str:
    return current_name(context.env)


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    needs = "`copilot` on the PATH, with COPILOT_GITHUB_TOKEN or COPILOT_PROVIDER_BASE_URL set"
    return [cli_judge.readiness("copilot", needs, ready=otw_judge_ready("", context))]


def _signs_in(env: Mapping[str, str]) -> bool:
    # Copilot hides its provider from its hooks, where a token could send a turn to the wrong one.
    token = env.get("COPILOT_GITHUB_TOKEN") and not env.get("COPILOT_CLI")
    return bool(token or env.get(URL_VARIABLE))


def _tokens(usage_file: Path) -> int:
    models = setting(usage_file, "modelMetrics")
    used = (table(models, name).get("usage") for name in models) if isinstance(models, dict) else ()
    return sum(cli_judge.count_tokens(usage, TOKEN_FIELDS) for usage in used)


def _answer(finished: Finished) -> str:
    answer = ""
    for event in cli_judge.json_objects(finished.stdout):
        match event:
            case {"type": "assistant.message", "data": {"content": str(answer)}}:
                pass
            case {"type": "session.error", "data": {"message": str(message)} as error}:
                raise cli_judge.failure(f"{error.get('statusCode')} {message}")
    if finished.status != 0:
        raise cli_judge.failure(finished.stderr)
    return answer
