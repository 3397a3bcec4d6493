"""Gemini CLI's hook payloads and replies."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otw.api import PromptSubmitted, TurnEnded, WindowOpened, hookimpl
from otw_hostadapters import dialect
from otw_hostadapters.gemini.calls import tool_requested, typed_in_dialog
from otw_hostadapters.gemini.prompts import SessionFiles, without_additions
from otw_hostadapters.payloads import directory, required, table, text

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from otw.api import Observed, Reply, ToolRequested

NO_ANSWER = "[no response text]"


@hookimpl
def otw_parse(payload: Mapping[str, Any]) -> list[Observed]:
    seen = dialect.locate(payload, cwd=directory(text(payload, "cwd")))
    match payload["hook_event_name"]:
        case "SessionStart":
            return [dialect.session_start(payload, seen)]
        case "BeforeAgent":
            return list(_prompt(payload, seen))
        case "BeforeTool":
            return [seen.replace(event=_request(payload, seen), accepts=dialect.ON_CALL_OR_STOP)]
        case "AfterTool":
            return list(_dialog(payload, seen)) or [seen]
        case "AfterAgent":
            ended = TurnEnded(
                answer=text(payload, "prompt_response").removesuffix(NO_ANSWER),
                continued=payload.get("stop_hook_active") is True,
            )
            return [seen.replace(event=ended, accepts=dialect.ON_CALL_OR_STOP)]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    # With no output, Gemini would show the user whatever reached stderr.
    return dialect.format_reply(text(payload, "hook_event_name"), reply) or "{}"


def _prompt(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    words = without_additions(required(payload, "prompt"))
    files = SessionFiles(seen.session, text(payload, "transcript_path"))
    if compaction := files.last_compaction():
        yield seen.replace(event=WindowOpened(source="compact"), key=compaction)
    prompt = files.read_prompt(words)
    accepts = dialect.ON_COMMAND if prompt.via == "command" else dialect.ON_PROMPT
    yield seen.replace(event=prompt, accepts=accepts)


def _request(payload: Mapping[str, Any], seen: Observed) -> ToolRequested:
    request = tool_requested(required(payload, "tool_name"), table(payload, "tool_input"), seen.cwd)
    if mcp := table(payload, "mcp_context"):
        name = f"mcp__{text(mcp, 'server_name')}__{text(mcp, 'tool_name')}"
        return request.replace(action="mcp", tool=name)
    return request


def _dialog(payload: Mapping[str, Any], seen: Observed) -> Iterator[Observed]:
    request, response = _request(payload, seen), table(payload, "tool_response")
    via, words = typed_in_dialog(
        request.tool,
        table(payload, "tool_input"),
        text(response, "returnDisplay"),
        text(response, "llmContent"),
    )
    if words:
        # No hook runs before such a call, and the judge needs to see what the words answer.
        seen = seen.replace(key=text(payload, "timestamp"))
        yield seen.replace(event=request)
        yield seen.replace(event=PromptSubmitted(text=words, via=via), accepts=dialect.ON_COMMAND)
