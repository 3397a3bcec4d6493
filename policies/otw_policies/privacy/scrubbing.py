"""What is kept of an event or a verdict: its texts cut to size, with secrets replaced."""

from typing import Any, TypeVar

import attrs

from otw_events.base import Event, Value
from otw_events.checks import Check
from otw_events.host import HostOther, PromptSubmitted, ToolRequested, TurnEnded
from otw_policies.privacy.redact import redact

PROMPT_CHARS = 8000
ANSWER_CHARS = 1600
CALL_CHARS = 1600
NAME_CHARS = 200
MAX_CHANGES = 10
MAX_SCHEDULED = 20

V = TypeVar("V", bound=Value)


def scrub(event: Event) -> Event:
    if isinstance(event, PromptSubmitted):
        return scrub_prompt(event)
    if isinstance(event, ToolRequested):
        return scrub_call(event)
    if isinstance(event, TurnEnded):
        scheduled = tuple(redact(text, PROMPT_CHARS) for text in event.scheduled[:MAX_SCHEDULED])
        return event.replace(answer=redact(event.answer, ANSWER_CHARS), scheduled=scheduled)
    if isinstance(event, HostOther):
        return event.replace(name=_name(event.name))
    return scrub_texts(event)


def scrub_texts(value: V, limit: int = PROMPT_CHARS) -> V:
    """Redact an event's erasable fields, or every string of another value, however deep."""
    names = (
        field.name
        for field in attrs.fields(type(value))
        if field.metadata.get("text") or not isinstance(value, Event)
    )
    return value.replace(**{name: _scrubbed(getattr(value, name), limit) for name in names})


def _scrubbed(item: Any, limit: int) -> Any:
    if isinstance(item, str):
        return redact(item, limit)
    if isinstance(item, tuple):
        return tuple(_scrubbed(each, limit) for each in item)
    return scrub_texts(item, limit) if isinstance(item, Value) else item


def scrub_prompt(prompt: PromptSubmitted) -> PromptSubmitted:
    return prompt.replace(text=redact(prompt.text, PROMPT_CHARS))


def scrub_call(call: ToolRequested) -> ToolRequested:
    kept = call.changes[:MAX_CHANGES]
    share = max(NAME_CHARS, CALL_CHARS // max(1, len(kept)))
    return call.replace(
        tool=_name(call.tool),
        command=redact(call.command, CALL_CHARS),
        directory="",
        reads=(),
        changes=tuple(
            change.replace(
                path=redact(change.path, CALL_CHARS),
                added=redact(change.added, share),
                removed=redact(change.removed, NAME_CHARS),
            )
            for change in kept
        ),
        model=_name(call.model),
        effort=_name(call.effort),
        agent_type=_name(call.agent_type),
    )


def _name(text: str) -> str:
    return text and redact(text, NAME_CHARS)


def scrub_check(check: Check) -> Check:
    return scrub_texts(check, NAME_CHARS)
