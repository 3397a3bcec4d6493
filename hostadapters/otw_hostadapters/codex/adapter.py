"""Codex's hook payloads and replies."""

from collections.abc import Iterator, Mapping
from typing import Any

from otw.api import (
    Context,
    Model,
    Observed,
    PromptSubmitted,
    Reply,
    ToolFinished,
    TurnEnded,
    WindowOpened,
    hookimpl,
)
from otw_hostadapters import dialect
from otw_hostadapters.codex import rollout
from otw_hostadapters.codex.calls import question_reply, tool_requested, typed_notes
from otw_hostadapters.codex.config import session_provider
from otw_hostadapters.codex.models import detect_models
from otw_hostadapters.keys import answer_key, prompt_key
from otw_hostadapters.payloads import absolute, directory, required, table, text
from otw_hostadapters.providers import UNKNOWN

CONTEXT_LIMIT = 10_000
WITH_WORDS = ("UserPromptSubmit", "PostToolUse", "Stop")


@hookimpl
def otw_parse(payload: Mapping[str, Any], context: Context) -> list[Observed]:
    seen = dialect.locate(
        payload,
        cwd=directory(text(payload, "cwd")),
        turn=text(payload, "turn_id"),
        limit=CONTEXT_LIMIT,
        encoding="utf-8",
    )
    if payload["hook_event_name"] in WITH_WORDS:
        seen = seen.replace(provider=_provider(payload, context.env))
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
            recent = rollout.Recent(text(payload, "transcript_path"))
            return [*_failures(recent, seen), _tool_requested(payload, seen, recent)]
        case "PostToolUse":
            return list(_tool_finished(payload, seen))
        case "Stop":
            recent = rollout.Recent(text(payload, "transcript_path"))
            return [*_failures(recent, seen), dialect.stop(payload, seen)]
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
    typed, header = required(payload, "prompt"), rollout.header(text(payload, "transcript_path"))
    headless = _is_ephemeral(payload) or header.get("source") in rollout.HEADLESS_SOURCES
    prompt = PromptSubmitted(text=typed, automated=bool(seen.agent), headless=headless)
    if (answers := question_reply(typed)) is not None:
        automated = prompt.automated or not answers
        prompt = prompt.replace(text=answers, via="answer", automated=automated)
    return seen.replace(event=prompt, key=prompt_key(seen.turn, typed), accepts=dialect.ON_PROMPT)


def _provider(payload: Mapping[str, Any], env: Mapping[str, str]) -> str:
    if _is_ephemeral(payload):
        return UNKNOWN
    header = rollout.header(text(payload, "transcript_path"))
    return session_provider(text(header, "model_provider"), env)


def _is_ephemeral(payload: Mapping[str, Any]) -> bool:
    """A run that keeps no rollout is `exec --ephemeral`."""
    return payload.get("transcript_path", "") is None


def _failures(recent: rollout.Recent, seen: Observed) -> Iterator[Observed]:
    """No payload has a command's exit status."""
    for call in recent.failed_calls():
        yield seen.replace(event=ToolFinished(call=call, failed=True), key=call)


def _tool_requested(payload: Mapping[str, Any], seen: Observed, recent: rollout.Recent) -> Observed:
    request = tool_requested(
        required(payload, "tool_name"),
        table(payload, "tool_input"),
        text(payload, "tool_use_id"),
        directory(text(payload, "workspace_cwd"), seen.cwd),
    )
    if request.action == "command":
        request = request.replace(directory=absolute(recent.workdir(request.command), seen.cwd))
    # Codex takes a reply that asks for a broken one, and runs the call.
    return seen.replace(event=request, key=request.call, accepts=dialect.on_call(asks=False))


def _tool_finished(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    call = text(payload, "tool_use_id")
    yield seen.replace(event=ToolFinished(call=call), key=call)
    if payload.get("tool_name") == "request_user_input" and (
        words := typed_notes(payload.get("tool_response"))
    ):
        answer = PromptSubmitted(text=words, via="answer", call=call)
        yield seen.replace(event=answer, key=answer_key(call), accepts=dialect.ON_COMMAND)
