"""Claude Code's tool calls, and the user's words that come back in their results."""

import re
from collections.abc import Mapping
from typing import Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.payloads import absolute, paths, subject, table, tables, text
from otw_hostadapters.questions import without_options

COMMAND_TOOLS = ("Bash", "PowerShell", "Monitor")
WRITE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SUBAGENT_TOOLS = ("Agent", "Task")
READ_TOOL = "Read"
QUESTION_TOOL = "AskUserQuestion"

REJECTIONS = (
    ("The user doesn't want to proceed with this tool use.", "the user said:\n"),
    ("Permission for this tool use was denied.", "The user said:\n"),
)
"""How a rejected call's result starts, and what leads up to the user's words."""
REFUSAL = re.compile(
    r"PreToolUse:|<tool_use_error>|Permission (to use|for this) |Claude requested permissions"
    r"|The user doesn't want to|[^\n]{0,200} requires? approval"
)
"""How the result of a call that never ran starts."""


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
    if tool == READ_TOOL:
        request = request.replace(reads=paths(cwd, text(arguments, "file_path")))
    action = "mcp" if tool.startswith("mcp__") else "other"
    return request.replace(action=action, command=subject(arguments))


def feedback(result: object) -> str:
    """Find what the user typed on rejecting a call. A tool's output can look exactly the same."""
    result = _text_of(result)
    for start, lead in REJECTIONS:
        if result.startswith(start):
            return result.partition(lead)[2].strip()
    return ""


def was_refused(result: object) -> bool:
    return REFUSAL.match(_text_of(result)) is not None


def typed_answers(result: Mapping[str, Any]) -> str:
    """Join what the user typed in answer to `AskUserQuestion`, less the options that it offered."""
    offered = {text(asked, "question"): asked for asked in tables(result.get("questions"))}
    answers, annotations = table(result, "answers"), table(result, "annotations")
    typed = []
    for question in answers:
        typed.append(without_options(text(answers, question), offered.get(question, {})))
        typed.append(text(table(annotations, question), "notes"))
    return "\n".join(filter(None, map(str.strip, typed)))


def _text_of(result: object) -> str:
    if isinstance(result, str):
        return result
    return "\n".join(text(block, "text") for block in tables(result))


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
