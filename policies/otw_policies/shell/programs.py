"""Reads `programs.toml`, which says what each field means."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, Literal

import attrs

_DATA = tomllib.loads(files(__package__).joinpath("programs.toml").read_text(encoding="utf-8"))


def _listed(table: str, key: str) -> frozenset[str]:
    return frozenset(_DATA[table][key].split())


IDLE = _listed("everywhere", "idle")
IDLE_LAST = _listed("everywhere", "idle_last")
RUNNING = _listed("everywhere", "running")
VALUED = _listed("everywhere", "valued")
SWITCHES = _listed("everywhere", "switches")
MESSAGE_OPTIONS = _listed("everywhere", "messages")
SHELLS = _listed("shells", "posix")
WINDOWS_SHELLS = _listed("shells", "windows")
EVALUATORS = _listed("shells", "evaluators")
MOVERS = _listed("shells", "movers")
GIT_BUILTINS = _listed("git", "builtins")
JOBS = tuple(_DATA["usual"])
SOURCE_FILES = tuple(glob for each in _DATA["sources"].values() for glob in each["files"].split())

Carrier = Literal["", "wrapper", "runner", "remote"]


@attrs.frozen(kw_only=True, eq=False)
class Program:
    """A program, or one of its subcommands. The defaults describe one that is not listed."""

    name: str = ""
    """The last word of its key."""
    subcommands: dict[str, "Program"] = attrs.Factory(dict)
    """By name and by alias."""
    default: str = ""
    scripts: bool = False
    valued: frozenset[str] = frozenset()
    attached: frozenset[str] = frozenset()
    spellings: Mapping[str, frozenset[str]] = attrs.Factory(dict)
    signs: Mapping[str, str] = attrs.Factory(dict)
    unbundled: bool = False
    tasks: bool = False
    own_options: bool = False
    directory: frozenset[str] = frozenset()
    idle: frozenset[str] = frozenset()
    busy: frozenset[str] = frozenset()
    carries: Carrier = ""
    operands: int = 0
    joins: bool = False
    resumes: bool = False
    line: frozenset[str] = frozenset()
    writes: Literal["", "all", "first", "last", "script", "substitution"] = ""
    in_place: frozenset[str] = frozenset()
    script: frozenset[str] = frozenset()
    output: frozenset[str] = frozenset()
    removes: Literal["", "all", "sources"] = ""
    prints: bool = False


UNKNOWN = Program()
_SETS = "valued attached directory idle busy line in_place script output".split()


def _program(name: str, entry: Mapping[str, Any], parent: Program) -> Program:
    fields = {key: value for key, value in entry.items() if key not in ("aliases", "stand_ins")}
    fields |= {key: frozenset(entry.get(key, "").split()) for key in _SETS}
    groups = [frozenset(group.split("|")) for group in entry.get("spellings", "").split()]
    fields["spellings"] = {**parent.spellings, **{one: group for group in groups for one in group}}
    fields["valued"] |= parent.valued | fields["directory"] | fields["line"] | fields["output"]
    fields["directory"] |= parent.directory
    fields["idle"] |= parent.idle
    return Program(name=name, **{"unbundled": parent.unbundled, **fields})


def _read_commands() -> Program:
    top = Program()
    for key, entry in sorted(_DATA["commands"].items()):
        *path, name = key.split()
        parent = top
        for word in path:
            if word not in parent.subcommands:
                parent.subcommands[word] = _program(word, {}, parent)
            parent = parent.subcommands[word]
        names = [name, *entry.get("aliases", "").split()]
        parent.subcommands.update(dict.fromkeys(names, _program(name, entry, parent)))
    return top


_PROGRAMS = _read_commands().subcommands
SHORT_FOR: Mapping[str, str] = _DATA["short_for"]
STAND_INS: Mapping[str, str] = {
    other: name
    for name, entry in _DATA["commands"].items()
    for other in entry.get("stand_ins", "").split()
}


def look_up(program: str) -> Program:
    """A name that ends in a version, such as `python3.12`, is the program without it."""
    return _PROGRAMS.get(program) or _PROGRAMS.get(program.rstrip("0123456789."), UNKNOWN)


def usual(job: str) -> tuple[str, ...]:
    """The commands that commonly do one of `JOBS`."""
    return tuple(_DATA["usual"][job])


def sources(program: str) -> tuple[str, ...]:
    """The files whose changes a program verifies."""
    for language in _DATA["sources"].values():
        if program in language["programs"].split():
            return tuple(language["files"].split())
    return SOURCE_FILES


def managing(program: str) -> tuple[str, ...]:
    """What a ban on a package manager covers. Empty for any other program."""
    return tuple(f"{program} {each}" for each in _DATA["managing"].get(program, "").split())
