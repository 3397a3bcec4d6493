"""Checks, and what happens when calls meet them."""

from typing import ClassVar, Literal

import attrs

from otw_events.base import TEXT, Event, Value

CheckTarget = Literal["command", "file", "tool", "finish", "answer"]

CHANGED_IN_TURN = "turn"
"""A `finish` check's mark. Like `OVERRODE`, it is dropped when the next turn begins."""
OVERRODE = "overrode"
"""A mark that is kept under a habit's id, in case the call fails."""


@attrs.frozen(kw_only=True)
class Check(Value):
    """How to tell from a call's text that it breaks a habit.

    Within a list any entry may match, and an empty list is no condition.
    """

    on: CheckTarget
    starts: tuple[str, ...] = ()
    contains: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    indirect: bool = False
    """`starts` also matches what a runner, a container or another machine is given to run."""
    whole: bool = False
    """`contains` does not match within a longer name."""
    existing: bool = False
    """Only files that are there already count."""
    new: bool = False
    """Only files that are not there yet count."""


@attrs.frozen(kw_only=True)
class Near(Value):
    """What the agent touches when a habit is worth showing again."""

    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class CallSentBack(Event):
    """A call or a stop was refused, for a habit or, with none, for subagent routing."""

    type: ClassVar[str] = "call.sent_back"

    habit: str = ""
    stop: bool = False
    likeness: str = ""
    """A keyed hash of what the call does, by which a second try at it is known."""


@attrs.frozen(kw_only=True)
class CallPutToUser(Event):
    """The host was told to ask the user about a call."""

    type: ClassVar[str] = "call.put_to_user"

    habit: str


@attrs.frozen(kw_only=True)
class CheckOverridden(Event):
    """The agent saw the quote and went ahead. `retired` says that this switched the check off."""

    type: ClassVar[str] = "check.overridden"

    habit: str
    retired: bool = False
    again: bool = False
    """It had done so before in this turn."""


@attrs.frozen(kw_only=True)
class OverrideFailed(Event):
    """The call that overrode a check was refused by someone else, or failed."""

    type: ClassVar[str] = "override.failed"

    habit: str


@attrs.frozen(kw_only=True)
class CheckTracked(Event):
    """A call changed what checks wait for. Unlike its text, marks outlast capture."""

    type: ClassVar[str] = "check.tracked"

    call: str = ""
    """A keyed hash, by which the call's failure is known."""
    gained: tuple[tuple[str, str], ...] = ()
    """Pairs of a check's id and a mark."""
    lost: tuple[tuple[str, str], ...] = ()


@attrs.frozen(kw_only=True)
class CheckOffered(Event):
    """Replay kept a check from going live as it was written. The user may still want it."""

    type: ClassVar[str] = "check.offered"
    lasting_text: ClassVar[bool] = True

    habit: str
    check: Check | None = attrs.field(default=None, metadata=TEXT)
    turns: int
    """How many past turns drew no objection."""
    stopped: int
    """In how many of them it would have sent something back."""
    weakened: bool = False
    """It had been live, so the user must be told."""


@attrs.frozen(kw_only=True)
class ChecksReplayed(Event):
    """A project's learned checks were tried on its kept turns."""

    type: ClassVar[str] = "checks.replayed"
