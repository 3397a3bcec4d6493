"""Copilot CLI's tool calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.patches import patch_changes
from otw_hostadapters.payloads import absolute, embedded, subject, text

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

COMMAND_TOOLS = ("bash", "powershell")
WRITE_TOOLS = ("create", "edit", "str_replace_editor")
PATCH_TOOL = "apply_patch"
SUBAGENT_TOOL = "task"
QUESTION_TOOL = "ask_user"
ANSWER_MARK = "User responded:"
BUILT_IN_SERVERS = ("github-mcp-server",)


def tool_requested(
    tool: str, given: object, cwd: str, servers: Iterable[str] = ()
) -> ToolRequested:
    """`servers` are the MCP servers that are known, and are only read for an MCP tool."""
    request, arguments = ToolRequested(action="other", tool=tool), arguments_of(given)
    if tool in COMMAND_TOOLS:
        return request.replace(action="command", command=text(arguments, "command"))
    if tool == PATCH_TOOL:
        patch = text(arguments, "input") or (given if isinstance(given, str) else "")
        return request.replace(action="write", changes=patch_changes(patch, cwd))
    if tool in WRITE_TOOLS and arguments.get("command") != "view":
        change = FileChange(
            path=absolute(text(arguments, "path"), cwd),
            added=text(arguments, "file_text") or text(arguments, "new_str"),
            removed=text(arguments, "old_str"),
        )
        return request.replace(action="write", changes=(change,) if change.path else ())
    request = request.replace(command=subject(arguments) or text(arguments, "question"))
    if tool == SUBAGENT_TOOL:
        kind = text(arguments, "agent_type")
        return request.replace(
            action="subagent",
            model=text(arguments, "model"),
            effort=text(arguments, "reasoning_effort"),
            agent_type="" if kind == "general-purpose" else kind,
        )
    return request.replace(action="mcp", tool=_mcp_name(tool, servers)) if "-" in tool else request


def arguments_of(given: object) -> Mapping[str, Any]:
    """Older versions send the arguments as JSON inside a string."""
    value = embedded(given) if isinstance(given, str) else given
    return value if isinstance(value, dict) else {}


def typed_answer(tool: str, result: str) -> str:
    """Find what the user typed in answer to a question. A picked option has another mark."""
    typed = tool == QUESTION_TOOL and result.startswith(ANSWER_MARK)
    return result.removeprefix(ANSWER_MARK).strip() if typed else ""


def _mcp_name(tool: str, servers: Iterable[str]) -> str:
    """Copilot joins a server and its tool with a hyphen, which either name may hold too."""
    fitting = (name for name in (*BUILT_IN_SERVERS, *servers) if tool.startswith(f"{name}-"))
    server = max(fitting, key=len, default=tool.rpartition("-")[0])
    return f"mcp__{server}__{tool[len(server) + 1 :]}"
