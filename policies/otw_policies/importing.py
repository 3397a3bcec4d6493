"""Read corrections from JSON Lines, as otw, other tools and people write them."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, get_args

import attrs
import cattrs

from otw_events.checks import Check
from otw_events.values import Kind
from otw_policies.checking.vetting import parse_check
from otw_policies.dates import parse_time
from otw_policies.recall.framing import printable


@attrs.frozen(kw_only=True)
class Imported:
    """One line of the file. Fields that it does not know are left out."""

    quote: str
    id: str = ""
    request: str = ""
    about: str = ""
    cwd: str = ""
    project: str = ""
    everywhere: bool = False
    time: datetime | None = None
    kind: str = "other"
    origin: str = "human"
    lasting: bool = True
    stated: bool = False
    always: bool = False
    held: bool = False
    pinned: bool = False
    firm: bool = False
    superseded: bool = False
    check_off: bool = False
    cues: tuple[str, ...] = ()
    repeats: str = ""
    replaces: str = ""
    check: Check | None = None

    @property
    def known_kind(self) -> Any:
        return self.kind.lower() if self.kind.lower() in get_args(Kind) else "other"


_RENAMED = {"global": "everywhere", "checkOff": "check_off"}
FIELDS = frozenset({*attrs.fields_dict(Imported), *_RENAMED} - {*_RENAMED.values()})
_IDS = ("id", "repeats", "replaces")
_BLANKS: tuple[object, ...] = (None, "", {})
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SPACE = re.compile(r"[\s\ufeff,\x1a\0]*")


def read_corrections(text: str, mapped: Mapping[str, str]) -> Iterator[tuple[int, Imported | str]]:
    """Yield each record's line number with the record, or with what is wrong with it.

    `mapped` gives the file's own name, perhaps dotted, for any of our fields. A record may span
    lines, and the whole file may be one array, as `otw list --json` prints it.
    """
    for line, value in _values(text):
        try:
            yield line, value if isinstance(value, _Unreadable) else _structure(value, mapped)
        except ValueError as error:
            yield line, str(error)


class _Unreadable(str):
    __slots__ = ()


def _values(text: str) -> Iterator[tuple[int, Any]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    decode, position, line, counted = json.JSONDecoder().raw_decode, 0, 1, 0
    while (position := _skip_space(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        end = text.find("\n", position) % (len(text) + 1)
        first = text[position:end]
        try:
            # One line alone first: an error's position costs as much as all the text before it.
            spans = first.rstrip().endswith(("{", "[", ","))
            value, length = decode(text, position) if spans else decode(first)
            position = length if spans else position + length
        except (ValueError, RecursionError):
            value, position = _Unreadable("is not valid JSON"), end
        for item in value if isinstance(value, list) else [value]:
            yield line, item


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _structure(value: Any, mapped: Mapping[str, str]) -> Imported:
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object")
    given = {name: value.get(name) for name in FIELDS.intersection(value)}
    given |= {name: _dig(value, path) for name, path in mapped.items()}
    fields = {_RENAMED.get(k, k): item for k, item in given.items() if item not in _BLANKS}
    for name in _IDS:
        if type(fields.get(name)) is int:
            fields[name] = str(fields[name])
    if not printable(str(fields.get("quote", ""))).strip():
        raise ValueError('has no "quote". If it has another name there, pass --map quote=FIELD')
    if any("\udc80" <= c <= "\udcff" for c in str(fields["quote"]) if not c.isascii()):
        raise ValueError("is not UTF-8. Save the file as UTF-8")
    try:
        return _converter.structure(fields, Imported)
    except cattrs.ClassValidationError as errors:
        (error, note), *_ = errors.group_exceptions()[0]
        name = {ours: theirs for theirs, ours in _RENAMED.items()}.get(note.name, note.name)
        raise ValueError(f'"{name}" {error}') from None


def _dig(value: Any, path: str) -> Any:
    if path in value:
        return value[path]
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text in quotes")
    return value.strip()


def _boolean(value: Any) -> bool:
    if (spelled := str(value).strip().lower()) not in _BOOLEANS:
        raise ValueError("must be true or false")
    return _BOOLEANS[spelled]


def _phrases(value: Any) -> tuple[str, ...]:
    phrases = [value] if isinstance(value, str) else value
    if not (isinstance(phrases, list) and all(isinstance(item, str) for item in phrases)):
        raise ValueError("must be a list of phrases")
    return tuple(phrases)


def _check(value: Any) -> Check:
    try:
        return parse_check(value)
    except ValueError as error:
        raise ValueError(f"is malformed: {error}") from None


# Left to itself, cattrs would read "false" as true, and a list as a string.
_converter = cattrs.Converter()
_converter.register_structure_hook(str, lambda value, _: _text(value))
_converter.register_structure_hook(bool, lambda value, _: _boolean(value))
_converter.register_structure_hook(datetime, lambda value, _: parse_time(value))
_converter.register_structure_hook(Check, lambda value, _: _check(value))
_converter.register_structure_hook_func(
    lambda cls: cls == tuple[str, ...], lambda value, _: _phrases(value)
)
