"""OpenCode's tool calls and messages, which its plugins and its database see alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.patches import patch_changes
from otw_hostadapters.payloads import absolute, paths, subject, tables, text
from otw_hostadapters.questions import option_labels

WRITE_TOOLS = ("write", "edit", "multiedit")
FEEDBACK_MARK = (
    "The user rejected permission to use this specific tool call with the following feedback: "
)


def tool_requested(
    tool: str, arguments: Mapping[str, Any], call: str, cwd: str, servers: Sequence[str] = ()
) -> ToolRequested:
    """`task` takes no model, so there is nothing to route and it counts as any other call."""
    request = ToolRequested(action="other", call=call, tool=tool)
    if tool == "bash":
        directory = absolute(text(arguments, "workdir"), cwd)
        return request.replace(
            action="command", command=text(arguments, "command"), directory=directory
        )
    if tool == "read":
        path = text(arguments, "filePath")
        return request.replace(command=path, reads=paths(cwd, path))
    if tool == "apply_patch":
        changes = patch_changes(text(arguments, "patchText"), cwd)
        return request.replace(action="write", changes=changes)
    if tool in WRITE_TOOLS:
        return request.replace(action="write", changes=_changes(arguments, cwd))
    if server := max((s for s in servers if tool.startswith(f"{s}_")), key=len, default=""):
        request = request.replace(action="mcp", tool=f"mcp__{server}__{tool[len(server) + 1 :]}")
    return request.replace(command=subject(arguments))


def feedback(error: str) -> str:
    return error.removeprefix(FEEDBACK_MARK).strip() if error.startswith(FEEDBACK_MARK) else ""


def typed_answers(arguments: Mapping[str, Any], answers: object) -> str:
    """Join what the user typed in answer to `question`, less the options that it offered."""
    questions = tables(arguments.get("questions"))
    return "\n".join(
        answer.strip()
        for asked, given in zip(
            questions, answers if isinstance(answers, list) else [], strict=False
        )
        if isinstance(given, list)
        for answer in given
        if isinstance(answer, str) and answer.strip() and answer not in option_labels(asked)
    )


def typed_text(parts: Iterable[Mapping[str, Any]]) -> str:
    """File contents, and what plugins add, are marked as synthetic."""
    typed = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
    return "\n".join(text(part, "text") for part in typed).strip()


def unquoted(words: str) -> str:
    """Undo the quoting that `opencode run` gives an argument with a space in it."""
    inside = words[1:-1]
    if " " in inside and words[0] == words[-1] == '"' and '"' not in inside.replace('\\"', ""):
        return inside.replace('\\"', '"')
    return words


def _changes(arguments: Mapping[str, Any], cwd: str) -> tuple[FileChange, ...]:
    path = absolute(text(arguments, "filePath"), cwd)
    return tuple(
        FileChange(
            path=path,
            added=text(edit, "content") or text(edit, "newString"),
            removed=text(edit, "oldString"),
        )
        for edit in tables(arguments.get("edits")) or [arguments]
        if path
    )
