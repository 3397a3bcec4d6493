"""Wires otw into Cursor's `hooks.json`, a table of the form `{"hooks": {EVENT: [HANDLER]}}`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from otw.api import Context, Finding, hookimpl
from otw_hostadapters.cursor.calls import (
    COMMAND_TOOL,
    MCP_MARK,
    READ_TOOL,
    SUBAGENT_TOOL,
    WRITE_TOOLS,
)
from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import text
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import commands, findings
from otw_hostadapters.wiring.files import Unchangeable
from otw_hostadapters.wiring.settings import Settings, mentions_otw

HOST = "cursor"
PROGRAMS = ("cursor", "cursor-agent")
TIMEOUT_SECONDS = 10
MATCHERS = {
    "preToolUse": "|".join((COMMAND_TOOL, *WRITE_TOOLS, SUBAGENT_TOOL, f"{MCP_MARK}.*")),
    # Only there does Cursor take context, or tell that a command failed.
    "postToolUse": "|".join((COMMAND_TOOL, *WRITE_TOOLS, READ_TOOL)),
    "postToolUseFailure": "|".join((COMMAND_TOOL, *WRITE_TOOLS)),
}
# One name that Cursor does not know makes it ignore the whole file.
EVERY_TIME = ("sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "preCompact", "stop")
EXPERIMENTAL = Finding(
    status="warn",
    subject="experimental",
    message="Support for Cursor follows its docs, and has not been tried on the real program.",
    fix="If Cursor misbehaves: otw uninstall cursor",
)

Handler = Mapping[str, Any]


@hookimpl
def otw_detect(context: Context) -> bool:
    found = any(find_program(name, context.env) for name in PROGRAMS)
    return found or _path(context).parent.is_dir()


@hookimpl
def otw_wired(context: Context) -> bool:
    try:
        return bool(_entries(Settings(_path(context))))
    except Unchangeable:
        return mentions_otw(_path(context))


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    path, wanted = _path(context), _handlers(command)
    try:
        settings = Settings(path, context.cache)
        if _is_current(settings, wanted):
            return [findings.installed(path, changed=False), EXPERIMENTAL]
        if not _remove(settings):
            settings.begin()
        settings.supply("version", 1)
        for event, handler in wanted.items():
            settings.open(("hooks", event), list)
            settings.document.add(("hooks", event), handler)
        settings.save()
    except Unchangeable as error:
        return [error.finding]
    return [findings.installed(path, changed=True), EXPERIMENTAL]


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    path = _path(context)
    try:
        settings = Settings(path, context.cache)
        if not _remove(settings):
            return [findings.uninstalled(path, changed=False)]
        settings.close(("hooks",))
        settings.withdraw("version")
        settings.restore()
    except Unchangeable as error:
        return [error.finding]
    return [findings.uninstalled(path, changed=True)]


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    path = _path(context)
    try:
        settings = Settings(path)
        entries = list(_entries(settings).values())
    except Unchangeable as error:
        return [error.finding]
    if not entries:
        return [findings.absent(path, HOST)]
    line = text(entries[0], "command")
    program = commands.program_of(line, HOST)
    current = _is_current(settings, _handlers([program, HOST]))
    return [
        findings.intact(path) if current else findings.altered(path, HOST),
        commands.probe(program, commands.shell_argv(line, line), context.env, HOST),
    ]


def _path(context: Context) -> Path:
    return Path(host_folder(context.env, "", ".cursor"), "hooks.json")


def _handlers(command: Sequence[str]) -> Mapping[str, Handler]:
    handler = {"command": commands.native_line(command, otherwise="{}"), "timeout": TIMEOUT_SECONDS}
    matched = {event: handler | {"matcher": tools} for event, tools in MATCHERS.items()}
    return dict.fromkeys(EVERY_TIME, handler) | matched


def _entries(settings: Settings) -> dict[tuple[str, int], Handler]:
    """Find otw's handlers, by event and position."""
    return {
        (event, index): handler
        for event, handlers in settings.expect(("hooks",), dict).items()
        if isinstance(handlers, list)
        for index, handler in enumerate(handlers)
        if isinstance(handler, dict) and commands.program_of(text(handler, "command"), HOST)
    }


def _is_current(settings: Settings, wanted: Mapping[str, Handler]) -> bool:
    entries = _entries(settings)
    return len(entries) == len(wanted) and {e: h for (e, _), h in entries.items()} == wanted


def _remove(settings: Settings) -> bool:
    entries = _entries(settings)
    for event, index in reversed(entries):
        settings.document.remove(("hooks", event, index))
        settings.close(("hooks", event))
    return bool(entries)
