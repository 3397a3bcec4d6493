"""Which programs a command line runs, seen past assignments, wrappers and nested shells."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from otw_policies.shell.syntax import Statement, read_statements

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MAX_LINE_CHARS = 100_000
MAX_COMMANDS = 1000
MAX_SHELL_DEPTH = 4
MAX_WRAPPERS = 8

SHELLS = frozenset({"ash", "bash", "dash", "fish", "ksh", "sh", "zsh"})
_WINDOWS_SHELLS = frozenset({"cmd", "powershell", "pwsh"})
_WINDOWS_SUFFIXES = (".exe", ".cmd", ".bat", ".ps1")

# Each program that runs its arguments, with those of its options that take a value.
_WRAPPERS = {
    "builtin": "",
    "caffeinate": "-t -w",
    "chronic": "",
    "command": "",
    "cross-env": "",
    "doas": "-u -C",
    "dotenv": "-e -f -c -v",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "flock": "-w -E --timeout",
    "gtimeout": "-k -s --kill-after --signal",
    "ionice": "-c -n",
    "nice": "-n --adjustment",
    "nohup": "",
    "parallel": "-j --jobs",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "strace": "-e -o -s",
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "taskset": "",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "unbuffer": "",
    "watch": "-n --interval",
    "winpty": "",
    "wsl": "-d -u --distribution --user --cd",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
    "xvfb-run": "-n -s --server-args",
}
_WRAPPERS_WITH_AN_OPERAND = frozenset({"flock", "gtimeout", "taskset", "timeout"})


class Command:
    """One program with its arguments. `sudo make` gives two, which share their `statement`."""

    __slots__ = ("program", "statement", "words")

    def __init__(self, words: Sequence[str], statement: Statement) -> None:
        self.words = tuple(words)
        self.program = program_name(words[0]) if words else ""
        self.statement = statement


@lru_cache(maxsize=8)
def split_commands(line: str) -> tuple[Command, ...]:
    """List what a line runs, in order. Quoted text, comments and heredoc bodies run nothing."""
    return tuple(islice(_commands(line[:MAX_LINE_CHARS], "", 0), MAX_COMMANDS))


def program_name(word: str) -> str:
    """Strip a program of its directory, and of the suffix and case that Windows ignores."""
    name = word.rpartition("/")[2].rpartition("\\")[2].lower()
    return name[:-4] if name.endswith(_WINDOWS_SUFFIXES) else name


def _commands(line: str, directory: str, depth: int) -> Iterator[Command]:
    for statement in read_statements(line, directory):
        words = _past_assignments(statement.words)
        for _ in range(MAX_WRAPPERS):
            command = Command(words, statement)
            yield command
            if script := _script(command):
                if depth < MAX_SHELL_DEPTH:
                    yield from _commands(script, statement.directory, depth + 1)
                break
            words = _past_assignments(_wrapped(command))
            if not words:
                break


def _past_assignments(words: Sequence[str]) -> Sequence[str]:
    if len(words) > 1 and words[0].startswith("$") and words[1] == "=":
        return words[2:]
    for index, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if not (equals and name.removesuffix("+").isidentifier()):
            return words[index:]
    return ()


def _script(command: Command) -> str:
    """The text that a command hands to a shell, if any."""
    program, arguments = command.program, command.words[1:]
    if program in ("eval", "iex", "invoke-expression"):
        return " ".join(arguments)
    if program == "watch" and len(watched := _wrapped(command)) == 1:
        return watched[0]
    if program == "su" and "-c" in arguments[:-1]:
        return arguments[arguments.index("-c") + 1]
    if program in _WINDOWS_SHELLS:
        for index, word in enumerate(arguments):
            if word.lower() in ("/c", "/k", "-c", "-command"):
                return " ".join(arguments[index + 1 :])
    if program in SHELLS:
        rest = _wrapped(command)
        options = arguments[: len(arguments) - len(rest)]
        if any(each[:1] == "-" and each[1:].isalpha() and "c" in each for each in options):
            return rest[0] if rest else ""
        return "" if rest else command.statement.stdin
    return ""


def _wrapped(command: Command) -> Sequence[str]:
    """The words of the command that this one runs, if any."""
    program, arguments = command.program, command.words[1:]
    if program == "find":
        runs = (index for index, word in enumerate(arguments) if word in ("-exec", "-execdir"))
        return arguments[next(runs, len(arguments)) + 1 :]
    if program in SHELLS:
        only_checks_syntax = arguments[:1] == ("-n",)
        return (
            ()
            if only_checks_syntax
            else _past_options(arguments, ("-o", "-eo", "-euo", "-euxo", "-O"))
        )
    if program not in _WRAPPERS or (program == "command" and arguments[:1] in (("-v",), ("-V",))):
        return ()
    rest = _past_options(arguments, _WRAPPERS[program].split())
    return rest[1:] if program in _WRAPPERS_WITH_AN_OPERAND else rest


def _past_options(words: Sequence[str], valued: Sequence[str]) -> Sequence[str]:
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in valued else 1
    return words[index:]
