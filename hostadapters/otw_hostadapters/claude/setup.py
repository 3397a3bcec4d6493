"""Wires otw into Claude Code's `settings.json`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from otw.api import Context, Finding, Trial, TrialResult, hookimpl
from otw_hostadapters.claude.bench import run_trial
from otw_hostadapters.claude.calls import (
    COMMAND_TOOLS,
    QUESTION_TOOL,
    READ_TOOL,
    SUBAGENT_TOOLS,
    WRITE_TOOLS,
)
from otw_hostadapters.claude.provider import PROJECT_SETTINGS, claude_folder
from otw_hostadapters.claude.versions import (
    HOOK_ARGS,
    INTERRUPT_EVENT,
    Version,
    installed_version,
    spelled,
)
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import marketplace
from otw_hostadapters.wiring.commands import probe
from otw_hostadapters.wiring.files import Unchangeable
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.hook_table import Group, HookTable, group, is_wired
from otw_hostadapters.wiring.settings import Settings, setting

HOST = "claude"
TIMEOUT_SECONDS = 10
READABLE = ("utf-8", "utf-8-sig", "utf-16")
AWAITED = ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "StopFailure")
MATCHERS = {
    "PreToolUse": (*COMMAND_TOOLS, *WRITE_TOOLS, READ_TOOL, *SUBAGENT_TOOLS, "mcp__.*"),
    "PostToolUse": (QUESTION_TOOL,),
    "PostToolUseFailure": (*COMMAND_TOOLS, *WRITE_TOOLS),
}
UPDATE = "claude update"


@hookimpl
def otw_detect(context: Context) -> bool:
    return _path(context).parent.is_dir() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return is_wired(_path(context), HOST) or _has_plugin(context)


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    if refusal := _too_old(version := installed_version(context.env)):
        return [refusal]
    try:
        hooks = HookTable(_path(context), HOST, context.cache)
        wired = hooks.install(_groups(version, command))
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
    if refusal := _too_old(version := installed_version(context.env)):
        return [refusal]
    try:
        hooks = HookTable(_path(context), HOST)
        wired = list(_unknown_events(hooks, version)) or [hooks.check(partial(_groups, version))]
        findings = [*wired, *hooks.namesakes()]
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
    return run_trial(trial, _groups((), trial.command)["UserPromptSubmit"], context)


def _path(context: Context) -> Path:
    return claude_folder(context.env) / "settings.json"


def _has_plugin(context: Context) -> bool:
    return _switched_on_in(_path(context), "enabledPlugins", marketplace.PLUGIN) is not None


def _groups(version: Version, command: Sequence[str]) -> Mapping[str, Group]:
    """With no `version`, they are for the newest."""
    # With `args` no shell runs, so the path needs no quoting on any system.
    program, *args = command
    handler = {"type": "command", "command": program, "args": args, "timeout": TIMEOUT_SECONDS}
    groups = {event: group(handler) for event in AWAITED}
    if not () < version < INTERRUPT_EVENT:
        groups["Interrupt"] = group(handler)
    groups |= {event: group(handler, f"^({'|'.join(tools)})$") for event, tools in MATCHERS.items()}
    # It alone brings feedback from a dialog, and runs in the background since no reply is needed.
    return groups | {"PostToolBatch": group(handler | {"async": True})}


def _too_old(version: Version) -> Finding | None:
    if not () < version < HOOK_ARGS:
        return None
    message = f"Claude Code {spelled(version)} is too old: otw's hooks need {spelled(HOOK_ARGS)}."
    return Finding(status="fail", subject="version", message=message, fix=UPDATE)


def _unknown_events(hooks: HookTable, version: Version) -> Iterator[Finding]:
    if () < version < INTERRUPT_EVENT and any(e.event == "Interrupt" for e in hooks.entries()):
        message = f"Claude Code {spelled(version)} warns of otw's Interrupt hook at each start."
        yield Finding(status="fail", subject="version", message=message, fix=f"otw install {HOST}")


def _disabled(settings: Settings) -> Iterator[Finding]:
    """Find what keeps hooks that are wired from running."""
    path = settings.file.path
    if not settings.document.strict:
        yield disabled(
            f"Claude Code ignores all of {path}, since it has a comment or a trailing comma.",
            "Take the comments and trailing commas out of that file.",
        )
    if settings.file.big_endian or settings.file.encoding not in READABLE:
        yield disabled(f"Claude Code cannot read the encoding of {path}.", "Save it as UTF-8.")
    if switch := _switched_on_in(path, "disableAllHooks"):
        yield disabled(f"{switch} switches all hooks off.", 'Remove its "disableAllHooks".')


def _switched_on_in(user_settings: Path, *switch: str) -> Path | None:
    """Name the file that turns a switch on. The current project's settings win over the user's."""
    for path in (*PROJECT_SETTINGS, user_settings):
        if (value := setting(path, *switch)) is not None:
            return path.absolute() if value is True else None
    return None
