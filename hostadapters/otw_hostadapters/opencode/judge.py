"""The `opencode` judge: one sealed `opencode run`, on the user's own provider."""

from collections.abc import Mapping, Sequence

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
from otw_hostadapters.opencode import config, judge_seal
from otw_hostadapters.running import cli_judge
from otw_hostadapters.running.process import Finished, find_program, open_program

# A title spares the second model call that would make one up.
ARGS = ("run", "--pure", "--format", "json", "--agent", judge_seal.AGENT, "--title", "otw")


@hookimpl
def otw_judge(
    turns: Sequence[Turn], model: str | None, provider: str, context: Context
) -> Mapping[str, Sequence[Verdict]]:
    if not turns:
        return {}
    with open_program("opencode", context.env, cli_judge.call_seconds(context)) as cli:
        if not judge_seal.is_sealable(context.env):
            raise Unavailable(cli_judge.UNSEALED)
        if not (model := config.model_at(provider, model, context.env)):
            raise Unavailable(cli_judge.OTHER_PROVIDER if provider else "unknown-model")
        env = judge_seal.seal(cli, context.env, JUDGE_INSTRUCTIONS)
        finished = cli.run([*ARGS, f"--model={model}"], describe_turns(turns), env)
    return cli_judge.require_verdicts(_answer(finished, context), turns)


@hookimpl
def otw_judge_ready(provider: str, context: Context) -> bool:
    env = context.env
    found = find_program("opencode", env) is not None
    model = config.model_at(provider, None, env)
    return found and judge_seal.is_sealable(env) and judge_seal.keeps_login(model, env)


@hookimpl
def otw_judge_provider(context: Context) -> str | None:
    name = config.usual_model(context.env).partition("/")[0]
    return config.provider_of(name, config.model_settings(context.env), context.env).name or None


@hookimpl
def otw_diagnose(context: Context) -> Sequence[Finding]:
    needs = (
        "`opencode` on the PATH, a chosen model whose login is in its settings, the environment or"
        " auth.json, and no settings in ~/.opencode"
    )
    return [cli_judge.readiness("opencode", needs, ready=otw_judge_ready("", context))]


def _answer(finished: Finished, context: Context) -> str:
    answer = ""
    for event in cli_judge.json_objects(finished.stdout):
        match event:
            case {"type": "text", "part": {"text": str(answer)}}:
                pass
            case {"type": "step_finish", "part": {"tokens": tokens}}:
                context.tokens += cli_judge.count_tokens(tokens, ["total"])
            case {"type": "error", "error": {"data": {"message": str(message)} as error}}:
                raise cli_judge.failure(f"{error.get('statusCode')} {message}")
    if finished.status != 0:
        raise cli_judge.failure(finished.stderr)
    return answer
