"""Whether a command is the one that a phrase such as `git push --force` names."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from otw_policies.shell.commands import SHELLS, Command, program_name

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MAX_BUNDLED_OPTIONS = 4
MAX_RUNNER_WORDS = 12

# Options that come before a subcommand. One that is in neither list may or may not take a value.
_VALUED = frozenset(
    "-C -c -F --context --cwd --dir --directory --file --filter --git-dir --namespace --prefix "
    "--profile --project --work-tree --workspace".split()
)
_SWITCHES = frozenset(
    "-g -q -r -s -v -y --debug --global --help --offline --quiet --recursive --silent --verbose "
    "--version --yes".split()
)
# Their options end at the script's name: the rest belong to the script.
_INTERPRETERS = SHELLS | {"node", "perl", "php", "python", "python3", "ruby"}
# `go test -race` is one option, and not four.
_NEVER_BUNDLING = frozenset({"find", "go", "java", "terraform", "tofu", "xcodebuild"})

_RUNNERS = frozenset({"bun", "bunx", "npx", "pnpm", "pnpx", "py", "uvx", "yarn"})
_RUNNING_SUBCOMMANDS = frozenset({"dlx", "exec", "run", "x"})
_INQUIRIES = frozenset({"--collect-only", "--help", "--version"})
_SCRIPT_RUNNERS = frozenset({"bun", "npm", "pnpm", "yarn"})
_CONTAINER_TOOLS = frozenset({"docker", "docker-compose", "kubectl", "podman"})


def may_start(commands: Sequence[Command], phrases: Sequence[str]) -> bool:
    """Some phrase names a program that runs. This quickly rules out most checks."""
    programs = {command.program for command in commands}
    return not programs.isdisjoint([_read_phrase(phrase)[0] for phrase in phrases])


def starts_with(command: Command, phrase: str) -> bool:
    """The phrase's words lead the command, past any options. Its options may stand anywhere."""
    program, wanted = _read_phrase(phrase)
    if not program or program != command.program or not _same_place(wanted[0], command.words[0]):
        return False
    words, at = command.words, 1
    for word in wanted[1:]:
        if not word.startswith("-"):
            at = _past_operand(words, at, word, wanted)
            if not at:
                return False
        elif not has_argument(command, word, start=at, end=_end_of_options(command, at)):
            return False
    return True


def has_argument(command: Command, wanted: str, *, start: int = 0, end: int | None = None) -> bool:
    """It stands whole, before `=value` or in a bundle: `-sm` has `-s`, and `-r -f` has `-fr`."""
    words = command.words[start:end]
    if " " in wanted:
        spaced = f" {' '.join(words)} ".replace("=", " ")
        return f" {wanted} ".replace("=", " ") in spaced
    if any(word == wanted or word.startswith(f"{wanted}=") for word in words):
        return True
    if not _is_bundle(wanted) or command.program in _NEVER_BUNDLING:
        return False
    given = "".join(filter(_is_bundle, words))
    if command.program == "rm":
        wanted, given = wanted.replace("R", "r"), given.replace("R", "r")
    return set(wanted) <= set(given)


def runs(command: Command, phrase: str) -> bool:
    """Like `starts_with`, and also through a runner, as in `uv run pytest`, for real work."""
    if not _INQUIRIES.isdisjoint(command.words) and _INQUIRIES.isdisjoint(phrase.split()):
        return False
    words = phrase.split()
    phrases = [phrase]
    if len(words) > 1 and words[0] in _SCRIPT_RUNNERS:
        script = " ".join(words[2:] if words[1] == "run" else words[1:])
        phrases += [f"{words[0]} {script}", f"{words[0]} run {script}"]
    return any(starts_with(each, text) for each in _through_runners(command) for text in phrases)


@lru_cache(maxsize=64)
def _through_runners(command: Command) -> tuple[Command, ...]:
    return (command, *(Command(command.words[at:], command.statement) for at in _run_at(command)))


def _run_at(command: Command) -> Iterator[int]:
    """Yield each place in a command's words where a program that it runs may be named."""
    words = command.words[:MAX_RUNNER_WORDS]
    expected = command.program in _RUNNERS or command.program.startswith("python")
    contained = command.program in _CONTAINER_TOOLS
    for at in range(1, len(words)):
        word = words[at]
        if word in _RUNNING_SUBCOMMANDS and command.program not in ("echo", "grep", "rg"):
            expected = True
        elif expected and not word.startswith("-") and words[at - 1] != "--with":
            yield at
            may_be_value = words[at - 1].startswith("-") and words[at - 1] != "-m"
            expected = contained or may_be_value or word in _RUNNERS or word.startswith("python")


@lru_cache(maxsize=1024)
def _read_phrase(phrase: str) -> tuple[str, tuple[str, ...]]:
    words = tuple(word.strip("'\"") for word in phrase.split())
    return (program_name(words[0]) if words else ""), words


def _same_place(wanted: str, word: str) -> bool:
    """A phrase that gives a directory means that very program: `/usr/bin/python`, not a venv's."""
    wanted, word = (each.replace("\\", "/") for each in (wanted, word))
    if "/" not in wanted.removeprefix("./"):
        return True
    wanted, here = (f"/{each.removeprefix('./')}" for each in (wanted, word))
    return here.endswith(wanted) or ("/" in word and wanted.endswith(here))


def _past_operand(words: Sequence[str], at: int, wanted: str, phrase: Sequence[str]) -> int:
    """The place after the next operand if that is the wanted one, else 0."""
    may_be_value = False
    while at < len(words):
        word = words[at]
        at += 1
        if wanted in (word, word.rstrip("/").removeprefix("./")) or word.startswith(f"{wanted}@"):
            return at
        if word.startswith(("-", "+")):
            valued = word in _VALUED and word not in phrase
            at += valued
            switch = word in _SWITCHES or word.startswith(("--no-", "+")) or word in ("-m", "--")
            may_be_value = not (valued or switch or "=" in word or word in phrase)
        elif may_be_value:
            may_be_value = False
        else:
            break
    return 0


def _end_of_options(command: Command, at: int) -> int | None:
    if at > 1 or command.program not in _INTERPRETERS:
        return None
    return next((i for i, word in enumerate(command.words) if i and word[:1] != "-"), None)


def _is_bundle(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha() and len(word) <= 1 + MAX_BUNDLED_OPTIONS
