"""Wires otw into Claude Code's `settings.json`."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from otw.api import Context, Finding, Trial, TrialResult, hookimpl
from otw_hostadapters.claude.bench import run_trial
from otw_hostadapters.claude.calls import COMMAND_TOOLS, SUBAGENT_TOOLS, WRITE_TOOLS
from otw_hostadapters.homes import host_folder
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import marketplace
from otw_hostadapters.wiring.commands import probe
from otw_hostadapters.wiring.files import Unchangeable
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.hook_table import Group, HookTable, group, is_wired
from otw_hostadapters.wiring.settings import Settings, setting

HOST = "claude"
TIMEOUT_SECONDS = 10
PROJECT_SETTINGS = (Path(".claude/settings.local.json"), Path(".claude/settings.json"))
CHECKED_TOOLS = f"^({'|'.join((*COMMAND_TOOLS, *WRITE_TOOLS, *SUBAGENT_TOOLS))}|mcp__.*)$"
AWAITED = ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "StopFailure", "Interrupt")
OBSERVED = ("PostToolUse", "PostToolUseFailure", "PostToolBatch")
"""These run in the background, so that a tool call waits for one hook only."""


@hookimpl
def otw_detect(context: Context) -> bool:
    return _path(context).parent.is_dir() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return is_wired(_path(context), HOST) or _has_plugin(context)


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    try:
        hooks = HookTable(_path(context), HOST, context.cache)
        wired = hooks.install(_groups(command))
    except Unchangeable as error:
        return [error.finding]
    return [wired, *as_warnings(_disabled(hooks.settings))]


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    try:
        findings = [HookTable(_path(context), HOST, context.cache).uninstall()]
    except Unchangeable as error:
        return [error.finding]
    if _has_plugin(context):
        findings.append(marketplace.still_installed("claude plugin uninstall"))
    return findings


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    try:
        hooks = HookTable(_path(context), HOST)
        findings = [hooks.check(_groups), *hooks.namesakes()]
    except Unchangeable as error:
        return [error.finding]
    if commands := dict.fromkeys(tuple(entry.command) for entry in hooks.entries()):
        findings += _disabled(hooks.settings)
        findings += (probe(command[0], command, context.env, HOST) for command in commands)
    elif _has_plugin(context):
        findings = [*marketplace.as_plugin(findings), *_disabled(hooks.settings)]
    return findings


@hookimpl
def otw_run_trial(trial: Trial, context: Context) -> TrialResult:
    return run_trial(trial, _groups(trial.command)["UserPromptSubmit"], _path(context), context)


def _path(context: Context) -> Path:
    return Path(host_folder(context.env, "CLAUDE_CONFIG_DIR", ".claude"), "settings.json")


def _has_plugin(context: Context) -> bool:
    return _switched_on_in(_path(context), "enabledPlugins", marketplace.PLUGIN) is not None


def _groups(command: Sequence[str]) -> Mapping[str, Group]:
    # With `args` no shell runs, so the path needs no quoting on any system.
    program, *args = command
    handler = {"type": "command", "command": program, "args": args, "timeout": TIMEOUT_SECONDS}
    return (
        {event: group(handler) for event in AWAITED}
        | {"PreToolUse": group(handler, CHECKED_TOOLS)}
        | {event: group(handler | {"async": True}) for event in OBSERVED}
    )


def _disabled(settings: Settings) -> Iterator[Finding]:
    """Find what keeps hooks that are wired from running."""
    path = settings.file.path
    if not settings.document.strict:
        yield disabled(
            f"Claude Code ignores all of {path}, since it has a comment or a trailing comma.",
            "Take the comments and trailing commas out of that file.",
        )
    if settings.file.mark == codecs.BOM_UTF16_BE:
        yield disabled(f"Claude Code cannot read the encoding of {path}.", "Save it as UTF-8.")
    if switch := _switched_on_in(path, "disableAllHooks"):
        yield disabled(f"{switch} switches all hooks off.", 'Remove its "disableAllHooks".')


def _switched_on_in(user_settings: Path, *switch: str) -> Path | None:
    """Name the file that turns a switch on. The current project's settings win over the user's."""
    for path in (*PROJECT_SETTINGS, user_settings):
        if (value := setting(path, *switch)) is not None:
            return path.absolute() if value is True else None
    return None
