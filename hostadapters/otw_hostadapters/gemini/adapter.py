"""Gemini CLI's hook payloads and replies."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from otw.api import (
    Context,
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
from otw_hostadapters.expansions import expanded_arguments, typed_arguments
from otw_hostadapters.gemini.calls import has_failed, tool_requested, typed_in_dialog
from otw_hostadapters.gemini.folder import command_templates, has_other_stop_hook
from otw_hostadapters.gemini.prompts import SessionFiles, is_as_typed, without_additions
from otw_hostadapters.gemini.provider import provider_of
from otw_hostadapters.keys import call_key
from otw_hostadapters.payloads import directory, required, table, text

NO_ANSWER = "[no response text]"
ARGUMENTS = "{{args}}"
FILLED_IN = r"[!@]\{[^\n]*\}"
"""A command's output or a file, in a custom command's template."""


@hookimpl
def otw_parse(payload: Mapping[str, Any], context: Context) -> list[Observed]:
    seen = dialect.locate(payload, cwd=directory(text(payload, "cwd")))
    match payload["hook_event_name"]:
        case "SessionStart":
            return [dialect.session_start(payload, seen)]
        case "BeforeAgent":
            return list(_prompt(payload, _with_provider(seen, context.env), context.env))
        case "BeforeTool":
            return [_call(payload, seen)]
        case "AfterTool":
            return list(_after_call(payload, seen, context.env))
        case "AfterAgent":
            return [_stop(payload, _with_provider(seen, context.env))]
    return [seen]


@hookimpl
def otw_format(payload: Mapping[str, Any], reply: Reply) -> str:
    if reply.ask and not reply.send_back:
        shown = "\n".join(filter(None, (reply.ask, reply.notice)))
        return json.dumps({"decision": "ask", "systemMessage": shown})
    # With no output, Gemini would show the user whatever reached stderr.
    return dialect.format_reply(text(payload, "hook_event_name"), reply) or "{}"


def _with_provider(seen: Observed, env: Mapping[str, str]) -> Observed:
    return seen.replace(provider=provider_of(env, seen.cwd).id)


def _files(payload: Mapping[str, Any]) -> SessionFiles:
    return SessionFiles(text(payload, "session_id"), text(payload, "transcript_path"))


def _prompt(
    payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]
) -> Iterator[Observed]:
    words, files = without_additions(required(payload, "prompt")), _files(payload)
    for call in files.rejected_calls():
        request = tool_requested(text(call, "name"), table(call, "args"), seen.cwd)
        yield seen.replace(event=ToolFinished(failed=True), key=text(call, "id"), request=request)
    if compaction := files.last_compaction():
        yield seen.replace(event=WindowOpened(source="compact"), key=compaction)
    prompt = _whose(words, files, seen.cwd, env)
    accepts = dialect.ON_COMMAND if prompt.via == "command" else dialect.ON_PROMPT
    yield seen.replace(event=prompt, accepts=accepts)


def _whose(words: str, files: SessionFiles, cwd: str, env: Mapping[str, str]) -> PromptSubmitted:
    """A command's expansion, and a hook's reason for sending a stop back, arrive as if typed."""
    typed = files.last_typed()
    prompt = PromptSubmitted(text=words, headless=typed is None)
    if typed is None:
        arguments = expanded_arguments(words, command_templates(env, cwd), ARGUMENTS, FILLED_IN)
        if arguments is None:
            return prompt.replace(automated=files.has_answered() and has_other_stop_hook(env, cwd))
        # With no slot for them, Gemini adds the whole line that was typed.
        arguments = typed_arguments(arguments) or ("" if arguments.startswith("/") else arguments)
    elif is_as_typed(words, typed):
        return prompt
    elif typed.startswith("/"):
        arguments = typed_arguments(typed)
    else:
        return prompt.replace(automated=files.has_answered())
    return prompt.replace(text=arguments, via="command", automated=not arguments)


def _call(payload: Mapping[str, Any], seen: Observed) -> Observed:
    files = _files(payload)
    # With no terminal, a reply that asks makes Gemini wait for ever.
    attended = files.is_whole_run() and files.last_typed() is not None
    accepts = dialect.on_call(context=False, asks=attended)
    return seen.replace(event=_request(payload, seen), accepts=accepts)


def _stop(payload: Mapping[str, Any], seen: Observed) -> Observed:
    whole_turn = text(payload, "prompt_response").removesuffix(NO_ANSWER)
    ended = TurnEnded(
        answer=_files(payload).final_answer(whole_turn),
        continued=payload.get("stop_hook_active") is True,
    )
    return seen.replace(event=ended, accepts=dialect.ON_STOP)


def _request(payload: Mapping[str, Any], seen: Observed) -> ToolRequested:
    request = tool_requested(required(payload, "tool_name"), table(payload, "tool_input"), seen.cwd)
    if mcp := table(payload, "mcp_context"):
        name = f"mcp__{text(mcp, 'server_name')}__{text(mcp, 'tool_name')}"
        return request.replace(action="mcp", tool=name)
    return request


def _after_call(
    payload: Mapping[str, Any], seen: Observed, env: Mapping[str, str]
) -> Iterator[Observed]:
    request, response = _request(payload, seen), table(payload, "tool_response")
    via, words = typed_in_dialog(
        request.tool,
        table(payload, "tool_input"),
        text(response, "returnDisplay"),
        text(response, "llmContent"),
    )
    seen = seen.replace(key=call_key(text(payload, "timestamp"), request))
    if words:
        # No hook runs before such a call, and the judge needs to see what the words answer.
        yield seen.replace(event=request)
        prompt = PromptSubmitted(text=words, via=via)
        yield _with_provider(seen, env).replace(event=prompt, accepts=dialect.ON_COMMAND)
    else:
        finished = ToolFinished(failed=has_failed(request.tool, response))
        yield seen.replace(event=finished, request=request, accepts=("context",))
