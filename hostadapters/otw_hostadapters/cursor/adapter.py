"""Cursor's hook payloads and replies. Experimental: they follow its docs, and no real run."""

import json
from collections.abc import Mapping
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
from otw_hostadapters.cursor.calls import tool_requested
from otw_hostadapters.keys import prompt_key
from otw_hostadapters.payloads import directory, embedded, required, table, tables, text
from otw_hostadapters.tails import tail

RECENT_BYTES = 256 * 1024


@hookimpl
def otw_parse(payload: Mapping[str, Any], context: Context) -> list[Observed]:
    seen = Observed(
        event=HostOther(name=required(payload, "hook_event_name")),
        session=required(payload, "conversation_id"),
        cwd=directory(_first_root(payload), context.env.get("CURSOR_PROJECT_DIR", "")),
        encoding="utf-16",
    )
    generation = text(payload, "generation_id")
    match payload["hook_event_name"]:
        case "sessionStart":
            # Only here do the docs promise that context is taken, so the brief waits for no prompt.
            seen = seen.replace(event=WindowOpened(source="startup"), accepts=("context",))
        case "preCompact":
            seen = seen.replace(event=WindowOpened(source="compact"))
        case "beforeSubmitPrompt":
            prompt = PromptSubmitted(text=required(payload, "prompt"))
            key = prompt_key(generation, prompt.text)
            seen = seen.replace(event=prompt, key=key, accepts=("context", "answer"))
        case "preToolUse":
            # Cursor ignores a reply that asks here.
            request = _request(payload, seen)
            seen = seen.replace(event=request, key=request.call, accepts=("send_back",))
        case "postToolUse" | "postToolUseFailure":
            seen = _after_call(payload, seen)
        case "afterAgentResponse":  # The stop that follows has no text.
            seen = seen.replace(event=TurnEnded(answer=text(payload, "text")))
        case "stop":
            seen = _stop(payload, seen, generation)
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    """The neutral reply is {}: silence may deny a call, and "allow" may grant a permission."""
    event = payload.get("hook_event_name")
    output: dict[str, object] = {"additional_context": reply.context} if reply.context else {}
    if event == "beforeSubmitPrompt":
        output["continue"] = not reply.answer
    if reply.answer:
        output["user_message"] = reply.answer
    elif reply.send_back and event == "stop":
        output["followup_message"] = reply.send_back
    elif reason := reply.send_back:
        # Some versions show the model only the user's message.
        output |= {"permission": "deny", "user_message": reason, "agent_message": reason}
    return json.dumps(output)


def _first_root(payload: Mapping[str, Any]) -> str:
    match payload.get("workspace_roots"):
        case [str(root), *_]:
            return root[1:] if root[:1] + root[2:3] == "/:" else root  # "/c:/shop" on Windows
    return ""


def _request(payload: Mapping[str, Any], seen: Observed) -> ToolRequested:
    return tool_requested(
        required(payload, "tool_name"),
        table(payload, "tool_input"),
        text(payload, "mcp_server_name"),
        directory(text(payload, "cwd"), seen.cwd),
    ).replace(call=text(payload, "tool_use_id"))


def _after_call(payload: Mapping[str, Any], seen: Observed) -> Observed:
    request, ran = _request(payload, seen), payload["hook_event_name"] == "postToolUse"
    output = embedded(text(payload, "tool_output"))
    failed = not ran or (isinstance(output, dict) and bool(output.get("exitCode")))
    seen = seen.replace(event=ToolFinished(call=request.call, failed=failed), key=request.call)
    return seen.replace(request=request, accepts=("context",) if ran else ())


def _last_answer(transcript: str) -> str:
    """Only a stop can be sent back, and it has no text."""
    match embedded(tail(transcript, RECENT_BYTES).rstrip().rpartition(b"\n")[2]):
        case {"role": "assistant", "message": {"content": content}}:
            return "\n".join(filter(None, (text(part, "text") for part in tables(content))))
    return ""


def _stop(payload: Mapping[str, Any], seen: Observed, generation: str) -> Observed:
    ended = TurnEnded(
        answer=_last_answer(text(payload, "transcript_path")),
        continued=bool(payload.get("loop_count")),
    )
    if (status := payload.get("status")) != "completed":
        ended = ended.replace(outcome="interrupted" if status == "aborted" else "failed")
    # An interrupt fires two stops, of which the first tells the cause.
    key = generation and f"{generation}:{payload.get('loop_count')}"
    return seen.replace(event=ended, key=key, accepts=("send_back",))
