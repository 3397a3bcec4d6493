"""Small things that any hook may note."""

from typing import ClassVar

import attrs

from otw_events.base import TEXT, Event


@attrs.frozen(kw_only=True)
class NoticeShown(Event):
    """The user was told about the events with these numbers."""

    type: ClassVar[str] = "notice.shown"

    about: tuple[int, ...]


@attrs.frozen(kw_only=True)
class TranscriptNoted(Event):
    """A session's transcript may hold words that no hook carried, none older than `since`."""

    type: ClassVar[str] = "transcript.noted"

    path: str = attrs.field(default="", metadata=TEXT)
    since: int = 0


@attrs.frozen(kw_only=True)
class FaultNoted(Event):
    """Something went wrong. `owner` names the plugin, as `STAGE.NAME`, if one is to blame."""

    type: ClassVar[str] = "fault.noted"

    code: str
    owner: str = ""
