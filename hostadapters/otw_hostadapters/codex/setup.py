"""Wires otw into Codex's `hooks.json`. Any change to an entry voids the user's trust in it."""

import ntpath
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from otw.api import Context, Finding, Trial, TrialResult, hookimpl
from otw_hostadapters.codex.app_server import ask_codex
from otw_hostadapters.codex.bench import run_trial
from otw_hostadapters.codex.config import codex_folder, read_config
from otw_hostadapters.codex.trust import Trust, worst
from otw_hostadapters.payloads import table, tables, text
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring import commands, marketplace
from otw_hostadapters.wiring.files import Unchangeable
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.hook_table import Entry, Group, HookTable, group, is_wired
from otw_hostadapters.wiring.settings import Settings

HOST = "codex"
TIMEOUT_SECONDS = 10
INTERRUPT_TIMEOUT_SECONDS = 3  # Codex warns about a longer one.
CHECKED_TOOLS = "^(Bash|apply_patch|.*spawn_agent|mcp__.*)$"
EVERY_TIME = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PostCompact", "Stop")
TOP_LEVEL_KEYS = {"hooks", "description"}

REVIEW = 'Open `codex`, and trust otw\'s hooks under "Hooks need review" or in /hooks.'
TRUST_MESSAGES = {
    "trusted": "Codex trusts otw's hooks.",
    "untrusted": "Codex will not run otw's hooks until you trust them.",
    "modified": "otw's hooks have changed, and Codex will not run them until you trust them again.",
}


@hookimpl
def otw_detect(context: Context) -> bool:
    return _path(context).parent.is_dir() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return is_wired(_path(context), HOST) or _has_plugin(context)


@hookimpl
def otw_trust(context: Context) -> str | None:
    try:
        entries = HookTable(_path(context), HOST).entries()
    except Unchangeable:
        return None
    if entries:
        return worst(list(map(Trust(_path(context)).status, entries)))
    # Trust in a plugin covers its files too, so only Codex can work it out.
    listed = _plugin_hooks(context) if _has_plugin(context) else []
    return worst([text(hook, "trustStatus") for hook in listed]) if listed else None


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    path = _path(context)
    try:
        hooks = HookTable(path, HOST, context.cache, Trust(path).covers)
        findings = [hooks.install(_groups(command)), *_voided(hooks.settings)]
    except Unchangeable as error:
        return [error.finding]
    return as_warnings([*findings, _trusted(otw_trust(context) or "untrusted")])


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    path = _path(context)
    trust = Trust(path)
    try:
        hooks = HookTable(path, HOST, context.cache, trust.covers)
        entries = hooks.entries()
        findings = [hooks.uninstall()]
    except Unchangeable as error:
        return [error.finding]
    if _has_plugin(context):
        findings.append(marketplace.still_installed("codex plugin remove"))
    try:
        trust.forget(entries)
    except Unchangeable as error:
        findings.append(error.finding)
    return as_warnings(findings)


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    try:
        hooks = HookTable(_path(context), HOST)
        findings = [hooks.check(_groups), *hooks.namesakes()]
    except Unchangeable as error:
        return [error.finding]
    if entries := hooks.entries():
        findings += list(_voided(hooks.settings)) or [_as_codex_sees_it(context)]
        by_line = {text(entry.handler, "command"): entry for entry in entries}
        findings += (_probe(entry, context) for entry in by_line.values())
    elif _has_plugin(context):
        findings = [*marketplace.as_plugin(findings), _plugin_as_codex_sees_it(context)]
    return findings


@hookimpl
def otw_run_trial(trial: Trial, context: Context) -> TrialResult:
    return run_trial(trial, _groups(trial.command)["UserPromptSubmit"], context)


def _path(context: Context) -> Path:
    return codex_folder(context.env) / "hooks.json"


def _has_plugin(context: Context) -> bool:
    plugins = table(read_config(context.env) or {}, "plugins")
    return table(plugins, marketplace.PLUGIN).get("enabled") is True


def _groups(command: Sequence[str]) -> Mapping[str, Group]:
    line = commands.posix_line(command)
    handler = {"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}
    if ntpath.splitdrive(command[0])[0]:
        handler["commandWindows"] = commands.powershell_line(command)
    return {event: group(handler) for event in EVERY_TIME} | {
        # In a subagent, one reply can hold both its brief and the reason for a refusal.
        "PreToolUse": group(handler | {"additionalContextLimit": 0}, CHECKED_TOOLS),
        "PostToolUse": group(handler, "request_user_input"),
        "Interrupt": group(handler | {"timeout": INTERRUPT_TIMEOUT_SECONDS}),
    }


def _probe(entry: Entry, context: Context) -> Finding:
    line = text(entry.handler, "command")
    argv = commands.shell_argv(line, text(entry.handler, "commandWindows") or line)
    return commands.probe(entry.command[0], argv, context.env, HOST)


def _voided(settings: Settings) -> Iterator[Finding]:
    """Find what makes Codex ignore the whole file."""

    def failure(cause: str, fix: str) -> Finding:
        return disabled(f"Codex ignores all of {settings.file.path}, since it has {cause}.", fix)

    if settings.file.encoding != "utf-8":
        yield failure("a byte order mark or another encoding", "Save it as UTF-8 without a mark.")
    if not settings.document.strict:
        yield failure("a comment or a trailing comma", "Take them out of that file.")
    if unknown := sorted(settings.document.get(()).keys() - TOP_LEVEL_KEYS):
        yield failure(f'the key "{unknown[0]}"', 'Keep only "hooks" and "description" at its top.')


def _as_codex_sees_it(context: Context) -> Finding:
    path = _path(context)
    answers = _list_hooks(context)
    if not answers:
        recorded = _trusted(otw_trust(context) or "untrusted")
        return recorded.replace(message=f"{recorded.message} (Codex itself could not be asked.)")
    ours = [
        hook
        for hook in tables(answers[0].get("hooks"))
        if os.path.realpath(text(hook, "sourcePath")) == os.path.realpath(path)
        and "otw-hook" in text(hook, "command")
    ]
    if not ours and (answers[0].get("errors") or path.name in str(answers[0].get("warnings"))):
        return disabled(f"Codex cannot load {path}.", "Open `codex`, and mend what it reports.")
    if not ours:
        return disabled("Codex has hooks switched off.", "codex features enable hooks")
    return _state_of(ours)


def _plugin_as_codex_sees_it(context: Context) -> Finding:
    if ours := _plugin_hooks(context):
        return _state_of(ours)
    fix = "See that `codex` runs, with its hooks and plugins features on."
    return disabled("Codex does not list the plugin's hooks.", fix)


def _plugin_hooks(context: Context) -> list[Mapping[str, Any]]:
    listed = (hook for answer in _list_hooks(context) for hook in tables(answer.get("hooks")))
    return [hook for hook in listed if hook.get("pluginId") == marketplace.PLUGIN]


def _list_hooks(context: Context) -> list[Mapping[str, Any]]:
    return tables(ask_codex("hooks/list", {"cwds": [os.getcwd()]}, context.env).get("data"))


def _state_of(ours: Sequence[Mapping[str, Any]]) -> Finding:
    if any(hook.get("enabled") is False for hook in ours):
        return disabled("A hook of otw's is switched off.", "Switch it on in Codex's /hooks.")
    return _trusted(worst([text(hook, "trustStatus") for hook in ours]))


def _trusted(status: str) -> Finding:
    finding = Finding(status="ok", subject="trusted", message=TRUST_MESSAGES[status])
    return finding if status == "trusted" else finding.replace(status="fail", fix=REVIEW)
