"""Reads a check from JSON, and writes it back."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

import attrs

from otw_events.checks import Check, CheckTarget
from otw_events.encode import plain
from otw_policies.shell.programs import JOBS, usual

MAX_ENTRIES = 50
MAX_ENTRY_CHARS = 200

ANY_EMOJI = ":emoji:"
"""As an entry of `contains`."""
JOB_ENTRIES: Final = {f":{job}:": usual(job) for job in JOBS}
"""Where a check waits for a command, `:test:` stands for any of the usual test commands."""

FIELDS: Final[Mapping[CheckTarget, tuple[str, ...]]] = {
    "command": (
        *("starts", "contains", "unless", "first", "paths", "also", "branches"),
        *("indirect", "whole"),
    ),
    "file": ("paths", "contains", "whole", "existing", "new"),
    "tool": ("names",),
    "finish": ("paths", "unless", "also"),
    "answer": ("contains", "unless", "paths"),
}
FLAGS = ("indirect", "whole", "existing", "new")

_NEEDS: Final[Mapping[CheckTarget, tuple[str, ...]]] = {
    "command": ("starts", "contains", "unless", "first"),
    "file": ("paths", "contains", "new"),
    "tool": ("names",),
    "finish": ("paths", "unless", "also"),
    "answer": ("contains",),
}


def parse_check(data: object) -> Check:
    """Raise ValueError, naming the field, for anything but a well-formed check.

    A lone string stands for a list of one, and null for no list.
    """
    if not isinstance(data, dict):
        raise ValueError('a check must be an object, such as {"on": "command", "starts": ["npm"]}')
    on = next((target for target in FIELDS if target == data.get("on")), None)
    if on is None:
        raise ValueError(f'a check\'s "on" must be {_either(FIELDS)}')
    kind = f"an {on} check" if on == "answer" else f"a {on} check"
    fields: dict[str, Any] = {}
    for key, value in data.items():
        if key in FIELDS[on]:
            fields[key] = _parse_flag(key, value) if key in FLAGS else parse_list(key, value)
        elif key != "on" and (key not in attrs.fields_dict(Check) or value):
            raise ValueError(f'{kind} has no "{key}": it takes {_either(FIELDS[on])}')
    check = Check(on=on, **fields)
    if not any(map(fields.get, _NEEDS[on])):
        raise ValueError(f"{kind} needs {_either(_NEEDS[on])}")
    if on == "command" and check.paths and not (check.first or check.also):
        raise ValueError(f'{kind} takes "paths" only with "first" or "also"')
    if on == "answer" and check.paths and not check.unless:
        raise ValueError(f'{kind} takes "paths" only with "unless"')
    if check.existing and check.new:
        raise ValueError(f'{kind} takes "existing" or "new", not both')
    return check


def check_to_json(check: Check) -> dict[str, Any]:
    return dict(plain(check))


def parse_list(key: str, value: object) -> tuple[str, ...]:
    entries = [value] if isinstance(value, str) else [] if value is None else value
    if not isinstance(entries, list | tuple) or not all(isinstance(each, str) for each in entries):
        raise ValueError(f'"{key}" must be a list of strings')
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f'"{key}" has more than {MAX_ENTRIES} entries')
    if any(not each.strip() or len(each) > MAX_ENTRY_CHARS for each in entries):
        raise ValueError(f'each entry in "{key}" must have 1 to {MAX_ENTRY_CHARS} characters')
    # The space in "<img " is part of the text.
    return tuple(dict.fromkeys(each if key == "contains" else each.strip() for each in entries))


def _parse_flag(key: str, value: object) -> bool:
    if not isinstance(value, bool | None):
        raise ValueError(f'"{key}" must be true or false')
    return bool(value)


def _either(names: Iterable[str]) -> str:
    return " or ".join(f'"{name}"' for name in names)
