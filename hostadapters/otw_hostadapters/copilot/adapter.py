"""Copilot CLI's hook payloads and replies. A payload does not name its event: a variable does."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from otw.api import (
    Context,
    HostOther,
    Observed,
    PromptSubmitted,
    Reply,
    ToolFinished,
    ToolRequested,
    TurnEnded,
    WindowOpened,
    hookimpl,
)
from otw_hostadapters import dialect
from otw_hostadapters.copilot import folder
from otw_hostadapters.copilot.calls import QUESTION_TOOL, has_failed, tool_requested, typed_answer
from otw_hostadapters.expansions import typed_arguments
from otw_hostadapters.keys import call_key
from otw_hostadapters.payloads import directory, required, table, text

EVENT_VARIABLE = "OTW_EVENT"


@hookimpl
def otw_parse(payload: Mapping[str, Any], context: Context) -> list[Observed]:
    session, parent = required(payload, "sessionId"), text(payload, "parentAgentId")
    event = required(context.env, EVENT_VARIABLE)
    seen = Observed(
        event=HostOther(name=event),
        session=parent or session,
        agent=session if parent else "",
        cwd=directory(text(payload, "cwd")),
    )
    match event:
        # A new session opens no window: its hook runs beside the first prompt's, and may end later.
        case "sessionStart" if payload.get("source") == "resume":
            return [seen.replace(event=WindowOpened(source="resume"))]
        case "preCompact":
            return [seen.replace(event=WindowOpened(source="compact"))]
        case "userPromptSubmitted":
            prompt = _prompt(required(payload, "prompt"), seen, context.env)
            return [*_rejections(seen, context.env), prompt]
        case "preToolUse":
            request = _request(payload, seen, context.env)
            accepts = dialect.on_call(asks=folder.has_terminal(seen.session, context.env))
            return [*_rejections(seen, context.env), seen.replace(event=request, accepts=accepts)]
        case "postToolUse" | "postToolUseFailure":
            return _after_call(payload, seen, context.env)
        case "agentStop":
            return [*_rejections(seen, context.env), _stop(payload, seen, context.env)]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    output = {"additionalContext": reply.context} if reply.context else {}
    if "toolName" in payload:
        output |= dialect.permission(reply)
    elif reason := reply.answer or reply.send_back:
        output |= {"decision": "block", "reason": reason}
    progress = [{"type": "progress", "message": reply.notice}] if reply.notice else []
    return "\n".join(map(json.dumps, [*progress, output]))


def _prompt(words: str, seen: Observed, env: Mapping[str, str]) -> Observed:
    if seen.agent:
        return seen.replace(event=PromptSubmitted(text=words, automated=True), accepts=("context",))
    attended = folder.has_terminal(seen.session, env)
    recent = _recent(folder.transcript_of(seen.session, env), attended=attended, stopping=False)
    seen = seen.replace(provider=recent.provider(), accepts=dialect.ON_PROMPT)
    prompt = PromptSubmitted(text=words, headless=not attended)
    if recent.is_stop_reason(words):
        return seen.replace(event=prompt.replace(automated=True))
    if attended and (arguments := _command_arguments(words, folder.typed_lines(env))) is not None:
        command = prompt.replace(text=arguments, via="command", automated=not arguments)
        return seen.replace(event=command, accepts=dialect.ON_COMMAND)
    return seen.replace(event=prompt)


def _command_arguments(words: str, typed: Sequence[str]) -> str | None:
    """A prompt that nobody typed, straight after a slash command, is that command's expansion."""
    if not typed or not typed[0].startswith("/") or words.strip() in typed:
        return None
    arguments = typed_arguments(typed[0])
    return arguments if arguments in words else None


def _recent(transcript: str, *, attended: bool, stopping: bool) -> folder.Recent:
    """With a terminal, the transcript is up to date before a hook starts."""
    if attended:
        return folder.Recent(transcript)
    return folder.Recent.caught_up(transcript, stopping=stopping)


def _rejections(seen: Observed, env: Mapping[str, str]) -> Iterator[Observed]:
    if seen.agent:
        return
    for call in folder.Recent(folder.transcript_of(seen.session, env)).rejected_calls():
        request = tool_requested(text(call, "toolName"), call.get("arguments"), seen.cwd)
        key = text(call, "toolCallId")
        yield seen.replace(event=ToolFinished(failed=True), key=key, request=request)


def _request(payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]) -> ToolRequested:
    tool = required(payload, "toolName")
    return tool_requested(tool, payload.get("toolArgs"), seen.cwd, folder.mcp_servers(env))


def _after_call(
    payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]
) -> list[Observed]:
    request = _request(payload, seen, env)
    result = text(table(payload, "toolResult"), "textResultForLlm")
    keyed = seen.replace(key=call_key(str(payload.get("timestamp", "")), request))
    if "error" in payload or has_failed(request, result):
        return [keyed.replace(event=ToolFinished(failed=True), request=request)]
    if request.tool != QUESTION_TOOL or not (
        words := typed_answer(payload.get("toolArgs"), result)
    ):
        return [seen]
    provider = folder.Recent(folder.transcript_of(seen.session, env)).provider()
    answer = keyed.replace(event=PromptSubmitted(text=words, via="answer"), provider=provider)
    return [keyed.replace(event=request), answer.replace(accepts=dialect.ON_COMMAND)]


def _stop(payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]) -> Observed:
    if seen.agent:
        return seen
    transcript = text(payload, "transcriptPath")
    recent = _recent(transcript, attended=folder.has_terminal(seen.session, env), stopping=True)
    ended = TurnEnded(answer=recent.answer(), continued=payload.get("stop_hook_active") is True)
    return seen.replace(
        event=ended, transcript=transcript, provider=recent.provider(), accepts=dialect.ON_STOP
    )
