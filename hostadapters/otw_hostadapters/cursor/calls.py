"""Cursor's tool calls."""

from collections.abc import Mapping
from typing import Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.payloads import absolute, paths, subject, text
from otw_hostadapters.tails import read_saved

COMMAND_TOOL = "Shell"
WRITE_TOOLS = ("Write", "Delete")
READ_TOOL = "Read"
SUBAGENT_TOOL = "Task"
MCP_MARK = "MCP:"


def tool_requested(tool: str, arguments: Mapping[str, Any], server: str, cwd: str) -> ToolRequested:
    request = ToolRequested(action="other", tool=tool)
    if tool == COMMAND_TOOL:
        given = text(arguments, "working_directory") or text(arguments, "cwd")
        directory = absolute(given, cwd) or cwd
        return request.replace(
            action="command", command=text(arguments, "command"), directory=directory
        )
    path = text(arguments, "file_path") or text(arguments, "path")
    if tool == READ_TOOL:
        return request.replace(command=path, reads=paths(cwd, path))
    if tool in WRITE_TOOLS and path:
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
    old = read_saved(path)
    return FileChange(path=path, added=_only_in(content, old), removed=_only_in(old, content))


def _only_in(one: str, other: str) -> str:
    known = set(other.splitlines())
    return "\n".join(line for line in one.splitlines() if line not in known)
