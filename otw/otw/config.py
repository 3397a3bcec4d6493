"""The home folder, and the settings in it, checked against the defaults."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Any

from otw_launch.request import home as home
from otw_launch.request import is_set
from otw_launch.request import starts_workers as starts_workers

DEFAULTS: dict[str, Any] = {
    "recall": True,
    "recallWide": True,
    "capture": True,
    "routing": True,
    "checks": True,
    "notices": True,
    "judge": {"claude": "haiku"},
    "models": {"claude": {"small": "haiku", "mid": "sonnet", "large": "opus"}},
    "stages": {
        "origin": "rules",
        "judge": "auto",
        "scope": "repo",
        "retriever": "hybrid",
        "renderer": "auto",
        "routing": "classes",
    },
    "briefChars": 6000,
    "judgeCallsPerDay": 100,
    "keepDays": 30,
    "approve": False,
    "exclude": [],
    "plugins": {},
}

# What each setting may hold. "*" stands for any host's or plugin's name.
_SHAPE: dict[str, Any] = {key: type(value) for key, value in DEFAULTS.items()} | {
    "judge": {"*": str},
    "models": {"*": {"small": str, "mid": str, "large": str}},
    "stages": dict.fromkeys(DEFAULTS["stages"], str),
    "plugins": {"*": dict},
}
_BACKSLASH_FIX = "Write each backslash twice, or use forward slashes."
_EXPECTED = {
    bool: "true or false, without quotes",
    int: "a whole number, 0 or more",
    str: "a name in quotes",
    list: "a list of directories or patterns in quotes",
    dict: "an object in braces",
}


class ConfigInvalid(Exception):
    """The settings cannot be trusted. The message names a key or a line, and never a value."""

    def __init__(self, problem: str, fix: str = "", *, key: str = "", known: Any = ()) -> None:
        super().__init__(problem)
        self.fix = fix
        self.key = key
        self.known: tuple[str, ...] = tuple(known)
        """The keys that could stand where an unknown `key` does."""


class Config:
    """The settings, with their defaults filled in."""

    def __init__(self, given: dict[str, Any] | None = None) -> None:
        self.values = values = _merged(DEFAULTS, given or {})
        self.recall: bool = values["recall"]
        self.recall_wide: bool = values["recallWide"]
        self.capture: bool = values["capture"]
        self.routing: bool = values["routing"]
        self.checks: bool = values["checks"] and self.recall
        self.notices: bool = values["notices"]
        self.judge: dict[str, str] = values["judge"]
        self.models: dict[str, dict[str, str]] = values["models"]
        self.stages: dict[str, str] = values["stages"]
        self.brief_chars: int = values["briefChars"]
        self.judge_calls_per_day: int = values["judgeCallsPerDay"]
        self.keep_days: int = values["keepDays"]
        self.approve: bool = values["approve"]
        self.exclude: list[str] = values["exclude"]
        self.plugins: dict[str, dict[str, Any]] = values["plugins"]

    def excludes(self, directory: str) -> bool:
        """Whether a directory is, or lies in, one that `exclude` names or matches."""
        if not (directory and self.exclude):
            return False
        paths = {os.path.abspath(directory), os.path.realpath(directory)}
        return any(_covers(entry, path) for entry in self.exclude for path in paths)


def switched_off() -> bool:
    return is_set("OTW_OFF")


def debugging() -> bool:
    return is_set("OTW_DEBUG")


def config_file(folder: str) -> str:
    return os.path.join(folder, "config.json")


def load(folder: str) -> Config:
    """Read the settings. Raises `ConfigInvalid` rather than guess at what the user meant."""
    path = config_file(folder)
    try:
        with open(path, "rb") as file:
            return parse(file.read())
    except (FileNotFoundError, NotADirectoryError) as error:
        if os.path.islink(path):
            raise ConfigInvalid("is a link to a missing file", "Mend or remove it.") from error
        return Config()
    except OSError as error:
        raise ConfigInvalid(f"cannot be read ({error.strerror})", "Check its owner.") from error


def parse(data: bytes) -> Config:
    return checked(given_in(data))


def given_in(data: bytes) -> Any:
    """The JSON of a settings file, unchecked."""
    try:
        return json.loads(data, object_pairs_hook=_without_twins)
    except UnicodeDecodeError as error:
        raise ConfigInvalid("is not UTF-8 or UTF-16 text", "Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise _syntax_error(error) from None
    except (RecursionError, ValueError) as error:
        raise ConfigInvalid("is nested too deeply, or holds a huge number") from error


def checked(given: Any) -> Config:
    _check(given, _SHAPE, "")
    # JSON reads the "\t" of "C:\temp" as a tab, and the entry would then exclude nothing.
    if any(c < " " or "\ud800" <= c <= "\udfff" for c in "".join(given.get("exclude", ()))):
        raise ConfigInvalid('has a stray escape in "exclude"', _BACKSLASH_FIX)
    return Config(given)


def type_of(key: Sequence[str]) -> type:
    """What a setting holds, by its path. Inside a plugin's own settings, that is `object`."""
    shape: Any = _SHAPE
    for depth, name in enumerate(key, 1):
        if shape is dict:
            return object
        known = shape if isinstance(shape, dict) else {}
        if name not in known and "*" not in known:
            path = json.dumps(".".join(key[:depth]))
            raise ConfigInvalid(f"has an unknown key {path}", key=name, known=known)
        shape = known.get(name) or known["*"]
    return dict if isinstance(shape, dict) else shape


