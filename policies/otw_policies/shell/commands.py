"""Which programs a command line runs, seen past assignments, wrappers and nested shells."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from otw_policies.shell import programs
from otw_policies.shell.arguments import Arguments, read_arguments
from otw_policies.shell.programs import Carrier
from otw_policies.shell.syntax import Statement, join_path, read_statements

MAX_DEPTH = 12
"""How many shells, wrappers and runners may stand between a line and a command."""

_WINDOWS_SUFFIXES = (".exe", ".cmd", ".bat", ".ps1")
_SHELL_VALUED = frozenset({"-o", "-eo", "-euo", "-euxo", "-O"})

GitAliases = Callable[[str, str], str]
"""From a directory and a name, what git's alias of that name stands for there, if anything."""


class Command:
    """One program with its arguments. `sudo make` gives two, which share their `statement`."""

    def __init__(
        self, words: Sequence[str], statement: Statement, outer: "Command | None" = None
    ) -> None:
        self.words = tuple(words)
        self.statement = statement
        self.outer = outer
        """The command that runs this one."""
        self.program = program_name(words[0]) if words else ""
        self.known, self.plain, self.rest = _identify(self.program, self.words)
        """What is known of it, its words with subcommands in full, and where those end."""
        self.through: Carrier = ""
        """Whether a `runner` or something `remote` stands between the line and it."""
        if outer:
            carried = outer.through, outer.carries
            self.through = (
                "remote" if "remote" in carried else "runner" if "runner" in carried else ""
            )

    @cached_property
    def arguments(self) -> Arguments:
        return read_arguments(self.words, self.known, self.rest)

    @cached_property
    def carries(self) -> Carrier:
        if self.known is programs.UNKNOWN and not programs.RUNNING.isdisjoint(self.words[1:2]):
            return "runner"
        return self.known.carries

    @cached_property
    def directory(self) -> str:
        """Where it acts, from where the line starts."""
        outer = self.outer
        inherits = outer is not None and outer.statement is self.statement
        start = outer.directory if outer and inherits else self.statement.directory
        return join_path(start, self.arguments.directory)

    @cached_property
    def front(self) -> tuple[str, ...]:
        """The assignments, wrappers and runners that stand before it."""
        outer = self.outer
        while outer and outer.statement is self.statement:
            outer = outer.outer
        before = self.statement.words[: max(0, len(self.statement.words) - len(self.words))]
        return (*outer.front, *outer.words[: outer.rest], *before) if outer else tuple(before)


def split_commands(
    line: str, *, carried: bool = False, aliases: GitAliases | None = None
) -> tuple[Command, ...]:
    """List what a line runs, in order. Quoted text, comments and heredoc bodies run nothing.

    With `carried`, also list what runners, containers and other machines are given to run.
    """
    commands = _Splitter(aliases).of_line(line, None, 0)
    return tuple(command for command in commands if carried or not command.through)


def program_name(word: str) -> str:
    """Strip a program of its directory, and of the suffix and case that Windows ignores."""
    name = word.rpartition("/")[2].rpartition("\\")[2].lower()
    return name[:-4] if name.endswith(_WINDOWS_SUFFIXES) else name.partition("@")[0] or name


def _identify(program: str, words: Sequence[str]) -> tuple[programs.Program, tuple[str, ...], int]:
    name, *implied = programs.SHORT_FOR.get(program, "").split() or [program]
    known = programs.look_up(name)
    for word in implied:
        known = known.subcommands[word]
    plain, rest = list(words), 1
    while known.subcommands or known.default:
        at = _past_options(words, rest, known.valued)
        if at >= len(words):
            plain += known.default.split() if "-v" not in words else []
            break
        if words[at] not in known.subcommands:
            break
        known = known.subcommands[words[at]]
        plain[at], rest = known.name, at + 1
    return known, tuple(plain), rest


