"""What is kept of a host event: its texts cut to size, with secrets replaced."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import attrs

from otw_events.host import HostOther, PromptSubmitted, ToolRequested, TurnEnded
from otw_policies.privacy.redact import redact

if TYPE_CHECKING:
    from otw_events.base import Event
    from otw_events.checks import Check

PROMPT_CHARS = 8000
ANSWER_CHARS = 1600
CALL_CHARS = 1600
NAME_CHARS = 200
MAX_CHANGES = 10
MAX_SCHEDULED = 20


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
    return event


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


@lru_cache  # A history names the same few tools over and over.
def _name(text: str) -> str:
    return text and redact(text, NAME_CHARS)


def scrub_check(check: Check) -> Check:
    lists = {name: items for name, items in attrs.asdict(check).items() if name != "on"}
    return check.replace(**{name: tuple(map(_name, items)) for name, items in lists.items()})
