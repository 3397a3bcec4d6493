"""Copilot CLI's hook payloads and replies. A payload does not name its event: a variable does."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from otw.api import HostOther, Observed, PromptSubmitted, TurnEnded, WindowOpened, hookimpl
from otw_hostadapters import dialect
from otw_hostadapters.copilot import folder
from otw_hostadapters.copilot.calls import QUESTION_TOOL, tool_requested, typed_answer
from otw_hostadapters.payloads import directory, required, table, text

if TYPE_CHECKING:
    from collections.abc import Mapping

    from otw.api import Context, Reply, ToolRequested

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
            return [_prompt(required(payload, "prompt"), seen, context.env)]
        case "preToolUse":
            request = _request(payload, seen, context.env)
            return [seen.replace(event=request, accepts=(*dialect.ON_CALL_OR_STOP, "context"))]
        case "postToolUse":
            return _answered(payload, seen, context.env)
        case "agentStop":
            return [_stop(payload, seen)]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    output = {"additionalContext": reply.context} if reply.context else {}
    if reply.send_back and "toolName" in payload:
        output |= {"permissionDecision": "deny", "permissionDecisionReason": reply.send_back}
    elif reason := reply.answer or reply.send_back:
        output |= {"decision": "block", "reason": reason}
    progress = [{"type": "progress", "message": reply.notice}] if reply.notice else []
    return "\n".join(map(json.dumps, [*progress, output]))


def _prompt(typed: str, seen: Observed, env: Mapping[str, str]) -> Observed:
    if seen.agent:
        return seen.replace(event=PromptSubmitted(text=typed, automated=True), accepts=("context",))
    transcript = folder.transcript_of(seen.session, env)
    prompt = PromptSubmitted(
        text=typed,
        automated=folder.is_stop_reason(typed, transcript),
        # Nothing shows whether there is a terminal, so a script may have written the first prompt.
        headless=True,
    )
    return seen.replace(event=prompt, accepts=dialect.ON_PROMPT)


def _request(payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]) -> ToolRequested:
    tool = required(payload, "toolName")
    return tool_requested(tool, payload.get("toolArgs"), seen.cwd, folder.mcp_servers(env))


def _answered(payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]) -> list[Observed]:
    request = _request(payload, seen, env)
    result = text(table(payload, "toolResult"), "textResultForLlm")
    if request.tool != QUESTION_TOOL or not (
        words := typed_answer(payload.get("toolArgs"), result)
    ):
        return [seen]
    seen = seen.replace(key=str(payload.get("timestamp", "")))
    answer = PromptSubmitted(text=words, via="answer")
    return [seen.replace(event=request), seen.replace(event=answer, accepts=dialect.ON_COMMAND)]


def _stop(payload: Mapping[str, Any], seen: Observed) -> Observed:
    if seen.agent:
        return seen
    transcript = text(payload, "transcriptPath")
    ended = TurnEnded(
        answer=folder.last_answer(transcript), continued=payload.get("stop_hook_active") is True
    )
    return seen.replace(event=ended, transcript=transcript, accepts=dialect.ON_CALL_OR_STOP)
