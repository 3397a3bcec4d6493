"""Step 1. Admit a request: its settings, its host's adapter, and the events in its payload."""

import json
from typing import Any

from otw import config
from otw.plugin_host.registry import Plugin
from otw.plugin_host.results import WrongType, many, one
from otw.store.projections.activity import HOST_EVENTS
from otw_events.host import Observed, Reply
from otw_launch.request import MAX_PAYLOAD_BYTES
from otw_policies.saved_text import decode_saved

MAX_DEPTH = 200


class BadPayload(Exception):
    """Its argument is the fault's code."""


def settings(home: str) -> tuple[config.Config, bool]:
    """The settings, and whether they are valid. If not, every flag is off."""
    try:
        return config.load(home), True
    except config.ConfigInvalid:
        return config.all_off(), False


def events(adapter: Plugin, payload: dict[str, Any], settings: config.Config) -> list[Observed]:
    observed = adapter.call("otw_parse", host_events, payload=payload)
    return [item for item in observed if not settings.excludes(item.cwd)]


def host_events(result: object) -> list[Observed]:
    observed = many(Observed)(result)
    for item in observed:
        if getattr(item.event, "type", None) not in HOST_EVENTS:
            raise WrongType("Observed.event must be a host event")
        one(type(item.event))(item.event)
    return observed


def worded(adapter: Plugin, payload: dict[str, Any], reply: Reply) -> str:
    """A reply as the host takes it."""
    return adapter.call("otw_format", one(str), payload=payload, reply=reply)


def parse(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise BadPayload("payload-too-large")
    try:
        payload = json.loads(decode_saved(data, "replace"))
    except RecursionError:
        raise BadPayload("payload-too-deep") from None
    except ValueError:
        raise BadPayload("payload-malformed") from None
    if not isinstance(payload, dict):
        raise BadPayload("payload-malformed")
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH and _too_deep(payload):
        raise BadPayload("payload-too-deep")
    return payload


def _too_deep(payload: dict[str, Any]) -> bool:
    level: list[Any] = [payload]
    for _ in range(MAX_DEPTH):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    return bool(level)
