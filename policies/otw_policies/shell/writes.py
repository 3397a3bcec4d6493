"""The files that a command line plainly writes, and as much of their text as it shows."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from otw_events.host import FileChange
from otw_policies.shell.commands import split_commands
from otw_policies.shell.syntax import join_path

if TYPE_CHECKING:
    from collections.abc import Iterator

    from otw_policies.shell.commands import Command
    from otw_policies.shell.syntax import Statement

MAX_WRITES = 200

_PRINTERS = frozenset({"echo", "printf", "write-output"})
_POWERSHELL_WRITERS = frozenset({"add-content", "out-file", "set-content"})


@lru_cache(maxsize=8)
def written_files(line: str, directory: str = "") -> tuple[FileChange, ...]:
    """Find redirections, `tee`, `sed -i`, `cp`, `mv`, `touch` and PowerShell's equivalents."""
    changes = []
    for command in split_commands(line):
        for path, added, removed in _writes(command):
            if not path.startswith("/dev/") and path.lower() not in ("$null", "nul"):
                placed = join_path(directory, join_path(command.statement.directory, path))
                changes.append(FileChange(path=placed, added=added, removed=removed))
            if len(changes) == MAX_WRITES:
                return tuple(changes)
    return tuple(changes)


def _writes(command: Command) -> Iterator[tuple[str, str, str]]:
    statement, program = command.statement, command.program
    operands = [word for word in command.words[1:] if word and not word.startswith("-")]
    paths = list(statement.outputs)
    if program == "tee":
        paths += operands
    if paths:
        text = _printed(statement) or (_received(statement) if program in ("cat", "tee") else "")
        yield from ((path, text, "") for path in paths)
    if program == "touch":
        yield from ((path, "", "") for path in operands)
    elif program in ("cp", "mv") and len(operands) > 1:
        name = operands[0].rpartition("/")[2] if operands[-1].endswith("/") else ""
        yield operands[-1] + name, "", ""
    elif program in ("sed", "perl") and operands and _edits_in_place(command):
        removed, added = _substitution(operands[0])
        yield from ((path, added, removed) for path in operands[1:])
    elif program in _POWERSHELL_WRITERS and operands:
        path = _powershell_path(command) or operands[0]
        values = [word for word in operands if word != path]
        yield path, "\n".join([*values, _received(statement)]), ""


def _printed(statement: Statement) -> str:
    words = statement.words
    return " ".join(words[1:]) if words and words[0].lower() in _PRINTERS else ""


def _received(statement: Statement) -> str:
    source = statement.piped_from
    if statement.stdin or source is None:
        return statement.stdin
    if len(source.words) == 1:
        # In PowerShell a lone string prints itself.
        return source.stdin or source.words[0]
    return _printed(source)


def _edits_in_place(command: Command) -> bool:
    return any(word.startswith(("-i", "-pi", "-Ei", "-ri", "--in-place")) for word in command.words)


def _substitution(script: str) -> tuple[str, str]:
    """The old and the new text of `s/old/new/`."""
    parts = script.split(script[1]) if len(script) > 1 and script[0] == "s" else []
    if len(parts) < len(("s", "old", "new", "flags")):
        return "", ""
    return parts[1].replace("\\", ""), parts[2].replace("\\", "")


def _powershell_path(command: Command) -> str:
    pairs = zip(command.words, command.words[1:], strict=False)
    names = ("-path", "-filepath", "-literalpath")
    return next((value for option, value in pairs if option.lower() in names), "")
