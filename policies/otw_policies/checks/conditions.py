"""What `contains` and `unless` mean for one command."""

from fnmatch import fnmatchcase

from otw_policies.checks.calls import Step
from otw_policies.checks.texts import count_in_code
from otw_policies.shell.commands import Command, split_commands
from otw_policies.shell.phrases import Phrase, has_operand, has_option
from otw_policies.shell.programs import MESSAGE_OPTIONS


def contains(step: Step, text: str, whole: bool) -> bool:
    command = step.command
    assert command
    if text.startswith("|") and (reader := command.statement.piped_to):
        wanted = Phrase(text[1:])
        if any(map(wanted.leads, split_commands(reader.source))):
            return True
    if text.startswith("--"):
        if has_option(command, text):
            return True
        if text not in step.text:
            return False
        # A commit message that speaks of an option doesn't pass it.
        words = command.statement.words
        pairs = zip(["", *words], words, strict=False)
        passed = " ".join(word for before, word in pairs if before not in MESSAGE_OPTIONS)
        return count_in_code(text, passed, whole=whole) > 0
    if text[:1] == "-" and text[1:].isalpha():
        # As a substring, `-f` would be found in `my-feature`.
        given = command.arguments.options
        return has_option(command, text) or any(word.startswith(text) for word in given)
    # Trailers and SQL statements come in any case.
    if (" " in text.strip() or "-" in text) and " -" not in text:
        return count_in_code(text.lower(), step.lowered, whole=whole) > 0
    return count_in_code(text, step.text, whole=whole) > 0


def excuses(command: Command, argument: str, end: int) -> bool:
    """`end` is the place after the words that `starts` matched."""
    if argument == "*":
        return has_operand(command, end)
    # What stands in front counts, but not a wrapper's own options: `sudo -s` signs nothing.
    words = (*(word for word in command.front if not word.startswith("-")), *command.words)
    if " " in argument:
        wanted = f" {argument} ".replace("=", " ")
        lines = (words, command.plain, (*command.front, *command.words))
        return any(wanted in f" {' '.join(line)} ".replace("=", " ") for line in lines)
    if argument.startswith("-") and has_option(command, argument):
        return True
    if "*" in argument:
        return any(fnmatchcase(word, argument) for word in words)
    return not argument.startswith("-") and any(
        argument in (word, word.partition("=")[0]) for word in (*words, *command.plain)
    )
