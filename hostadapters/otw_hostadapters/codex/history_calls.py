"""A rollout's tool calls, put in the form that a hook reports them in."""

import shlex
from collections.abc import Mapping
from typing import Any

from msgspec import Raw

from otw.api import ToolRequested
from otw_hostadapters.codex.calls import tool_requested
from otw_hostadapters.codex.history_records import Change, Item, Payload
from otw_hostadapters.payloads import embedded
from otw_hostadapters.reading.lines import decode

CALL_TYPES = frozenset({"custom_tool_call", "function_call", "local_shell_call"})
SHELL_TOOLS = frozenset({"container.exec", "exec_command", "local_shell", "shell", "shell_command"})
SHOWN_AS_ITEMS = SHELL_TOOLS | {"apply_patch", "exec"}
SCRIPT_FLAGS = ("-lc", "-c", "-Command", "/c")


def call_of_item(item: Item, cwd: str) -> ToolRequested | None:
    if item.type == "CommandExecution" and decode(item.source) != "user_shell":
        return tool_requested("Bash", {"command": _command_line(item.command)}, item.id, cwd)
    if item.type == "FileChange":
        changes = decode(item.changes, dict[str, Change])
        patch = "\n".join(_as_patch(path, change) for path, change in changes.items())
        return tool_requested("apply_patch", {"command": patch}, item.id, cwd)
    if item.type == "McpToolCall":
        return tool_requested(f"mcp__{item.server}__{item.tool}", {}, item.id, cwd)
    return None


def call_of_model(item: Payload, cwd: str, *, paginated: bool) -> ToolRequested | None:
    """Read the model's own request, unless the rollout is `paginated` and has an item for it."""
    name, call = item.name or "local_shell", item.call_id or ""
    if (item.namespace or "").startswith("mcp__"):
        name = f"{item.namespace}".removesuffix("__") + f"__{name}"
    if paginated and (name in SHOWN_AS_ITEMS or name.startswith("mcp__")):
        return None
    arguments = _table(item.action if item.type == "local_shell_call" else item.arguments)
    if name in SHELL_TOOLS:
        command = arguments.get("cmd") or arguments.get("command")
        if isinstance(command, list) and command[:1] == ["apply_patch"]:
            return tool_requested("apply_patch", {"command": command[-1]}, call, cwd)
        return tool_requested("Bash", {"command": _command_line(command)}, call, cwd)
    if name == "apply_patch":
        arguments = {"command": arguments.get("input") or decode(item.input)}
    return tool_requested(name, arguments, call, cwd)


def _table(data: Raw) -> Mapping[str, Any]:
    value = decode(data)
    if isinstance(value, str):
        value = embedded(value)  # The model wrote this JSON, so it may be broken.
    return value if isinstance(value, dict) else {}


def _command_line(command: object) -> str:
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    match command:
        case [str(program), *_, flag, str(script)] if flag in SCRIPT_FLAGS and _is_shell(program):
            return script
    return shlex.join(map(str, command))


def _is_shell(program: str) -> bool:
    return program.removesuffix(".exe").endswith(("sh", "powershell", "cmd"))


def _as_patch(path: str, change: Change) -> str:
    if change.type == "delete":
        return f"*** Delete File: {path}"
    if change.type == "add":
        return f"*** Add File: {path}\n+" + change.content.rstrip("\n").replace("\n", "\n+")
    move = f"*** Move to: {change.move_path}\n" if change.move_path else ""
    return f"*** Update File: {path}\n{move}{change.unified_diff}"
