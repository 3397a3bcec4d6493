"""Codex's hook payloads and replies."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from otw.api import PromptSubmitted, ToolFinished, TurnEnded, WindowOpened, hookimpl
from otw_hostadapters import dialect
from otw_hostadapters.codex.calls import question_reply, tool_requested, typed_notes
from otw_hostadapters.codex.models import detect_models
from otw_hostadapters.keys import answer_key, prompt_key
from otw_hostadapters.payloads import directory, embedded, required, table, text

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from otw.api import Context, Model, Observed, Reply

CONTEXT_LIMIT = 10_000
MAX_HEADER_BYTES = 1024 * 1024
HEADLESS_SOURCES = ("exec", "mcp")


@hookimpl
def otw_parse(payload: Mapping[str, Any]) -> list[Observed]:
    seen = dialect.locate(
        payload,
        cwd=directory(text(payload, "cwd")),
        turn=text(payload, "turn_id"),
        limit=CONTEXT_LIMIT,
        encoding="utf-8",
    )
    match payload["hook_event_name"]:
        case "SessionStart":
            return [dialect.session_start(payload, seen)]
        case "SubagentStart":
            return [dialect.subagent_start(seen)]
        case "PostCompact" if seen.agent:  # Only the main agent gets a SessionStart for it.
            return [seen.replace(event=WindowOpened(source="compact"))]
        case "UserPromptSubmit":
            return [_prompt(payload, seen)]
        case "PreToolUse":
            return [_tool_requested(payload, seen)]
        case "PostToolUse":
            return list(_tool_finished(payload, seen))
        case "Stop":
            return [dialect.stop(payload, seen)]
        case "Interrupt":
            return [seen.replace(event=TurnEnded(outcome="interrupted"))]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    event = text(payload, "hook_event_name")
    if reply.send_back and event == "PreToolUse":
        # Models call tools from a script, and one that catches the refusal hides its reason.
        reply = reply.replace(context="\n\n".join(filter(None, (reply.context, reply.send_back))))
    return dialect.format_reply(event, reply)


@hookimpl
def otw_models(context: Context) -> Mapping[str, Model]:
    return detect_models(context.env)


def _prompt(payload: Mapping[str, Any], seen: Observed) -> Observed:
    typed = required(payload, "prompt")
    prompt = PromptSubmitted(text=typed, automated=bool(seen.agent), headless=_is_headless(payload))
    if (answers := question_reply(typed)) is not None:
        automated = prompt.automated or not answers
        prompt = prompt.replace(text=answers, via="answer", automated=automated)
    return seen.replace(event=prompt, key=prompt_key(seen.turn, typed), accepts=dialect.ON_PROMPT)


def _is_headless(payload: Mapping[str, Any]) -> bool:
    """Only the rollout's first line tells. A run that keeps no rollout is `exec --ephemeral`."""
    path = text(payload, "transcript_path")
    if not os.path.isfile(path):
        return payload.get("transcript_path", "") is None
    try:
        with open(path, "rb") as rollout:
            header = embedded(rollout.readline(MAX_HEADER_BYTES))
    except OSError:
        return False
    return isinstance(header, dict) and table(header, "payload").get("source") in HEADLESS_SOURCES


def _tool_requested(payload: Mapping[str, Any], seen: Observed) -> Observed:
    request = tool_requested(
        required(payload, "tool_name"),
        table(payload, "tool_input"),
        text(payload, "tool_use_id"),
        directory(text(payload, "workspace_cwd"), seen.cwd),
    )
    # After a compaction, a subagent's next call is the first chance to give it the brief again.
    accepts = (*dialect.ON_CALL_OR_STOP, "context") if seen.agent else dialect.ON_CALL_OR_STOP
    return seen.replace(event=request, key=request.call, accepts=accepts)


def _tool_finished(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    call = text(payload, "tool_use_id")
    yield seen.replace(event=ToolFinished(call=call), key=call)
    if payload.get("tool_name") == "request_user_input" and (
        words := typed_notes(payload.get("tool_response"))
    ):
        answer = PromptSubmitted(text=words, via="answer", call=call)
        yield seen.replace(event=answer, key=answer_key(call), accepts=dialect.ON_COMMAND)
