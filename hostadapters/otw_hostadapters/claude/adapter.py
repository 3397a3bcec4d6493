"""Claude Code's hook payloads and replies."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from otw.api import (
    Context,
    Model,
    Observed,
    PromptSubmitted,
    Reply,
    ToolFinished,
    ToolRequested,
    TurnEnded,
    hookimpl,
)
from otw_hostadapters import dialect
from otw_hostadapters.claude.calls import (
    COMMAND_TOOLS,
    QUESTION_TOOL,
    WRITE_TOOLS,
    feedback,
    tool_requested,
    typed_answers,
    was_refused,
)
from otw_hostadapters.claude.provider import provider_of
from otw_hostadapters.claude.versions import ASKS_IN_AUTO_MODE, STOP_CONTEXT, running_version
from otw_hostadapters.keys import answer_key, feedback_key, prompt_key
from otw_hostadapters.payloads import directory, required, table, tables, text

CONTEXT_LIMIT = 10_000
MAX_COMMAND_NAME = 200
WORKTREES = os.path.join(os.sep, ".claude", "worktrees", "")
MODELS = {"small": "haiku", "mid": "sonnet", "large": "opus"}


@hookimpl
def otw_parse(payload: Mapping[str, Any], context: Context) -> list[Observed]:
    if _is_from_another_host(payload):
        return []
    seen = dialect.locate(
        payload,
        cwd=_project_directory(text(payload, "cwd"), context.env),
        turn=text(payload, "prompt_id"),
        limit=CONTEXT_LIMIT,
        encoding="utf-16",
        provider=provider_of(context.env).id,
    )
    match payload["hook_event_name"]:
        case "SessionStart":
            return [dialect.session_start(payload, seen)]
        case "SubagentStart":
            return [_subagent_start(payload, seen)]
        case "UserPromptSubmit":
            return [_prompt(required(payload, "prompt"), seen, context.env)]
        case "PreToolUse":
            request = _request(payload, text(payload, "cwd"))
            accepts = dialect.on_call(asks=_asks(text(payload, "permission_mode"), context.env))
            return [seen.replace(event=request, key=request.call, accepts=accepts)]
        case "PostToolUse" | "PostToolUseFailure":
            return list(_tool_finished(payload, seen))
        case "PostToolBatch":
            return list(_refusals(payload, seen, context.env)) or [seen]
        case "Stop" | "StopFailure" | "Interrupt":
            return [_turn_ended(payload, seen.replace(transcript=_transcript(payload)))]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply, context: Context) -> str:
    if not payload or _is_from_another_host(payload):
        return "{}"  # Neutral on every host that fires these hooks. Cursor refuses on silence.
    event = text(payload, "hook_event_name")
    if reply.answer:
        return dialect.format_reply(event, reply, suppressOriginalPrompt=True)
    if reply.send_back and event == "Stop" and running_version(context.env) >= STOP_CONTEXT:
        # It goes on all the same, and the user is not told that a hook "reported a problem".
        reply = reply.replace(send_back="", context=reply.send_back)
    return dialect.format_reply(event, reply)


@hookimpl
def otw_models() -> Mapping[str, Model]:
    return {size: Model(name=name) for size, name in MODELS.items()}


def _project_directory(cwd: str, env: Mapping[str, str]) -> str:
    """`cwd` follows the agent's `cd`. The variable does not, not even into a worktree."""
    launched = env.get("CLAUDE_PROJECT_DIR", "")
    checkout, inside, rest = cwd.rpartition(WORKTREES)
    entered = inside and WORKTREES not in launched
    return directory(checkout + inside + rest.split(os.sep)[0] if entered else launched, cwd)


def _is_from_another_host(payload: Mapping[str, Any]) -> bool:
    """Cursor and Copilot run Claude Code's hooks as well as their own."""
    cursor = "cursor_version" in payload or "conversation_id" in payload
    copilot = "timestamp" in payload and (
        "transcript_path" not in payload or "stop_reason" in payload
    )
    return cursor or copilot


def _is_headless(env: Mapping[str, str]) -> bool:
    sdk = env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return sdk or env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"


