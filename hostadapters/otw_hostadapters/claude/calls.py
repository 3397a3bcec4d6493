"""Claude Code's tool calls, and the user's words that come back in their results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.payloads import absolute, subject, table, tables, text
from otw_hostadapters.questions import without_options

if TYPE_CHECKING:
    from collections.abc import Mapping

COMMAND_TOOLS = ("Bash", "PowerShell", "Monitor")
WRITE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SUBAGENT_TOOLS = ("Agent", "Task")

REJECTIONS = (
    ("The user doesn't want to proceed with this tool use.", "the user said:\n"),
    ("Permission for this tool use was denied.", "The user said:\n"),
)
"""How a rejected call's result starts, and what leads up to the user's words."""


def tool_requested(tool: str, arguments: Mapping[str, Any], call: str, cwd: str) -> ToolRequested:
    request = ToolRequested(action="other", call=call, tool=tool)
    if tool in COMMAND_TOOLS:
        return request.replace(action="command", command=text(arguments, "command"), directory=cwd)
    if tool in WRITE_TOOLS:
        return request.replace(action="write", changes=_changes(arguments, cwd))
    if tool in SUBAGENT_TOOLS:
        kind = text(arguments, "subagent_type")
        return request.replace(
            action="subagent",
            command=subject(arguments),
            model=text(arguments, "model"),
            effort=text(arguments, "effort"),
            agent_type="" if kind in ("general-purpose", "fork") else kind,
            fork=kind == "fork",
        )
    action = "mcp" if tool.startswith("mcp__") else "other"
    return request.replace(action=action, command=subject(arguments))


def feedback(result: object) -> str:
    """Find what the user typed on rejecting a call. A tool's output can look exactly the same."""
    if not isinstance(result, str):
        result = "\n".join(text(block, "text") for block in tables(result))
    for start, lead in REJECTIONS:
        if result.startswith(start):
            return result.partition(lead)[2].strip()
    return ""


def typed_answers(result: Mapping[str, Any]) -> str:
    """Join what the user typed in answer to `AskUserQuestion`, less the options that it offered."""
    offered = {text(asked, "question"): asked for asked in tables(result.get("questions"))}
    answers, annotations = table(result, "answers"), table(result, "annotations")
    typed = []
    for question in answers:
        typed.append(without_options(text(answers, question), offered.get(question, {})))
        typed.append(text(table(annotations, question), "notes"))
    return "\n".join(filter(None, map(str.strip, typed)))


def _changes(arguments: Mapping[str, Any], cwd: str) -> tuple[FileChange, ...]:
    path = absolute(text(arguments, "file_path") or text(arguments, "notebook_path"), cwd)
    return tuple(
        FileChange(
            path=path,
            added=text(edit, "content") or text(edit, "new_string") or text(edit, "new_source"),
            removed=text(edit, "old_string"),
        )
        for edit in tables(arguments.get("edits")) or [arguments]
        if path
    )