class _Splitter:
    def __init__(self, aliases: GitAliases | None) -> None:
        self.aliases = aliases

    def of_line(self, line: str, outer: Command | None, depth: int) -> Iterator[Command]:
        for statement in read_statements(line, outer.directory if outer else ""):
            yield from self.of_words(statement.words, statement, outer, depth)

    def of_words(
        self, words: Sequence[str], statement: Statement, outer: Command | None, depth: int
    ) -> Iterator[Command]:
        command = Command(_past_assignments(words), statement, outer)
        yield command
        if depth == MAX_DEPTH or not command.words:
            return
        for inner in self.of_alias(command) or _inner(command):
            if isinstance(inner, str):
                yield from self.of_line(inner, command, depth + 1)
            elif inner:
                yield from self.of_words(inner, statement, command, depth + 1)

    def of_alias(self, command: Command) -> list[str | Sequence[str]]:
        """What a git alias stands for, with the arguments that it was given."""
        words = command.words
        if command.program != "git" or not self.aliases or command.through == "remote":
            return []
        at = _past_options(words, 1, programs.look_up("git").valued)
        if at >= len(words) or words[at] in programs.GIT_BUILTINS:
            return []
        given = f"alias.{words[at]}="
        inline = [word.removeprefix(given) for word in words[:at] if word.startswith(given)]
        meaning = inline[-1] if inline else self.aliases(command.directory, words[at])
        if meaning.startswith("!"):
            return [" ".join([meaning[1:], *words[at + 1 :]])]
        return [("git", *each.words, *words[at + 1 :]) for each in read_statements(meaning)[:1]]


def _past_assignments(words: Sequence[str]) -> Sequence[str]:
    if len(words) > 1 and words[0].startswith("$") and words[1] == "=":
        return words[2:]
    for index, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if not (equals and name.removesuffix("+").isidentifier()):
            return words[index:]
    return ()


def _inner(command: Command) -> Sequence[str | Sequence[str]]:
    """What a command may run in turn: lines for a shell, or the words of other commands."""
    program, arguments = command.program, command.words[1:]
    if program in programs.EVALUATORS:
        return [" ".join(arguments)]
    if program in programs.SHELLS:
        return _given_to_shell(command)
    if program in programs.WINDOWS_SHELLS:
        runs = (
            i for i, word in enumerate(arguments) if word.lower() in ("/c", "/k", "-c", "-command")
        )
        return [" ".join(arguments[next(runs, len(arguments)) + 1 :])]
    if program == "find":
        runs = (i for i, word in enumerate(arguments) if word in ("-exec", "-execdir"))
        return [arguments[next(runs, len(arguments)) + 1 :]]
    return _carried(command) if command.carries else ()


def _given_to_shell(command: Command) -> Sequence[str | Sequence[str]]:
    words = command.words
    if words[1:2] == ("-n",):  # It only checks the syntax.
        return ()
    at = _past_options(words, 1, _SHELL_VALUED)
    if any(each[:1] == "-" and each[1:].isalpha() and "c" in each for each in words[1:at]):
        return words[at : at + 1]
    return [words[at:] or command.statement.stdin]


def _carried(command: Command) -> Sequence[str | Sequence[str]]:
    words, known = command.words, command.known
    at = _past_options(words, command.rest, known.valued)
    if at < len(words) and words[at] in programs.RUNNING and command.carries == "runner":
        at = _past_options(words, at + 1, known.valued)
    for _ in range(known.operands):
        at = _past_options(words, at + 1, known.valued)
    own = words[:at]
    if lines := [words[i + 1] for i, word in enumerate(own[:-1]) if word in known.line]:
        return lines
    if not known.idle.isdisjoint(own):
        return ()
    if known.joins:
        return [" ".join(words[at:]) or command.statement.stdin]
    if known.resumes:
        return [(words[0], *words[at:])]
    found = [words[at:]]
    if command.carries == "runner" and not command.through:
        if "--" in words[at:] and not known.carries:
            found.append(words[words.index("--", at) + 1 :])
        elif _may_take_value(own[-1], known):
            found.append(words[_past_options(words, at + 1, known.valued) :])
    return found


def _may_take_value(word: str, known: programs.Program) -> bool:
    if known.scripts or known.own_options:
        return False
    return word[:1] == "-" and "=" not in word and word not in programs.SWITCHES | known.valued


def _past_options(words: Sequence[str], at: int, valued: frozenset[str]) -> int:
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued else 1
    return at