def _asks(mode: str, env: Mapping[str, str]) -> bool:
    """Whether a dialog would open, with somebody in front of it."""
    unasked = mode == "dontAsk" or (mode == "auto" and running_version(env) < ASKS_IN_AUTO_MODE)
    return not (unasked or _is_headless(env))


def _subagent_start(payload: Mapping[str, Any], seen: Observed) -> Observed:
    started = dialect.subagent_start(seen)
    # A fork inherits its parent's context, with the brief in it.
    return started.replace(accepts=()) if payload.get("agent_type") == "fork" else started


def _prompt(typed: str, seen: Observed, env: Mapping[str, str]) -> Observed:
    prompt = PromptSubmitted(
        text=typed,
        automated=bool(seen.agent),
        headless=_is_headless(env),
    )
    seen = seen.replace(key=prompt_key(seen.turn, typed))
    if (arguments := _command_arguments(typed)) is None:
        return seen.replace(event=prompt, accepts=dialect.ON_PROMPT)
    automated = prompt.automated or not arguments
    command = prompt.replace(text=arguments, via="command", automated=automated)
    # In "/explain otw undo" the words are for that command, and not otw's to answer.
    return seen.replace(event=command, accepts=dialect.ON_COMMAND)


def _command_arguments(typed: str) -> str | None:
    """Give a slash command's arguments, and `None` for any other prompt."""
    if not typed.startswith("/"):
        return None
    word = typed[:MAX_COMMAND_NAME].split(maxsplit=1)[0]
    name = word[1:].replace("-", "").replace("_", "").replace(":", "")
    if not name.isalnum() or os.path.lexists(word):  # "/tmp is full"
        return None
    return typed[len(word) :].strip()


def _request(call: Mapping[str, Any], cwd: str) -> ToolRequested:
    tool = required(call, "tool_name")
    return tool_requested(tool, table(call, "tool_input"), text(call, "tool_use_id"), cwd)


def _tool_finished(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    call = text(payload, "tool_use_id")
    failed = payload["hook_event_name"] == "PostToolUseFailure"
    yield seen.replace(event=ToolFinished(call=call, failed=failed), key=call)
    if payload.get("tool_name") == QUESTION_TOOL and (
        words := typed_answers(table(payload, "tool_response"))
    ):
        answer = PromptSubmitted(text=words, via="answer", call=call)
        yield seen.replace(event=answer, key=answer_key(call))


def _refusals(
    payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]
) -> Iterator[Observed]:
    """Find the calls of a step that never ran, and what the user typed on rejecting one."""
    for call in tables(payload.get("tool_calls")):
        name, result = text(call, "tool_use_id"), call.get("tool_response")
        # With no id, nothing could show that the words are not the tool's own output.
        if not (name and was_refused(result)):
            continue
        words = feedback(result)
        if not words and call.get("tool_name") in (*COMMAND_TOOLS, *WRITE_TOOLS):
            yield seen.replace(event=ToolFinished(call=name, failed=True), key=name)
        # With no terminal, only the transcript can show that somebody typed them.
        if not words or _is_headless(env):
            continue
        request = _request(call, text(payload, "cwd"))
        if request.action == "other":
            # No hook runs before such a call, and the judge needs to see what was rejected.
            yield seen.replace(event=request, key=request.call)
        yield seen.replace(
            event=PromptSubmitted(text=words, via="feedback", call=request.call),
            key=feedback_key(request.call),
            transcript=_transcript(payload),
        )


def _turn_ended(payload: Mapping[str, Any], seen: Observed) -> Observed:
    match payload["hook_event_name"]:
        case "Interrupt":
            return seen.replace(event=TurnEnded(outcome="interrupted"))
        case "StopFailure":  # Its last message is the API's error, not the agent's answer.
            return seen.replace(event=TurnEnded(outcome="failed"))
    crons = tables(payload.get("session_crons"))
    return dialect.stop(payload, seen, tuple(filter(None, (text(c, "prompt") for c in crons))))


def _transcript(payload: Mapping[str, Any]) -> str:
    """In a subagent the payload names the parent's file, while the words go to its own."""
    path, agent = text(payload, "transcript_path"), text(payload, "agent_id")
    if not (path and agent):
        return path
    return os.path.join(path.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
