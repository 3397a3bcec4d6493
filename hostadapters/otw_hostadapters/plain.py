"""A host whose payload is a normalized event, for `otw demo`, `otw.testing` and scripts.

    {"type": "prompt.submitted", "session": "s1", "cwd": "/home/me/shop", "text": "add zod"}

The reply is a JSON object with whichever fields of `Reply` are set. A payload may list the fields
that its sender acts on as `accepts`. Only so does it get `ask`, which needs somebody to answer.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

import attrs
import cattrs

from otw.api import (
    Channel,
    Event,
    HostOther,
    Observed,
    PromptSubmitted,
    Reply,
    ToolFinished,
    ToolRequested,
    TurnEnded,
    WindowOpened,
    hookimpl,
)

T = TypeVar("T")

_EVENTS: Mapping[str, tuple[type[Event], tuple[Channel, ...]]] = {
    WindowOpened.type: (WindowOpened, ("context", "notice")),
    PromptSubmitted.type: (PromptSubmitted, ("context", "answer", "notice")),
    ToolRequested.type: (ToolRequested, ("context", "send_back", "notice")),
    ToolFinished.type: (ToolFinished, ()),
    TurnEnded.type: (TurnEnded, ("send_back", "notice")),
    HostOther.type: (HostOther, ()),
}
_WHERE = (
    *("session", "cwd", "agent", "turn", "key", "time", "transcript"),
    *("accepts", "provider", "request"),
)
_LISTS = ("accepts", "changes", "reads", "scheduled")


def _exactly(value: object, cls: type[T]) -> T:
    if not isinstance(value, cls):
        raise TypeError(f"not a {cls.__name__}")
    return value


_converter = cattrs.Converter(forbid_extra_keys=True)
_converter.register_structure_hook(str, _exactly)
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook_func(lambda cls: cls is Event, _exactly)
_converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))


@hookimpl
def otw_parse(payload: Mapping[str, Any]) -> Sequence[Observed]:
    fields = dict(payload)
    try:
        for name in fields.keys() & _LISTS:
            _exactly(fields[name], list)
        cls, accepts = _EVENTS[fields.pop("type")]
        where = {name: fields.pop(name) for name in _WHERE if name in fields}
        event = _converter.structure(fields, cls)
        return [_converter.structure({"accepts": accepts, **where, "event": event}, Observed)]
    except (KeyError, TypeError, cattrs.BaseValidationError) as error:
        raise ValueError("not a normalized event") from error


@hookimpl
def otw_format(reply: Reply) -> str:
    return json.dumps({name: text for name, text in attrs.asdict(reply).items() if text})
