"""What `bridge.js` sends from inside OpenCode. It takes a `Reply`'s fields as they are."""

import json
from collections.abc import Mapping
from typing import Any

import attrs

from otw.api import (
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
from otw_hostadapters.keys import answer_key, feedback_key
from otw_hostadapters.opencode import calls
from otw_hostadapters.opencode.config import provider_at
from otw_hostadapters.payloads import directory, required, table, tables, text
from otw_hostadapters.providers import UNKNOWN

INTERRUPTIONS = ("MessageAbortedError", "Rejected")


@hookimpl
def otw_parse(payload: Mapping[str, Any]) -> list[Observed]:
    session, parent = required(payload, "sessionID"), text(payload, "parentID")
    seen = Observed(
        event=HostOther(name=required(payload, "hook")),
        session=parent or session,
        agent=session if parent else "",
        cwd=directory(text(payload, "directory")),
        provider=_provider(table(payload, "provider")),
    )
    # To spare a process after each call, the bridge names those that failed with its next event.
    failed = payload.get("failed")
    failures = (
        (ToolFinished(call=str(it), failed=True) for it in failed)
        if isinstance(failed, list)
        else ()
    )
    return [*(seen.replace(event=it, key=it.call) for it in failures), *_events(payload, seen)]


@hookimpl
def otw_format(reply: Reply) -> str:
    return json.dumps({field: value for field, value in attrs.asdict(reply).items() if value})


def _provider(given: Mapping[str, Any]) -> str:
    name = text(given, "id")
    return provider_at(name, text(given, "url")).id if name else UNKNOWN


def _events(payload: Mapping[str, Any], seen: Observed) -> list[Observed]:
    match payload["hook"]:
        case "chat.message":
            return [_prompt(payload, seen)]
        case "tool.execute.before":
            request = _request(payload, seen)
            return [seen.replace(event=request, key=request.call, accepts=dialect.on_call())]
        case "tool.execute.after" | "tool.error":
            return _dialog(payload, seen)
        case "session.compacted":
            return [seen.replace(event=WindowOpened(source="compact"))]
        case "session.idle" if not seen.agent:
            return [_stop(payload, seen)]
    return [seen]


def _prompt(payload: Mapping[str, Any], seen: Observed) -> Observed:
    headless, command = payload.get("headless") is True, table(payload, "command")
    # A slash command's parts are its expansion.
    typed = (
        text(command, "arguments") if command else calls.typed_text(tables(payload.get("parts")))
    )
    prompt = PromptSubmitted(
        text=calls.unquoted(typed) if headless else typed,
        via="command" if command else "queued" if payload.get("queued") else "typed",
        automated=bool(seen.agent) or not typed,
        headless=headless,
    )
    accepts = dialect.ON_COMMAND if command else dialect.ON_PROMPT
    return seen.replace(event=prompt, key=text(table(payload, "message"), "id"), accepts=accepts)


def _request(payload: Mapping[str, Any], seen: Observed) -> ToolRequested:
    servers = payload.get("servers")
    return calls.tool_requested(
        required(payload, "tool"),
        table(payload, "args"),
        text(payload, "callID"),
        seen.cwd,
        list(map(str, servers)) if isinstance(servers, list) else [],
    )


def _dialog(payload: Mapping[str, Any], seen: Observed) -> list[Observed]:
    request = _request(payload, seen)
    if words := calls.feedback(text(payload, "error")):
        prompt, key = PromptSubmitted(text=words, via="feedback"), feedback_key(request.call)
    elif words := calls.typed_answers(table(payload, "args"), payload.get("answers")):
        prompt, key = PromptSubmitted(text=words, via="answer"), answer_key(request.call)
    else:
        return [seen]
    # Not every call has a hook before it, and the judge needs to see what the words answer.
    return [
        seen.replace(event=request, key=request.call),
        seen.replace(event=prompt.replace(call=request.call), key=key),
    ]


def _stop(payload: Mapping[str, Any], seen: Observed) -> Observed:
    ended = TurnEnded(answer=text(payload, "answer"))
    if error := text(payload, "error"):
        ended = ended.replace(outcome="interrupted" if error in INTERRUPTIONS else "failed")
    # `opencode run` exits before a stop could be sent back.
    return seen.replace(event=ended, accepts=() if payload.get("headless") else dialect.ON_STOP)
