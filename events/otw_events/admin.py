"""What the user, and the passing of time, do to the store."""

from typing import ClassVar, Literal

import attrs

from otw_events.base import TEXT, Event
from otw_events.checks import Check, CheckTarget


@attrs.frozen(kw_only=True)
class HabitEdited(Event):
    """The user changed a habit. `None` leaves a field as it is.

    The record's `project` is where the habit applies from now on.
    """

    type: ClassVar[str] = "habit.edited"

    habit: str
    quote: str = attrs.field(default="", metadata=TEXT)
    reworded: bool = False
    digest: str = ""
    check: Check | None = attrs.field(default=None, metadata=TEXT)
    checks_on: Literal[CheckTarget, "nothing"] | None = None
    """The new check's target, or `nothing` when the check is removed."""
    check_off: bool | None = None
    lasting: bool | None = None
    always: bool | None = None
    held: bool | None = None
    pinned: bool | None = None
    firm: bool | None = None
    reviewed: bool = False
    """The user looked at it in `otw review`, and need not be asked again for a while."""


@attrs.frozen(kw_only=True)
class TextErased(Event):
    """The user had text deleted. The keyed `digests` stop it from being seeded again."""

    type: ClassVar[str] = "text.erased"

    corrections: tuple[str, ...] = ()
    turns: tuple[str, ...] = ()
    digests: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    """All earlier text of these projects goes too."""
    everything: bool = False


@attrs.frozen(kw_only=True)
class TextScrubbed(Event):
    """No file holds what the erasures up to the event numbered `through` were to remove."""

    type: ClassVar[str] = "text.scrubbed"

    through: int


@attrs.frozen(kw_only=True)
class TextExpired(Event):
    """Text that belongs to no correction was deleted, up to the event numbered `through`."""

    type: ClassVar[str] = "text.expired"

    through: int


@attrs.frozen(kw_only=True)
class TranscriptRead(Event):
    """The worker read a transcript up to `offset`, in answer to the event numbered `noted`."""

    type: ClassVar[str] = "transcript.read"

    noted: int
    offset: int = 0


@attrs.frozen(kw_only=True)
class PauseChanged(Event):
    """otw was paused or resumed, in the record's project or, with none, everywhere."""

    type: ClassVar[str] = "pause.changed"

    paused: bool


@attrs.frozen(kw_only=True)
class SuggestionDeclined(Event):
    """The user does not want this retyped instruction as a habit. `digest` is its keyed hash."""

    type: ClassVar[str] = "suggestion.declined"

    digest: str
