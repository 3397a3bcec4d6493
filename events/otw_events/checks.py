"""Checks, and what happens when calls meet them."""

from typing import ClassVar, Literal

import attrs

from otw_events.base import Event, Value

CheckTarget = Literal["command", "file", "tool", "finish", "answer"]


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
    """A keyed hash of the call's command and paths, by which a second try at it is known."""


@attrs.frozen(kw_only=True)
class CheckOverridden(Event):
    """The agent saw the quote and went ahead. `retired` says that this switched the check off."""

    type: ClassVar[str] = "check.overridden"

    habit: str
    retired: bool = False


@attrs.frozen(kw_only=True)
class CheckTracked(Event):
    """A call changed what these habits' checks wait for. Unlike its text, ids outlast capture."""

    type: ClassVar[str] = "check.tracked"

    owing: tuple[str, ...] = ()
    """It wrote a file that a `finish` check watches."""
    met: tuple[str, ...] = ()
    """It ran a `finish` check's `unless` command, or a `command` check's `first`."""
