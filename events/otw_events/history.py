"""What history readers yield besides host events."""

from typing import ClassVar, Literal

import attrs

from otw_events.base import TEXT, Event, Value
from otw_events.host import Observed


@attrs.frozen(kw_only=True)
class AgentSpoke(Event):
    """The agent wrote to the user. Transcripts show this in mid-turn; hooks see only the end."""

    type: ClassVar[str] = "agent.spoke"

    text: str = attrs.field(default="", metadata=TEXT)


@attrs.frozen(kw_only=True)
class Skipped(Value):
    """A line, or with no `line` a whole file, that could not be read."""

    path: str
    reason: Literal[
        "truncated", "invalid-utf8", "invalid-json", "unknown", "huge", "unreadable", "old"
    ]
    """`old` is no fault: the file was last written before the period that was asked for."""
    line: int = 0


@attrs.frozen(kw_only=True)
class Transcript(Value):
    """What a live session's new lines add to its hooks' events, and where to go on reading."""

    observed: tuple[Observed, ...]
    offset: int
