"""Read what the host sent."""

import json
import sys
from typing import Any

from otw_policies.saved_text import decode_saved

MAX_BYTES = 16 * 1024 * 1024
MAX_DEPTH = 200


class BadPayload(Exception):
    """Its argument is the fault's code."""


def read() -> bytes:
    """Read to the end even past the limit, or the host's write would fail."""
    if sys.stdin is None:
        return b""
    stdin = sys.stdin.buffer
    chunks, size = [], 0
    while chunk := stdin.read(1 << 16):
        size += len(chunk)
        if size <= MAX_BYTES + len(chunk):
            chunks.append(chunk)
    return b"".join(chunks)


def parse(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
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
