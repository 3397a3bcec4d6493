"""A host whose payload is a normalized event, for `otw demo`, `otw.testing` and scripts.

    {"type": "prompt.submitted", "session": "s1", "cwd": "/home/me/shop", "text": "add zod"}

The reply is a JSON object with whichever fields of `Reply` are set.
"""

from __future__ import annotations

import json
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import attrs

from otw.api import (
    FileChange,
    HostOther,
    Observed,
    PromptSubmitted,
    ToolFinished,
    ToolRequested,
    TurnEnded,
    WindowOpened,
    hookimpl,
)

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from otw.api import Channel, Event, Reply

_EVENTS: dict[str, tuple[type[Event], tuple[Channel, ...]]] = {
    WindowOpened.type: (WindowOpened, ("context", "notice")),
    PromptSubmitted.type: (PromptSubmitted, ("context", "answer", "notice")),
    ToolRequested.type: (ToolRequested, ("send_back", "notice")),
    ToolFinished.type: (ToolFinished, ()),
    TurnEnded.type: (TurnEnded, ("send_back", "notice")),
    HostOther.type: (HostOther, ()),
}
_WHERE = ("session", "cwd", "agent", "turn", "key", "transcript")
_NOT_TEXT = dict.fromkeys(("changes", "scheduled"), list) | dict.fromkeys(
    ("automated", "continued", "failed", "first", "fork", "headless"), bool
)


@hookimpl
def otw_parse(payload: Mapping[str, Any]) -> Sequence[Observed]:
    fields = dict(payload)
    if not all(isinstance(value, _NOT_TEXT.get(name, str)) for name, value in fields.items()):
        raise ValueError("a field has the wrong type")
    try:
        cls, accepts = _EVENTS[fields.pop("type")]
        where = {name: fields.pop(name) for name in _WHERE if name in fields}
        time = datetime.fromisoformat(fields.pop("time")) if "time" in fields else None
        if "changes" in fields:
            fields["changes"] = tuple(FileChange(**change) for change in fields["changes"])
        if "scheduled" in fields:
            fields["scheduled"] = tuple(fields["scheduled"])
        _require_known_words(cls, fields)
        return [Observed(event=cls(**fields), time=time, accepts=accepts, **where)]
    except (KeyError, TypeError) as error:
        raise ValueError("not a normalized event") from error


def _require_known_words(cls: type[Any], fields: Mapping[str, Any]) -> None:
    for name, field in attrs.fields_dict(cls).items():
        fixed = name in fields and get_origin(field.type) is Literal
        if fixed and fields[name] not in get_args(field.type):
            raise ValueError(f"{name} is not one of its fixed words")


@hookimpl
def otw_format(reply: Reply) -> str:
    return json.dumps({name: text for name, text in attrs.asdict(reply).items() if text})
