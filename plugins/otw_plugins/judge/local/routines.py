"""Short messages that name a step, which the agent then took."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import resources
from itertools import takewhile
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple

import attrs

from otw.api import Check, Kind, Near, ToolRequested, Turn
from otw_policies.grammar import own_sentences
from otw_policies.judging.verdicts import USERS_OWN_STEPS
from otw_policies.shell.commands import split_commands
from otw_policies.shell.programs import SOURCE_FILES, look_up
from otw_policies.text.words import fold, terms, without_names, words

SHORT_CHARS = 160
COMMAND_WORDS = 3
HANDING_OVER = ("git commit", "git push", "gh pr create")

_TAKES_AN_OFFER = re.compile(r"(?i)\W*(?:yes|yeah|yep|sure|\d+[.)])(?!\w)")
_DECLINING = re.compile(r"\b(?:don'?t|do not|no need|never|skip\w*|stop|not yet|later)\b")
_RUNNERS = frozenset({"make", "just", "task", "mise", "rake", "nox", "tox"})
_SERVING = frozenset(terms("run dev start serve preview watch install add"))
_LOOKING = frozenset("cat cd cp diff echo find gh git grep head ls mv rg rm sed tail test".split())


@attrs.frozen(kw_only=True)
class Step:
    """A row of `steps.toml`, or one of the project's own scripts."""

    name: str
    kind: Kind = "tooling"
    names: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()


class Asked(NamedTuple):
    step: Step
    quote: str
    commands: tuple[str, ...]
    """Those by which the agent took it."""
    taken: bool


def named_steps(message: str) -> list[tuple[Step, str]]:
    """Each with the sentence that names it."""
    return [(step, text) for text in _requests(message) for step in _steps() if _names(text, step)]


def asked_for(message: str, after: Sequence[ToolRequested]) -> Asked | None:
    ran = list(dict.fromkeys(_commands(after)))
    written = list(_paths(after))
    for step, text in (*named_steps(message), *_named_scripts(message, ran)):
        commands = tuple(each for each in ran if set(words(each)).intersection(step.runs))
        if commands or any(_is_among(path, step.writes) for path in written):
            return Asked(step, text, commands, taken=True)
    # An agent that only answered, or whose session ended there, shows nothing either way.
    unanswered = (Asked(step, text, (), taken=False) for step, text in named_steps(message))
    return None if ran or written else next(unanswered, None)


def enforcement(asked: Asked, turn: Turn) -> tuple[Check | None, Near]:
    """The step is due once such files have changed as the agent was working on."""
    paths = _paths((*turn.calls, *turn.after))
    sources = tuple(sorted({f"*{PurePosixPath(path).suffix}" for path in paths} & {*SOURCE_FILES}))
    near = Near(commands=HANDING_OVER)
    if not (sources and asked.taken):
        return None, near
    if asked.commands:
        return Check(on="finish", paths=sources, unless=asked.commands), near
    written = list(_paths(turn.after))
    also = tuple(glob for glob in asked.step.writes if any(_is_among(p, [glob]) for p in written))
    return Check(on="finish", paths=sources, also=also), near


def _requests(message: str) -> list[str]:
    is_unprompted = len(message) <= SHORT_CHARS and not _TAKES_AN_OFFER.match(message)
    texts = own_sentences(message) if is_unprompted else []
    return [text for text in texts if not _DECLINING.search(fold(text))]


def _names(text: str, step: Step) -> bool:
    said = set(words(without_names(text)))

    def has(entries: Sequence[str]) -> bool:
        return any(each in said if each.isascii() else each in text for each in entries)

    return has(step.names) and (not step.asks or has(step.asks)) and not has(step.unless)


def _named_scripts(message: str, ran: Sequence[str]) -> Iterator[tuple[Step, str]]:
    """A script of the project, such as `make proto`, is a step that no table knows."""
    known = {word for step in _steps() for word in (*step.names, *step.runs)}
    for program, *rest in map(str.split, ran):
        if rest and (
            program in _RUNNERS or (look_up(program).scripts and _is_script(program, rest))
        ):
            script = tuple(words(rest[-1]))
            wanted = set(terms(rest[-1])) - USERS_OWN_STEPS - _SERVING
            if wanted and known.isdisjoint(script):
                named = (text for text in _requests(message) if wanted <= set(terms(text)))
                yield from ((Step(name=rest[-1], runs=script), text) for text in named)


def _is_script(program: str, rest: Sequence[str]) -> bool:
    return rest[0] == "run" or rest[0] not in look_up(program).subcommands


def _commands(calls: Sequence[ToolRequested]) -> Iterator[str]:
    """Each by its first plain words, and none that only looks at files."""
    for call in (call for call in calls if call.action == "command"):
        for command in split_commands(call.command):
            plain = list(takewhile(_is_plain, command.words[:COMMAND_WORDS]))
            if plain and plain[0] not in _LOOKING:
                yield " ".join(plain)


def _is_plain(word: str) -> bool:
    return word[:1].isalpha() and not any(mark in word for mark in "/. =")


def _paths(calls: Sequence[ToolRequested]) -> Iterator[str]:
    return (PureWindowsPath(change.path).as_posix() for call in calls for change in call.changes)


def _is_among(path: str, globs: Sequence[str]) -> bool:
    name = PurePosixPath(path).name
    return any(fnmatchcase(f"/{path}" if "/" in glob else name, glob) for glob in globs)


@cache
def _steps() -> list[Step]:
    rows = tomllib.loads(resources.files(__package__).joinpath("steps.toml").read_text("utf-8"))
    return [
        Step(name=name, kind=row.pop("kind"), **{k: tuple(text.split()) for k, text in row.items()})
        for name, row in rows.items()
    ]