def all_off() -> Config:
    """What otw runs on while the file is invalid."""
    return Config({key: False for key, value in DEFAULTS.items() if isinstance(value, bool)})


def _syntax_error(error: json.JSONDecodeError) -> ConfigInvalid:
    if not error.doc.strip():
        return ConfigInvalid("is empty", "Write {} in it, or delete it.")
    found = error.doc[error.pos : error.pos + 1]
    if found in {"/", "#"}:
        fix = "Remove the comment."
    elif found == "," or (error.doc[: error.pos].rstrip().endswith(",") and found in {"}", "]"}):
        fix = "Remove the last comma."
    elif "escape" in error.msg:
        fix = _BACKSLASH_FIX
    else:
        fix = "Look for a missing comma, brace or straight double quote."
    return ConfigInvalid(f"is not valid JSON at line {error.lineno}, column {error.colno}", fix)


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ConfigInvalid(f"has the key {json.dumps(key[:60])} twice", "Keep one.")
        found[key] = value
    return found


def _check(value: Any, shape: Any, path: str) -> None:
    expected = dict if isinstance(shape, dict) else shape
    if (
        type(value) is not expected
        or (isinstance(value, int) and value < 0)
        or (expected is str and not value)
        or (expected is list and not all(isinstance(item, str) and item for item in value))
    ):
        subject = f"has the wrong type for {json.dumps(path)}" if path else "is not an object"
        raise ConfigInvalid(subject, f"It takes {_EXPECTED[expected]}.")
    for key, item in value.items() if isinstance(shape, dict) else ():
        inner = f"{path}.{key[:60]}".lstrip(".")
        if key not in shape and "*" not in shape:
            raise ConfigInvalid(f"has an unknown key {json.dumps(inner)}", key=key, known=shape)
        _check(item, shape.get(key) or shape["*"], inner)


def _merged(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    nested = {k: _merged(v, given.get(k, {})) for k, v in defaults.items() if isinstance(v, dict)}
    return defaults | given | nested


def _covers(entry: str, path: str) -> bool:
    """Match at any depth, as in `.gitignore`, unless the entry is absolute."""
    pattern = os.path.normpath(os.path.expanduser(os.path.expandvars(entry.strip())))
    pattern = pattern.removesuffix(os.sep + "**").removesuffix(os.sep + "*")
    inside = os.path.normcase(os.path.join(path, ""))
    if not os.path.isabs(pattern):
        return fnmatch(inside, os.path.join("*", pattern, "*"))
    literal = os.path.normcase(os.path.join(os.path.realpath(pattern), ""))
    return inside.startswith(literal) or fnmatch(inside, os.path.join(pattern, "*"))
