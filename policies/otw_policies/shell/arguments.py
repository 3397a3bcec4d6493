"""A command's words, told apart into options, their values and operands."""

from collections.abc import Iterator, Sequence

import attrs

from otw_policies.shell import programs
from otw_policies.shell.programs import Program

MAX_BUNDLED_OPTIONS = 5

_NOT_DRY = ("none", "false", "0")


@attrs.define
class Arguments:
    options: dict[str, int] = attrs.Factory(dict)
    """Each option, and where it last stands. A bundle counts whole, and letter by letter."""
    values: dict[str, str] = attrs.Factory(dict)
    operands: list[str] = attrs.Factory(list)
    """Those after its subcommands."""
    directory: str = ""
    idle: frozenset[str] = frozenset()
    """The options by which it only shows help, or what it would do."""


def read_arguments(words: Sequence[str], known: Program, rest: int) -> Arguments:
    """`rest` is where the words after its subcommands begin."""
    found = Arguments()
    at, leading = 1, True
    while at < len(words):
        word = words[at]
        if word.startswith("-") and word != "-":
            names, value = _read_option(word, known)
            found.options.update(dict.fromkeys(names, at))
            if value is None and names[-1] in known.valued:
                at += 1
                value = words[at] if at < len(words) else ""
            if value is not None:
                found.values[names[-1]] = value
                # After a subcommand, a short option is the subcommand's own: `git commit -C`.
                if names[-1] in known.directory and (leading or word.startswith("--")):
                    found.directory = value
        else:
            leading = False
            if word[:1] in known.signs:
                found.options[known.signs[word[0]]] = at
            if at >= rest:
                found.operands.append(word)
        at += 1
    found.idle = frozenset(_idle(found, words, known))
    return found


def is_bundle(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha() and len(word) <= 1 + MAX_BUNDLED_OPTIONS


def _read_option(word: str, known: Program) -> tuple[list[str], str | None]:
    """The names that a word gives, and the last one's value if it is in the same word."""
    name, equals, value = word.partition("=")
    if word.startswith("--") or known.unbundled:
        return [word, name], value if equals else None
    names = [word, name]
    for at, letter in enumerate(word[1 : 1 + MAX_BUNDLED_OPTIONS], start=2):
        if not letter.isalnum():
            break
        names.append(f"-{letter}")
        if names[-1] in known.valued or names[-1] in known.attached:
            return names, word[at:].removeprefix("=") or None
    return (names, None) if is_bundle(word) else ([word, name], value if equals else None)


def _idle(found: Arguments, words: Sequence[str], known: Program) -> Iterator[str]:
    for name in found.options:
        if (name in programs.IDLE or name in known.idle) and found.values.get(name) not in _NOT_DRY:
            yield name
    if words and words[-1] in programs.IDLE_LAST - known.busy and words[-1] in found.options:
        yield words[-1]
