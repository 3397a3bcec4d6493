"""Codex's tool calls, and the user's answers to its questions."""

from collections.abc import Mapping
from typing import Any

from otw.api import ToolRequested
from otw_hostadapters.patches import patch_changes
from otw_hostadapters.payloads import embedded, subject, table, tables, text

NOTE_MARK = "user_note:"
REPLY_OPEN = "<send_user_message_question_reply>"
REPLY_CLOSE = "</send_user_message_question_reply>"


def tool_requested(tool: str, arguments: Mapping[str, Any], call: str, cwd: str) -> ToolRequested:
    request = ToolRequested(action="other", call=call, tool=tool)
    command = text(arguments, "command")
    if tool == "Bash":
        return request.replace(action="command", command=command)
    if tool == "apply_patch":
        return request.replace(action="write", changes=patch_changes(command, cwd))
    if tool.startswith("mcp__"):
        return request.replace(action="mcp", command=subject(arguments))
    if tool.endswith("spawn_agent"):  # Its namespace is put in front, with no separator.
        kind = text(arguments, "agent_type")
        return request.replace(
            action="subagent",
            command=subject(arguments),
            model=text(arguments, "model"),
            effort=text(arguments, "reasoning_effort"),
            agent_type="" if kind == "default" else kind,
            fork=arguments.get("fork_context") is True
            or arguments.get("fork_turns") not in (None, "", "none"),
        )
    return request.replace(command=subject(arguments))


def typed_notes(result: object) -> str:
    """Join what the user typed in answer to `request_user_input`, less the options they picked."""
    if isinstance(result, str):
        result = embedded(result)
    questions = table(result, "answers") if isinstance(result, dict) else {}
    lists = (table(questions, question).get("answers") for question in questions)
    notes = (
        answer.removeprefix(NOTE_MARK).strip()
        for answers in lists
        if isinstance(answers, list)
        for answer in answers
        if isinstance(answer, str) and answer.startswith(NOTE_MARK)
    )
    return "\n".join(filter(None, notes))


def question_reply(prompt: str) -> str | None:
    """Give the answers in a prompt that replies to the agent's questions, else `None`."""
    prompt = prompt.strip()
    if not (prompt.startswith(REPLY_OPEN) and prompt.endswith(REPLY_CLOSE)):
        return None
    replies = tables(embedded(prompt[len(REPLY_OPEN) : -len(REPLY_CLOSE)]))
    return "\n".join(filter(None, (text(reply, "answer").strip() for reply in replies)))
