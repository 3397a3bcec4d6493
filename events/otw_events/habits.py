"""The records that habits are made of, and the changes to them."""

from datetime import datetime
from typing import ClassVar, Literal

import attrs

from otw_events.base import FLAGGED_TEXT, TEXT, Event
from otw_events.checks import Check, CheckTarget, Near
from otw_events.values import Author, Kind, Voice

Basis = Literal["", "said", "again", "doubt", "evidence", "lift"]
Source = Literal["judge", "seed", "add", "import", "adopt", "team"]


@attrs.frozen(kw_only=True)
class CorrectionRecorded(Event):
    """The user's words were kept. The record's `project` is a project's id, `global`, or empty."""

    type: ClassVar[str] = "correction.recorded"
    lasting_text: ClassVar[bool] = True

    id: str
    habit: str
    """The habit that it belongs to: its own id, unless it repeats one. Empty for a one-off."""
    said: datetime
    quote: str = attrs.field(default="", metadata=TEXT)
    request: str = attrs.field(default="", metadata=TEXT)
    about: str = attrs.field(default="", metadata=TEXT)
    cwd: str = attrs.field(default="", metadata=TEXT)
    cues: tuple[str, ...] = attrs.field(default=(), metadata=TEXT)
    check: Check | None = attrs.field(default=None, metadata=TEXT)
    checks_on: CheckTarget | None = None
    """`check.on`, for projections, which read no text."""
    digest: str = ""
    """A keyed hash of the quote, less its case and punctuation."""
    kind: Kind = "other"
    origin: Author = "human"
    alone: bool = True
    """The quote makes sense without its turn."""
    stated: bool = False
    always: bool = False
    held: bool = False
    pinned: bool = False
    firm: bool = False
    replaces: str | None = None
    superseded: bool = False
    """A newer habit already overturns it."""
    source: Source = "judge"
    judge: str = ""
    turn: str = ""
    routine: bool = False
    """A step that the user had to ask for, and not something that they objected to."""
    paths: tuple[str, ...] = attrs.field(default=(), metadata=FLAGGED_TEXT)
    """Patterns for where in the project it applies. With none, it applies throughout."""
    near: Near | None = attrs.field(default=None, metadata=FLAGGED_TEXT)
    ask: bool = False
    """A call that its check matches is put to the user."""
    until: datetime | None = None
    everywhere: bool = False
    """Its words say that it holds in every project, which is the user's to confirm."""
    fixed: tuple[str, ...] = ()
    """The fields that were given by hand, and that no reading or repeat may change."""
    voice: Voice = "user"
    file: str = attrs.field(default="", metadata=TEXT)
    """The rules file that it stands in."""
    line: int = 0
    loaded_by: tuple[str, ...] = ()
    """The hosts that load that file themselves."""
    basis: Basis = ""
    """Why a judge's verdict was kept: for what it `said`, for being said `again`, in `doubt` as a
    suggestion, as earlier `evidence` for one of those, or to `lift` what it replaces."""


@attrs.frozen(kw_only=True)
class CorrectionWithdrawn(Event):
    """Records no longer count, and whatever they replaced is live again."""

    type: ClassVar[str] = "correction.withdrawn"

    ids: tuple[str, ...]


@attrs.frozen(kw_only=True)
class HabitEdited(Event):
    """The user, or a `judge`, changed a habit. `None` leaves a field as it is.

    The record's `project` is where the habit applies from now on.
    """

    type: ClassVar[str] = "habit.edited"
    lasting_text: ClassVar[bool] = True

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
    judge: str = ""
    """The judge whose reading this is. It changes no field that was given by hand."""
    kind: Kind | None = None
    cues: tuple[str, ...] | None = attrs.field(default=None, metadata=FLAGGED_TEXT)
    paths: tuple[str, ...] | None = attrs.field(default=None, metadata=FLAGGED_TEXT)
    near: Near | None = attrs.field(default=None, metadata=FLAGGED_TEXT)
    """An empty one removes it."""
    ask: bool | None = None
    until: datetime | None = None
    endless: bool = False
    """Its `until` is removed."""
    superseded: bool | None = None
    """It is retired, as when a ban is lifted or its line is deleted."""
    line: int | None = None
    loaded_by: tuple[str, ...] | None = None


@attrs.frozen(kw_only=True)
class HabitsJoined(Event):
    """Two machines had the same words as a habit. The records of one now belong to the other."""

    type: ClassVar[str] = "habits.joined"

    habit: str
    into: str
