"""Read corrections from JSON Lines, as otw, other tools and people write them."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, TextIO, get_args

import attrs
import cattrs

from otw_events.base import Value
from otw_events.checks import Check, Near
from otw_events.values import Kind, Voice
from otw_policies.checks.language import parse_check
from otw_policies.dates import parse_time
from otw_policies.json_stream import Unreadable, json_values
from otw_policies.recall.framing import printable
from otw_policies.rules_file import MAX_FILE_BYTES, has_section, read_section

MAX_LISTED = 1000


@attrs.frozen(kw_only=True)
class Imported(Value):
    """One record in the correction format. Fields that it does not know are left out."""

    quote: str
    id: str = ""
    request: str = ""
    about: str = ""
    cwd: str = ""
    project: str = ""
    remote: bool | None = None
    everywhere: bool = False
    time: datetime | None = None
    edited: datetime | None = None
    kind: Kind = "other"
    origin: str = "human"
    lasting: bool = True
    alone: bool | None = None
    stated: bool = False
    always: bool = False
    held: bool = False
    pinned: bool = False
    firm: bool = False
    routine: bool = False
    superseded: bool = False
    check_off: bool = False
    cues: tuple[str, ...] = ()
    repeats: str = ""
    replaces: str = ""
    check: Check | None = None
    paths: tuple[str, ...] = ()
    near: Near | None = None
    ask: bool = False
    until: datetime | None = None
    fixed: tuple[str, ...] = ()
    """The fields that no reading may change: those that the record has, unless it names them."""
    is_read: bool = False
    """It names them, as an export does. What it leaves empty was found empty."""
    voice: Voice = "user"
    file: str = ""
    line: int = 0
    loaded_by: tuple[str, ...] = ()


_RENAMED = {"global": "everywhere", "checkOff": "check_off", "loadedBy": "loaded_by"}
FIELDS = frozenset({*attrs.fields_dict(Imported), *_RENAMED} - {*_RENAMED.values(), "is_read"})
_FIXABLE = ("kind", "always", "cues", "check", "paths", "near", "ask", "until")
_IDS = ("id", "repeats", "replaces")
_BLANKS: tuple[object, ...] = (None, "", {})
_UNDECODED = re.compile("[\\udc80-\\udcff]")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_corrections(
    file: TextIO, mapped: Mapping[str, str]
) -> Iterator[tuple[int, Imported | str]]:
    """Yield each record's line number with the record, or with what is wrong with it.

    `mapped` gives the file's own name, perhaps dotted, for any of our fields. A record may span
    lines, and the whole file may be one array, as `otw list --json` prints it. Of a rules file,
    only the section that otw keeps there is read.
    """
    start = file.read(MAX_FILE_BYTES)
    for line, value in _in_section(start) if has_section(start) else json_values(start, file.read):
        try:
            yield line, value if isinstance(value, Unreadable) else read_record(value, mapped)
        except ValueError as error:
            yield line, str(error)


def _in_section(text: str) -> Iterator[tuple[int, Any]]:
    line = 1
    try:
        for line, _, _, fields in read_section(text):
            # Anyone may have written there, so a line says nothing of where or how it applies.
            names = fields.keys() & {"quote", "about", "paths", "until"}
            yield line, {name: fields[name] for name in names}
    except ValueError as error:
        yield line, Unreadable(f"is as far as it could be read: the file {error}")


def read_record(value: Mapping[str, Any], mapped: Mapping[str, str]) -> Imported:
    """Raises `ValueError`, naming the field."""
    given = {name: value.get(name) for name in FIELDS.intersection(value)}
    given |= {
        name: item for name, path in mapped.items() if (item := _dig(value, path)) is not None
    }
    fields = {_RENAMED.get(k, k): item for k, item in given.items() if item not in _BLANKS}
    if fields.get("check") is False:
        del fields["check"]
    for name in _IDS:
        if type(fields.get(name)) is int:
            fields[name] = str(fields[name])
    if not printable(str(fields.get("quote", "")).strip()[:MAX_LISTED]).strip():
        raise ValueError('has no "quote". If it has another name there, pass --map quote=FIELD')
    if _UNDECODED.search(str(fields["quote"])):
        raise ValueError("is not UTF-8. Save the file as UTF-8")
    fields["is_read"] = isinstance(named := fields.get("fixed"), list)
    named = named if isinstance(named, list) else list(given)
    fields["fixed"] = [name for name in _FIXABLE if name in named]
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
    if len(phrases) > MAX_LISTED:
        raise ValueError(f"has more than {MAX_LISTED:,} entries")
    return tuple(phrases)


def _kind(value: Any) -> str:
    return kind if (kind := _text(value).lower()) in get_args(Kind) else "other"


def _voice(value: Any) -> str:
    if (voice := _text(value).lower()) not in get_args(Voice):
        raise ValueError(f"must be one of {', '.join(get_args(Voice))}")
    return voice


def _number(value: Any) -> int:
    if not re.fullmatch(r"\d{1,9}", str(value)):
        raise ValueError("must be a whole number")
    return int(value)


def _near(value: Any) -> Near:
    if not (isinstance(value, dict) and value.keys() <= attrs.fields_dict(Near).keys()):
        raise ValueError('must be an object with "paths" or "commands"')
    return Near(**{name: _phrases(items or []) for name, items in value.items()})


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
_converter.register_structure_hook(Near, lambda value, _: _near(value))
_converter.register_structure_hook(int, lambda value, _: _number(value))
_converter.register_structure_hook_func(lambda cls: cls == Kind, lambda value, _: _kind(value))
_converter.register_structure_hook_func(lambda cls: cls == Voice, lambda value, _: _voice(value))
_converter.register_structure_hook_func(
    lambda cls: cls == tuple[str, ...], lambda value, _: _phrases(value)
)
