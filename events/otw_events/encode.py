"""Events to rows."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import attrs
import cattrs

from otw_events.base import Event

converter = cattrs.Converter(
    omit_if_default=True, unstruct_collection_overrides={Sequence: list, tuple: list}
)
converter.register_unstructure_hook(datetime, datetime.isoformat)
converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))


def plain(value: Any) -> Any:
    """Reduce a value to what JSON holds, leaving out fields that have their default."""
    return converter.unstructure(value)


def encode(event: Event) -> tuple[dict[str, Any], dict[str, str]]:
    """Split an event into its lasting data and its erasable texts.

    A string is stored as it is, so that erasure can search for it. Other texts are JSON.
    """
    data, texts = plain(event), {}
    for field in _text_fields(type(event)):
        if field.name in data:
            item = data.pop(field.name)
            texts[field.name] = item if isinstance(item, str) else dump(item)
            if field.metadata.get("flagged"):
                data.setdefault("has", []).append(field.name)
    return data, texts


def dump(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def without_text(event: Event) -> Event:
    """Return the event as it would read after erasure."""
    return event.replace(**{field.name: field.default for field in _text_fields(type(event))})


def _text_fields(cls: type[Event]) -> list["attrs.Attribute[Any]"]:
    return [field for field in attrs.fields(cls) if field.metadata.get("text")]
