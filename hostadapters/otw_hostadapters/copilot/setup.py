"""Wires otw into Copilot CLI through a file of its own in the `hooks` folder."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from otw.api import Context, Finding, hookimpl
from otw_hostadapters.copilot import calls
from otw_hostadapters.copilot.adapter import EVENT_VARIABLE
from otw_hostadapters.copilot.folder import copilot_folder
from otw_hostadapters.payloads import embedded
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import commands
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.own_files import OwnFiles
from otw_hostadapters.wiring.settings import setting

HOST = "copilot"
TIMEOUT_SECONDS = 10
CHANGING_TOOLS = (*calls.COMMAND_TOOLS, *calls.WRITE_TOOLS, calls.PATCH_TOOL)
MCP_TOOLS = ".+-.+"  # Only they have a hyphen.
MATCHERS = {
    "sessionStart": "",
    "userPromptSubmitted": "",
    "preToolUse": "|".join((*CHANGING_TOOLS, calls.READ_TOOL, calls.SUBAGENT_TOOL, MCP_TOOLS)),
    # A command that fails counts as a success, and only its result tells.
    "postToolUse": "|".join((*calls.COMMAND_TOOLS, calls.QUESTION_TOOL)),
    "postToolUseFailure": "|".join(CHANGING_TOOLS),
    "preCompact": "",
    "agentStop": "",
}


@hookimpl
def otw_detect(context: Context) -> bool:
    # Editors make the folder too.
    state = Path(copilot_folder(context.env), "config.json")
    return state.is_file() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return _files(context).wired()


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    return [_files(context).install(command), *as_warnings(_disabled(context))]


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    return [_files(context).uninstall()]


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    finding, program = _files(context).check(_program_in)
    if not program:
        return [finding]
    argv = commands.shell_argv(*_lines([program, HOST]).values())
    return [finding, *_disabled(context), commands.probe(program, argv, context.env, HOST)]


def _files(context: Context) -> OwnFiles:
    path = Path(copilot_folder(context.env), "hooks", "otw.json")
    return OwnFiles(HOST, path, partial(_render, path), context.cache)


def _lines(command: Sequence[str]) -> dict[str, str]:
    """Never `exec` with `args`: Copilot denies every call when that program is missing."""
    return {"bash": commands.posix_line(command), "powershell": commands.powershell_line(command)}


def _render(path: Path, command: Sequence[str]) -> Mapping[Path, str]:
    handler = {"type": "command", **_lines(command), "timeoutSec": TIMEOUT_SECONDS}
    hooks = {
        event: [handler | {"env": {EVENT_VARIABLE: event}} | ({"matcher": only} if only else {})]
        for event, only in MATCHERS.items()
    }
    return {path: json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"}


def _program_in(hooks: str) -> str:
    match embedded(hooks):
        case {"hooks": {"userPromptSubmitted": [{"bash": str(line)}, *_]}}:
            return commands.program_of(line, HOST)
    return ""


def _disabled(context: Context) -> Iterator[Finding]:
    path = Path(copilot_folder(context.env), "settings.json")
    if setting(path, "disableAllHooks") is True:
        yield disabled(f"{path} switches all hooks off.", 'Remove its "disableAllHooks".')
