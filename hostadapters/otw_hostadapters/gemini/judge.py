"""The `gemini` judge: one call in a throwaway `GEMINI_CLI_HOME`, which shares only the login.

That keeps the user's GEMINI.md, extensions and servers out of the call, and takes its transcript.
"""

import json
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
from otw_hostadapters.gemini import provider as providers
from otw_hostadapters.gemini.folder import gemini_folder
from otw_hostadapters.homes import share
from otw_hostadapters.payloads import table, text
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, Program, find_program, open_program
from otw_hostadapters.wiring.settings import setting

DEFAULT_MODEL = "flash"
SEAL = ("-e", "none", "--allowed-mcp-server-names", "none", "-o", "json")
SEAL_ENV = {
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "GEMINI_SANDBOX": "false",
    "GEMINI_TELEMETRY_ENABLED": "false",
    "NO_BROWSER": "true",
    # Each of these would copy the text to a file, or bring an editor's open files along.
    "GEMINI_CLI_ACTIVITY_LOG_TARGET": "",
    "GEMINI_CLI_IDE_SERVER_PORT": "",
    "GEMINI_CONTEXT_TRACE_DIR": "",
    "GEMINI_DEBUG_LOG_FILE": "",
    "GEMINI_WRITE_SYSTEM_MD": "",
}
SEAL_SETTINGS = {
    # The temporary folder may lie inside a project, whose GEMINI.md would be found.
    "context": {"memoryBoundaryMarkers": [], "includeDirectoryTree": False},
    # otw has its own back-off, and counts each attempt.
    "general": {"maxAttempts": 1, "enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "hooksConfig": {"enabled": False},
    "privacy": {"usageStatisticsEnabled": False},
    "skills": {"enabled": False},
    "tools": {"core": []},
}
GOOGLE_LOGIN_FILE = "oauth_creds.json"
LOGIN_FILES = (GOOGLE_LOGIN_FILE, "google_accounts.json", "gemini-credentials.json")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, provider: str, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    env = providers.with_dotenv(context.env)
    with open_program("gemini", context.env, cli_judge.call_seconds(context)) as cli:
        if obstacle := _obstacle(provider, env):
            raise Unavailable(obstacle)
        args = [*SEAL, f"--model={model or _default_model(env)}"]
        finished = cli.run(args, describe_turns(turns), _seal(cli, env))
    return cli_judge.require_verdicts(_answer(finished, context), turns)


@hookimpl
def otw_judge_ready(provider: str, context: Context) -> bool:
    env = providers.with_dotenv(context.env)
    return find_program("gemini", env) is not None and not _obstacle(provider, env)


@hookimpl
def otw_judge_provider(context: Context) -> str:
    return providers.provider_of(providers.with_dotenv(context.env)).name


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    needs = "`gemini` on the PATH, signed in with a key, Vertex AI, or a Google login in a file"
    return [cli_judge.readiness("gemini", needs, ready=otw_judge_ready("", context))]


def _obstacle(provider: str, env: Mapping[str, str]) -> str:
    login = providers.login_of(env)
    stored = Path(gemini_folder(env), GOOGLE_LOGIN_FILE).exists()
    if not login or (login == providers.GOOGLE_LOGIN and not stored):
        return "logged-out"
    return "" if provider in ("", providers.provider_of(env).id) else cli_judge.OTHER_PROVIDER


def _default_model(env: Mapping[str, str]) -> str:
    """An endpoint of the user's own may serve only the model that they have named."""
    if not providers.provider_of(env).address:
        return DEFAULT_MODEL
    own = env.get("GEMINI_MODEL") or setting(
        Path(gemini_folder(env), "settings.json"), "model", "name"
    )
    return own if isinstance(own, str) and not own.startswith("auto") and own else DEFAULT_MODEL


def _seal(cli: Program, env: Mapping[str, str]) -> dict[str, str]:
    """Furnish the home, and give the variables for a call."""
    home = cli.cwd.with_name("home")
    (folder := home / ".gemini").mkdir(parents=True)
    login = {"security": {"auth": {"selectedType": providers.login_of(env)}}}
    (folder / "settings.json").write_text(json.dumps(SEAL_SETTINGS | login), "utf-8")
    for name in LOGIN_FILES:
        share(Path(gemini_folder(env), name), folder)
    # Gemini takes the nearest `.env`, so this one also hides any above the temporary folder.
    if dotenv := providers.dotenv_file(env):
        share(dotenv, cli.cwd.parent)
    else:
        cli.write(".env", "")
    instructions = cli.cwd / cli.write("instructions.md", JUDGE_INSTRUCTIONS)
    endpoints = {name: env.get(name, "") for name in providers.ENDPOINTS}
    places = {"GEMINI_CLI_HOME": str(home), "GEMINI_SYSTEM_MD": str(instructions)}
    return SEAL_ENV | endpoints | places


def _answer(finished: Finished, context: Context) -> str:
    for printed in cli_judge.json_objects(f"{finished.stdout}\n{finished.stderr}"):
        models = table(table(printed, "stats"), "models")
        used = (table(models, name).get("tokens") for name in models)
        context.tokens += sum(cli_judge.count_tokens(tokens, ["total"]) for tokens in used)
        if error := table(printed, "error"):
            raise cli_judge.failure(f"{error.get('code')} {error.get('message')}")
        if "response" in printed:
            return text(printed, "response")
    if finished.status != 0:
        raise cli_judge.failure(finished.stderr)
    return ""
