"""What `otw report` keeps, so that no turn is paid for twice."""

from datetime import datetime
from typing import ClassVar

import attrs

from otw_events.base import TEXT, Event, Value
from otw_events.checks import Check, Near
from otw_events.values import Kind


@attrs.frozen(kw_only=True)
class Mark(Value):
    """A verdict less its words. The quote is `reply[start:end]`, and only history has the reply."""

    start: int
    end: int
    kind: Kind = "other"
    lasting: bool = True
    stated: bool = False
    always: bool = False
    held: bool = False
    repeats: str | None = None
    replaces: str | None = None
    lifts: str | None = None
    routine: bool = False
    candidate: bool = False
    doubtful: bool = False
    again: tuple[str, ...] = ()
    ask: bool = False
    until: datetime | None = None
    everywhere: bool = False
    compared: bool = False
    clearer: bool | None = None


@attrs.frozen(kw_only=True)
class Wording(Value):
    """The part of a verdict that the judge wrote in words."""

    cues: tuple[str, ...] = ()
    check: Check | None = None
    about: str = ""
    paths: tuple[str, ...] = ()
    near: Near | None = None


@attrs.frozen(kw_only=True)
class HistoryJudged(Event):
    """A judge that costs a call saw a turn from a host's history."""

    type: ClassVar[str] = "history.judged"

    turn: str
    judge: str
    digest: str
    """A keyed hash of the very reply that the marks point into."""
    marks: tuple[Mark, ...] = ()
    wordings: tuple[Wording, ...] = attrs.field(default=(), metadata=TEXT)
    """One for each mark, or none."""
