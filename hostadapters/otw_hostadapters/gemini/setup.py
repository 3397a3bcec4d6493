"""Wires otw into Gemini CLI as an extension, whose hooks run in untrusted folders too."""

import json
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from otw.api import Context, Finding, hookimpl
from otw_hostadapters.gemini.calls import (
    COMMAND_TOOL,
    PLAN_TOOL,
    QUESTION_TOOL,
    READ_TOOLS,
    WRITE_TOOLS,
)
from otw_hostadapters.gemini.folder import EXTENSION, gemini_folder
from otw_hostadapters.payloads import embedded
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import commands
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.hook_table import group
from otw_hostadapters.wiring.own_files import OwnFiles
from otw_hostadapters.wiring.receipts import remove_folders
from otw_hostadapters.wiring.settings import setting

HOST = "gemini"
MANIFEST = {"name": EXTENSION, "version": "1.0.0", "description": "Off the Wall: correct it once."}
TIMEOUT_MS = 10_000
DIALOG_TOOLS = (PLAN_TOOL, QUESTION_TOOL)
MATCHERS = {
    "SessionStart": "",
    "BeforeAgent": "",
    "BeforeTool": f"^({'|'.join((COMMAND_TOOL, *WRITE_TOOLS))}|mcp_.*)$",
    # Only there does Gemini take context, or tell that a command failed.
    "AfterTool": f"^({'|'.join((COMMAND_TOOL, *WRITE_TOOLS, *READ_TOOLS, *DIALOG_TOOLS))})$",
    "AfterAgent": "",
}


@hookimpl
def otw_detect(context: Context) -> bool:
    # Other programs of Google's use the folder too.
    settings = Path(gemini_folder(context.env), "settings.json")
    return settings.is_file() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return _files(context).wired()


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    return [_files(context).install(command), *as_warnings(_disabled(context))]


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    files = _files(context)
    removed = files.uninstall()
    # Gemini warns of an extension's folder that has no manifest.
    remove_folders(map(str, files.main.parents[:2]))
    return [removed]


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    finding, program = _files(context).check(_program_in)
    if not program:
        return [finding]
    line = _line([program, HOST])
    runnable = commands.probe(program, commands.shell_argv(line, line), context.env, HOST)
    return [finding, *_disabled(context), runnable]


def _files(context: Context) -> OwnFiles:
    hooks = Path(gemini_folder(context.env), "extensions", EXTENSION, "hooks", "hooks.json")
    return OwnFiles(HOST, hooks, partial(_render, hooks), context.cache)


def _render(hooks: Path, command: Sequence[str]) -> Mapping[Path, str]:
    handler = {
        "type": "command",
        "name": EXTENSION,
        "command": _line(command),
        "timeout": TIMEOUT_MS,
    }
    table = {event: [group(handler, matcher)] for event, matcher in MATCHERS.items()}
    files = {hooks: {"hooks": table}, hooks.parent.with_name("gemini-extension.json"): MANIFEST}
    return {path: json.dumps(value, indent=2) + "\n" for path, value in files.items()}


def _line(command: Sequence[str]) -> str:
    return commands.native_line(command, otherwise="{}")


def _program_in(hooks: str) -> str:
    match embedded(hooks):
        case {"hooks": {"BeforeAgent": [{"hooks": [{"command": str(line)}, *_]}, *_]}}:
            return commands.program_of(line, HOST)
    return ""


def _disabled(context: Context) -> Iterator[Finding]:
    folder = Path(gemini_folder(context.env))
    for path in dict.fromkeys((folder / "settings.json", Path.cwd() / ".gemini/settings.json")):
        if setting(path, "hooksConfig", "enabled") is False:
            yield disabled(f"{path} switches all hooks off.", 'Remove its "hooksConfig.enabled".')
        if (
            isinstance(names := setting(path, "hooksConfig", "disabled"), list)
            and EXTENSION in names
        ):
            yield disabled(f"{path} switches otw's hooks off.", "In `gemini`: /hooks enable otw")
    rules = setting(folder / "extensions" / "extension-enablement.json", EXTENSION, "overrides")
    here = f"/{Path.cwd().as_posix().strip('/')}/"
    listed = map(str, rules) if isinstance(rules, list) else ()
    fitting = [rule for rule in listed if fnmatchcase(here, rule.lstrip("!").replace("[", "[[]"))]
    if fitting and fitting[-1].startswith("!"):
        yield disabled("The otw extension is switched off here.", "gemini extensions enable otw")
