"""The arguments and results of the stages that run in the hook."""

from datetime import datetime
from typing import Literal

import attrs

from otw_events.base import Value

Author = Literal["human", "machine", "unknown"]
Voice = Literal["user", "file", "team", "agent"]
"""Whose words a habit has: the user's, a rules file's, their team's, or an agent's notes."""
Kind = Literal["scope", "verification", "autonomy", "tooling", "style", "format", "safety", "other"]


@attrs.frozen(kw_only=True)
class Origin(Value):
    """Who wrote a prompt."""

    author: Author
    words: str = ""
    """The person's own words, verbatim: the prompt less its envelopes and pasted material."""
    whole: str = ""
    """The words together with what the person pasted, if they pasted anything. Never judged."""


@attrs.frozen(kw_only=True)
class Habit(Value):
    """A lasting correction together with its repeats."""

    id: str
    quote: str
    """Its newest quote that makes sense alone, else its newest."""
    time: datetime
    """When the user last said it."""
    request: str = ""
    """What the user had asked for when they said `quote`."""
    about: str = ""
    """What the quote answered. Set only when it makes no sense alone."""
    cues: tuple[str, ...] = ()
    kind: Kind = "other"
    count: int = 1
    """How many times the user said it."""
    always: bool = False
    pinned: bool = False
    routine: bool = False
    paths: tuple[str, ...] = ()
    """Patterns for where in the project it applies. With none, it applies throughout."""
    voice: Voice = "user"
    file: str = ""
    """The rules file that it stands in."""
    loaded_by: tuple[str, ...] = ()
    """The hosts that read it there themselves."""
    also: str = ""
    """Another of its messages, if it was learned from several of which none is a rule."""


@attrs.frozen(kw_only=True)
class Query(Value):
    """What to find habits for."""

    prompt: str
    before: str = ""
    """The request and the end of the answer before it. Set only for a short follow-up."""
    projects: tuple[str, ...] = ()
    """Every `Record.project` under which an eligible habit may have been recorded."""


@attrs.frozen(kw_only=True)
class Match(Value):
    """A habit that fits a query. Only a `strong` one may answer a short prompt, or be repeated."""

    habit: str
    score: float
    strong: bool = False


@attrs.frozen(kw_only=True)
class Quote(Value):
    """A habit as it is shown: cut, escaped and on one line, but not yet in quotation marks."""

    text: str
    days: int
    """How long ago it was last said."""
    count: int = 1
    about: str = ""
    """A few words of the request or action that it answered, if it needs them."""
    routine: bool = False
    """A step that the user had to ask for `count` times."""
    paths: str = ""
    """Where it applies, if not throughout the project."""
    voice: Voice = "user"
    file: str = ""
    also: str = ""
    """Other words in which the user asked for the same."""


@attrs.frozen(kw_only=True)
class Block(Value):
    """The quotes of one reply, for a renderer to put into words."""

    purpose: Literal["context", "call", "stop"] = "context"
    """`call` and `stop` give the reason for sending one back."""
    first: bool = True
    """It is the window's first block, and must explain in full what the quotes are."""
    standing: tuple[Quote, ...] = ()
    """The standing brief: the project's habits, whatever the prompt."""
    reminders: tuple[Quote, ...] = ()
    """What fits this prompt, or what this call or stop goes against."""
    firm: bool = False
    """The call will be sent back every time. Otherwise the same call passes when repeated."""
    ask: bool = False
    """The user wants to be asked first. The call is sent back until they ask for it."""


@attrs.frozen(kw_only=True)
class Model(Value):
    """A model for a subagent, with its reasoning effort where the host wants one."""

    name: str
    effort: str = ""
