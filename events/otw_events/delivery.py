"""What the hook made of a prompt, and what it sent."""

from typing import ClassVar

import attrs

from otw_events.base import TEXT, Event
from otw_events.values import Author


@attrs.frozen(kw_only=True)
class PromptClassified(Event):
    """The origin stage read a prompt. A turn's id is the key of the prompt that replies to it."""

    type: ClassVar[str] = "prompt.classified"

    turn: str
    author: Author = "human"
    trimmed: bool = False
    """The person's own words are less than the whole prompt, and perhaps none of it."""
    words: str = attrs.field(default="", metadata=TEXT)
    """Those words, if it is `trimmed`."""
    digest: str = ""
    """A keyed hash of those words, by which history is known to be captured already."""
    language: str = ""
    host_turn: str = ""
    """A hash of the host's id for the turn that the prompt arrived in."""
    joins: bool = False
    """It adds to the running turn, and starts none."""
    reply: bool = True
    """It follows something that the agent said or did."""
    kept: bool = True
    """Capture was on."""
    waived: tuple[str, ...] = ()
    """Habits whose checks this prompt asks to break. Set only where its text is not kept.

    A `!` before an id takes back what an earlier prompt of the turn asked.
    """


@attrs.frozen(kw_only=True)
class TurnQueued(Event):
    """A reply may hold a correction. Its context starts at the event numbered `since`."""

    type: ClassVar[str] = "turn.queued"

    turn: str
    since: int = 0
    provider: str = ""
    """Whom the session was talking to, as `Observed.provider` has it."""


@attrs.frozen(kw_only=True)
class BlockDelivered(Event):
    """Context was added to a window."""

    type: ClassVar[str] = "block.delivered"

    standing: tuple[str, ...] = ()
    reminders: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    """Those of `reminders` that came because a call touched their `near`."""
    scores: tuple[float, ...] = ()
    brief: bool = False
    """It stands for the window's brief, even if no habit fitted the budget."""
    routing: bool = False
    chars: int = 0
    turn: str = ""
