"""Whether a command is the one that a phrase such as `git push --force` names."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from otw_policies.shell import programs
from otw_policies.shell.arguments import is_bundle
from otw_policies.shell.commands import Command
from otw_policies.shell.syntax import Statement


class Phrase:
    def __init__(self, text: str) -> None:
        words = [word.strip("'\"") for word in text.split()]
        # After a subcommand, `*` stands for any operand. `rm -rf *` means what it says.
        self._needs_operand = len(words) > 2 and words[-1] == "*" and words[-2][:1] != "-"
        self._command = Command(words[:-1] if self._needs_operand else words, Statement())
        # A phrase that stops at `yarn` means all of yarn, and not its default subcommand.
        self.words = self._command.plain[: len(self._command.words)]

    @cached_property
    def key(self) -> str:
        """One of the `keys` of every command that it leads."""
        operands = [word for word in self.words[1:] if word[:1] not in "-+" and word != "run"]
        return _bare(operands[-1]) if operands else _family(self._command.program)

    def leads(self, command: Command, *, loosely: bool = False) -> bool:
        """Its words lead the command, past any options. Its options may stand anywhere.

        `loosely` also takes the program's other names, and a script with or without `run`.
        """
        return self.end_in(command, loosely=loosely) > 0

    def end_in(self, command: Command, *, loosely: bool = False) -> int:
        """The place in the command after its last operand, or 0 if it does not lead it."""
        program, wanted = self._command.program, self.words[1:]
        if not program or not command.words:
            return 0
        if program == command.program:
            if not _same_place(self.words[0], command.words[0]):
                return 0
        elif not (loosely and self.words[0] == program):
            return 0
        elif command.program in programs.SHORT_FOR:
            spelled = [*programs.SHORT_FOR[command.program].split(), *command.words[1:]]
            return max(0, self.end_in(Command(spelled, command.statement)) - 1)
        elif program != programs.look_up(command.program).name:
            return 0
        forms = [wanted]
        if loosely and wanted and wanted != ("run",) and programs.look_up(program).scripts:
            forms.append(wanted[1:] if wanted[0] == "run" else ("run", *wanted))
        end = max(_follow(command, form) for form in forms)
        return end if not self._needs_operand or has_operand(command, end) else 0

    def is_done_by(self, command: Command) -> bool:
        """The command does this work, in any spelling, and not only shows what it would do."""
        if not command.arguments.idle.issubset(self.words):
            return False
        if other := programs.STAND_INS.get(command.program):
            standing_in = Command([other, *command.words[1:]], command.statement)
            return self.leads(command) or self.leads(standing_in, loosely=True)
        return self.leads(command, loosely=True)


def keys(command: Command) -> Iterator[str]:
    """What to look a command up by, among phrases filed under their `key`."""
    yield _family(command.program)
    yield from programs.SHORT_FOR.get(command.program, "").split()
    for word in (*command.words[1:], *command.plain[1:]):
        yield _bare(word)
        if word.startswith("--") and "=" in word:
            yield _bare(word.partition("=")[2])


def has_option(command: Command, wanted: str, *, start: int = 0, end: int | None = None) -> bool:
    """It stands whole, before `=value`, in a bundle or by another name: `-r -f` has `-fr`."""
    given, spellings = command.arguments.options, command.known.spellings
    places = range(start, len(command.words) if end is None else end)

    def is_given(option: str) -> bool:
        return any(given.get(name, -1) in places for name in spellings.get(option, (option,)))

    bundle = is_bundle(wanted) and not command.known.unbundled
    return is_given(wanted) or (bundle and all(is_given(f"-{letter}") for letter in wanted[1:]))


def has_operand(command: Command, start: int) -> bool:
    return not set(command.arguments.operands).isdisjoint(command.words[start:])


def _family(program: str) -> str:
    program = programs.STAND_INS.get(program, program)
    return programs.look_up(program).name or program


def _bare(word: str) -> str:
    # Gradle writes a module's task as `:core:test`.
    word = word.rpartition(":")[2] if word.count(":") > 1 and word[0] == ":" else word
    word = word.rstrip("/").removeprefix("./")
    return word[:1] + word[1:].partition("@")[0]


def _follow(command: Command, wanted: Sequence[str]) -> int:
    at = 1
    for word in _less_settings(command, wanted):
        if word == "-" or not word.startswith("-"):
            at = _past_operand(command, at, word, wanted)
            if not at:
                return 0
        elif not has_option(command, word, start=at, end=_end_of_options(command, at)):
            return 0
    return at


def _less_settings(command: Command, wanted: Sequence[str]) -> Sequence[str]:
    """An option with its value, such as `--profile prod`, is met wherever the command has both."""
    given = set(pairwise(part for word in command.plain for part in word.split("=", 1)))
    for at, (option, value) in enumerate(pairwise(wanted)):
        if option in programs.VALUED or option in command.known.valued:
            names = command.known.spellings.get(option, (option,))
            if any((name, value) in given for name in names):
                return [*wanted[:at], *_less_settings(command, wanted[at + 2 :])]
    return wanted


def _same_place(wanted: str, word: str) -> bool:
    """A phrase that gives a directory means that very program: `/usr/bin/python`, not a venv's."""
    wanted, word = (each.replace("\\", "/") for each in (wanted, word))
    if "/" not in wanted.removeprefix("./"):
        return True
    wanted, here = (f"/{each.removeprefix('./')}" for each in (wanted, word))
    return here.endswith(wanted) or ("/" in word and wanted.endswith(here))


def _past_operand(command: Command, at: int, wanted: str, phrase: Sequence[str]) -> int:
    """The place after the next operand if that is the wanted one, else 0."""
    words, spellings = command.plain, command.known.spellings
    may_be_value = False
    while at < len(words):
        word = words[at]
        at += 1
        if wanted in (word, word.rstrip("/").removeprefix("./"), _bare(word)):
            return at
        if word.startswith(("-", "+")):
            named = not spellings.get(word, frozenset([word])).isdisjoint(phrase)
            is_excluding = command.known.tasks and word in command.known.valued
            valued = (word in programs.VALUED or is_excluding) and not named
            at += valued
            # What one letter means to a program that is not listed is anyone's guess.
            usual = word.startswith("--") or command.known is not programs.UNKNOWN
            switch = (usual and word in programs.SWITCHES) or word.startswith(("--no-", "+"))
            may_be_value = not (valued or switch or "=" in word or named)
        elif may_be_value or (words[at - 2].startswith("-") and word.startswith((".", "/", "~"))):
            may_be_value = False
        elif not command.known.tasks:
            break
    return 0


def _end_of_options(command: Command, at: int) -> int | None:
    if at > 1 or not (command.known.own_options or command.program in programs.SHELLS):
        return None
    return next((i for i, word in enumerate(command.words) if i and word[:1] != "-"), None)
