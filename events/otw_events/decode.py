"""Rows to events."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import attrs
import cattrs

from otw_events import (
    admin,
    checks,
    delivery,
    habits,
    history,
    host,
    judging,
    places,
    reporting,
    rules,
    session,
)
from otw_events.base import Event
from otw_events.encode import converter

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]

_MODULES = (
    admin,
    checks,
    delivery,
    habits,
    history,
    host,
    judging,
    places,
    reporting,
    rules,
    session,
)
EVENT_TYPES: Mapping[str, type[Event]] = {
    member.type: member
    for module in _MODULES
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, Event) and member is not Event
}

UPCASTERS: Mapping[tuple[str, int], Upcaster] = {}
"""By type and version, the function that turns an event's fields into the next version's."""


class UnreadableEvent(Exception):
    """A row is damaged, or of a type or version that this otw does not know."""


def decode(name: str, version: int, data: str, texts: Mapping[str, str]) -> Event:
    """Rebuild an event from its row and whichever of its texts are left."""
    try:
        cls = EVENT_TYPES[name]
        nested = _json_texts(name)
        fields = json.loads(data) | {
            field: json.loads(body) if field in nested else body for field, body in texts.items()
        }
        return converter.structure(upcast(name, version, fields), cls)
    except (KeyError, TypeError, ValueError, cattrs.BaseValidationError) as error:
        raise UnreadableEvent(f"{name} version {version}") from error


def upcast(name: str, version: int, fields: dict[str, Any]) -> dict[str, Any]:
    """Bring an event's fields to its current version. Raises `KeyError` for an unknown one."""
    while version != EVENT_TYPES[name].version:
        fields = UPCASTERS[name, version](fields)
        version += 1
    return fields


@cache
def _json_texts(name: str) -> frozenset[str]:
    cls: Any = EVENT_TYPES[name]
    return frozenset(field.name for field in attrs.fields(cls) if field.type is not str)
