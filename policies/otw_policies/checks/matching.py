"""Whether a tool call breaks a check, or changes what a check is waiting for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checks.globs import is_inside, matches_path
from otw_policies.shell.commands import split_commands
from otw_policies.shell.phrases import has_argument, may_start, runs, starts_with
from otw_policies.shell.writes import written_files

if TYPE_CHECKING:
    from otw_events.checks import Check
    from otw_events.host import FileChange, ToolRequested
    from otw_policies.shell.commands import Command

_MESSAGE_OPTIONS = frozenset({"-m", "-am", "--message", "--body", "--title"})


def violates(check: Check, call: ToolRequested, *, root: str, first_met: bool) -> bool:
    """`first_met` says that one of the check's `first` ran earlier in the session.

    No call violates a `finish` check: see `watches` and `meets`.
    """
    if check.on == "command":
        return not (check.first and first_met) and _runs_forbidden(check, call)
    if check.on == "file":
        return any(_writes_forbidden(check, change, root) for change in changed_files(call))
    if check.on == "tool":
        return call.action == "mcp" and any(_is_named(call.tool, name) for name in check.names)
    return False


def watches(check: Check, call: ToolRequested, *, root: str) -> bool:
    """The call changes a file of the project that a `finish` check watches."""
    return check.on == "finish" and any(
        is_inside(change.path, root=root) and _covers(check, change, root)
        for change in changed_files(call)
    )


def meets(check: Check, call: ToolRequested) -> bool:
    """The call runs one of a `finish` check's `unless`, or of a `command` check's `first`."""
    awaited = check.unless if check.on == "finish" else check.first
    return any(runs(command, phrase) for phrase in awaited for command in _commands(call))


def changed_files(call: ToolRequested) -> tuple[FileChange, ...]:
    """What the host says that a call writes, and what its command line shows."""
    by_shell = written_files(call.command, call.directory) if call.action == "command" else ()
    return call.changes + by_shell


def _commands(call: ToolRequested) -> tuple[Command, ...]:
    return split_commands(call.command) if call.action == "command" else ()


def _runs_forbidden(check: Check, call: ToolRequested) -> bool:
    commands = _commands(call)
    if check.starts and not may_start(commands, check.starts):
        return False
    for command in commands:
        if any(runs(command, phrase) for phrase in check.first):
            return False
        if (
            (not check.starts or any(starts_with(command, phrase) for phrase in check.starts))
            and (not check.contains or any(_contains(command, text) for text in check.contains))
            and not any(_excuses(command, argument) for argument in check.unless)
        ):
            return True
    return False


def _contains(command: Command, text: str) -> bool:
    statement = command.statement
    words = statement.words
    if text.startswith("--"):
        # A commit message that speaks of an option doesn't pass it.
        pairs = zip(["", *words], words, strict=False)
        return text in " ".join(word for before, word in pairs if before not in _MESSAGE_OPTIONS)
    if text[:1] == "-" and text[1:].isalpha():
        # As a substring, `-f` would be found in `my-feature`.
        return has_argument(command, text) or any(word.startswith(text) for word in command.words)
    seen = f"{statement.source}\n{' '.join(words)} \n{statement.stdin}"
    # Trailers and SQL statements come in any case.
    several_words = " " in text.strip() or "-" in text
    return text.lower() in seen.lower() if several_words and " -" not in text else text in seen


def _excuses(command: Command, argument: str) -> bool:
    # Assignments and wrappers come before a command's own words.
    before = command.statement.words[: -len(command.words)]
    assigned = (word for word in before if "=" in word and not word.startswith("-"))
    return has_argument(command, argument) or any(
        argument in (word, word.partition("=")[0]) for word in assigned
    )


def _writes_forbidden(check: Check, change: FileChange, root: str) -> bool:
    return _covers(check, change, root) and (
        not check.contains
        or any(change.added.count(text) > change.removed.count(text) for text in check.contains)
    )


def _covers(check: Check, change: FileChange, root: str) -> bool:
    return not check.paths or matches_path(check.paths, change.path, root=root)


def _is_named(tool: str, name: str) -> bool:
    """A name without its server fits that tool on any server."""
    return tool == name or (not name.startswith("mcp__") and tool.endswith(f"__{name}"))
