"""Copilot CLI's tool calls."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from otw.api import FileChange, ToolRequested
from otw_hostadapters.patches import patch_changes
from otw_hostadapters.payloads import absolute, embedded, paths, subject, table, tables, text

COMMAND_TOOLS = ("bash", "powershell")
WRITE_TOOLS = ("create", "edit", "str_replace_editor")
READ_TOOL = "view"
PATCH_TOOL = "apply_patch"
SUBAGENT_TOOL = "task"
QUESTION_TOOL = "ask_user"
ANSWER_MARK = "User responded:"
BUILT_IN_SERVERS = ("github-mcp-server",)
FAILURE = re.compile(r"<[^<>]* exit code -?[1-9]\d*>\s*\Z")
"""How the result of a command that failed ends."""
FOOTER_CHARS = 200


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
    if tool == READ_TOOL or (tool in WRITE_TOOLS and arguments.get("command") == READ_TOOL):
        path = text(arguments, "path")
        return request.replace(command=path, reads=paths(cwd, path))
    if tool in WRITE_TOOLS:
        change = FileChange(
            path=absolute(text(arguments, "path"), cwd),
            added=text(arguments, "file_text") or text(arguments, "new_str"),
            removed=text(arguments, "old_str"),
        )
        return request.replace(action="write", changes=(change,) if change.path else ())
    request = request.replace(command=subject(arguments) or text(arguments, "message"))
    if tool == SUBAGENT_TOOL:
        kind = text(arguments, "agent_type")
        return request.replace(
            action="subagent",
            model=text(arguments, "model"),
            effort=text(arguments, "reasoning_effort"),
            agent_type="" if kind == "general-purpose" else kind,
        )
    return request.replace(action="mcp", tool=_mcp_name(tool, servers)) if "-" in tool else request


def has_failed(call: ToolRequested, result: str) -> bool:
    return call.action == "command" and FAILURE.search(result[-FOOTER_CHARS:]) is not None


def arguments_of(given: object) -> Mapping[str, Any]:
    """Older versions send the arguments as JSON inside a string."""
    value = embedded(given) if isinstance(given, str) else given
    return value if isinstance(value, dict) else {}


def typed_answer(question: object, result: str) -> str:
    """Find what the user typed into the form of an `ask_user` call, less any options picked."""
    if not result.startswith(ANSWER_MARK):
        return ""
    fields = table(table(arguments_of(question), "requestedSchema"), "properties")
    offered = {"", "true", "false", *(o for name in fields for o in _options(table(fields, name)))}
    if (answer := result.removeprefix(ANSWER_MARK).strip()) in offered:
        return ""
    labelled = ((piece, *piece.partition("=")) for piece in answer.split(", "))
    values = (value if name in fields else piece for piece, name, _, value in labelled)
    return ", ".join(value for value in values if value not in offered)


def _options(field: Mapping[str, Any]) -> Iterator[str]:
    field = table(field, "items") or field
    if isinstance(values := field.get("enum"), list):
        yield from map(str, values)
    for option in tables(field.get("oneOf") or field.get("anyOf")):
        yield text(option, "const")


def _mcp_name(tool: str, servers: Iterable[str]) -> str:
    """Copilot joins a server and its tool with a hyphen, which either name may hold too."""
    fitting = (name for name in (*BUILT_IN_SERVERS, *servers) if tool.startswith(f"{name}-"))
    server = max(fitting, key=len, default=tool.rpartition("-")[0])
    return f"mcp__{server}__{tool[len(server) + 1 :]}"
