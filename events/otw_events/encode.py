"""Events to rows, with attrs alone, since the hook cannot afford to import cattrs."""

import json
from datetime import datetime
from typing import Any

import attrs

from otw_events.base import Event, Value


def plain(value: Any) -> Any:
    """Reduce a value to what JSON holds, leaving out fields that have their default."""
    if isinstance(value, Value):
        return {field.name: plain(item) for field, item in _set_fields(value)}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, datetime):
        return value.isoformat()
    return value


def encode(event: Event) -> tuple[dict[str, Any], dict[str, str]]:
    """Split an event into its lasting data and its erasable texts.

    A string is stored as it is, so that erasure can search for it. Other texts are JSON.
    """
    data: dict[str, Any] = {}
    texts = {}
    for field, item in _set_fields(event):
        if not field.metadata.get("text"):
            data[field.name] = plain(item)
        else:
            texts[field.name] = item if isinstance(item, str) else dump(plain(item))
        if field.metadata.get("flagged"):
            data.setdefault("has", []).append(field.name)
    return data, texts


def dump(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def without_text(event: Event) -> Event:
    """Return the event as it would read after erasure."""
    texts = {f.name: f.default for f, _ in _set_fields(event) if f.metadata.get("text")}
    return event.replace(**texts)


def _set_fields(value: Any) -> list[tuple["attrs.Attribute[Any]", Any]]:
    items = ((field, getattr(value, field.name)) for field in attrs.fields(type(value)))
    return [(field, item) for field, item in items if item != field.default]
