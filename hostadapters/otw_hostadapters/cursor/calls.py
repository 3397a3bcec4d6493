"""Cursor's tool calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.payloads import absolute, subject, text
from otw_hostadapters.tails import tail

if TYPE_CHECKING:
    from collections.abc import Mapping

COMMAND_TOOL = "Shell"
WRITE_TOOLS = ("Write", "Delete")
SUBAGENT_TOOL = "Task"
MCP_MARK = "MCP:"
MAX_FILE_BYTES = 4 * 1024 * 1024


def tool_requested(tool: str, arguments: Mapping[str, Any], server: str, cwd: str) -> ToolRequested:
    request = ToolRequested(action="other", tool=tool)
    if tool == COMMAND_TOOL:
        return request.replace(action="command", command=text(arguments, "command"))
    if tool in WRITE_TOOLS and (path := text(arguments, "file_path") or text(arguments, "path")):
        return request.replace(action="write", changes=(_change(absolute(path, cwd), arguments),))
    request = request.replace(command=subject(arguments))
    if tool == SUBAGENT_TOOL:
        kind, model = text(arguments, "subagent_type"), text(arguments, "model")
        return request.replace(
            action="subagent",
            model="" if model == "inherit" else model,
            agent_type="" if kind in ("generalPurpose", "general-purpose") else kind,
        )
    if tool.startswith(MCP_MARK):
        return request.replace(action="mcp", tool=f"mcp__{server}__{tool.removeprefix(MCP_MARK)}")
    return request


def _change(path: str, arguments: Mapping[str, Any]) -> FileChange:
    if not (content := text(arguments, "content")):
        added, removed = text(arguments, "new_string"), text(arguments, "old_string")
        return FileChange(path=path, added=added, removed=removed)
    # An edit comes as the whole new file, and lines that were there already are not its doing.
    old = tail(path, MAX_FILE_BYTES).decode("utf-8-sig", "replace")
    return FileChange(path=path, added=_only_in(content, old), removed=_only_in(old, content))


def _only_in(one: str, other: str) -> str:
    known = set(other.splitlines())
    return "\n".join(line for line in one.splitlines() if line not in known)
