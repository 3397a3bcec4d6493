"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from otw import api
from otw.api import PromptSubmitted, ToolFinished, TurnEnded, hookimpl
from otw_hostadapters import dialect
from otw_hostadapters.claude.calls import feedback, tool_requested, typed_answers
from otw_hostadapters.keys import answer_key, feedback_key, prompt_key
from otw_hostadapters.payloads import directory, required, table, tables, text

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from otw.api import Context, Model, Observed, Reply, ToolRequested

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
            return [seen.replace(event=request, key=request.call, accepts=dialect.ON_CALL_OR_STOP)]
        case "PostToolUse" | "PostToolUseFailure":
            return list(_tool_finished(payload, seen))
        case "PostToolBatch":
            return list(_rejections(payload, seen)) or [seen]
        case "Stop" | "StopFailure" | "Interrupt":
            return [_turn_ended(payload, seen.replace(transcript=_transcript(payload)))]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    if not payload or _is_from_another_host(payload):
        return "{}"  # Neutral on every host that fires these hooks. Cursor refuses on silence.
    event = text(payload, "hook_event_name")
    if reply.answer:
        return dialect.format_reply(event, reply, suppressOriginalPrompt=True)
    return dialect.format_reply(event, reply)


@hookimpl
def otw_models() -> Mapping[str, Model]:
    # Through `api`, so that a tool call's hook never loads the class.
    return {size: api.Model(name=name) for size, name in MODELS.items()}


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


def _subagent_start(payload: Mapping[str, Any], seen: Observed) -> Observed:
    started = dialect.subagent_start(seen)
    # A fork inherits its parent's context, with the brief in it.
    return started.replace(accepts=()) if payload.get("agent_type") == "fork" else started


def _prompt(typed: str, seen: Observed, env: Mapping[str, str]) -> Observed:
    prompt = PromptSubmitted(
        text=typed,
        automated=bool(seen.agent),
        headless=env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        or env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0",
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
    if payload.get("tool_name") == "AskUserQuestion" and (
        words := typed_answers(table(payload, "tool_response"))
    ):
        answer = PromptSubmitted(text=words, via="answer", call=call)
        yield seen.replace(event=answer, key=answer_key(call))


def _rejections(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    for call in tables(payload.get("tool_calls")):
        words = feedback(call.get("tool_response"))
        # With no id, nothing could show that the words are not the tool's own output.
        if not (words and text(call, "tool_use_id")):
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
