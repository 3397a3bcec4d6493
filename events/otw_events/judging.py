"""Turns, verdicts, and the corrections that they become."""

from datetime import datetime
from typing import ClassVar, Literal

import attrs

from otw_events.base import TEXT, Event, Value
from otw_events.checks import Check, Near
from otw_events.host import ToolRequested, Via
from otw_events.values import Habit, Kind


@attrs.frozen(kw_only=True)
class Candidate(Value):
    """An earlier objection or request for a step, which becomes a habit if it is made again."""

    id: str
    """Its turn's."""
    quote: str
    time: datetime
    session: str = ""
    host: str = ""
    provider: str = ""
    routine: bool = False
    """It asks for a step, and objects to nothing."""
    request: str = ""
    before: tuple[ToolRequested, ...] = ()
    """What the agent had just done, in brief."""
    after: tuple[ToolRequested, ...] = ()
    dropped: bool = False
    """It was suggested as a habit, and the user said no."""


@attrs.frozen(kw_only=True)
class Turn(Value):
    """A request, what the agent did and said, and the user's reply, with secrets replaced."""

    id: str
    reply: str
    """The person's own words, without envelopes or pasted material."""
    request: str = ""
    answer: str = ""
    """The end of what the agent said."""
    calls: tuple[ToolRequested, ...] = ()
    """The turn's last few tool calls, oldest first, with long texts cut."""
    via: Via = "typed"
    first: bool = False
    """The reply opens its session, so it can state a rule but has nothing to object to."""
    habits: tuple[Habit, ...] = ()
    """The project's habits, or the nearest, which a verdict may repeat, replace or lift."""
    time: datetime | None = None
    """When the reply was said, for words such as "until Friday"."""
    given: bool = False
    """The reply is a habit because the user says so, as in `otw add`. It needs only a reading."""
    session: str = ""
    root: str = ""
    """The project's folder. The turns of one call share a project, and the four fields below."""
    earlier: tuple[Candidate, ...] = ()
    """The related messages of earlier turns, oldest first."""
    checks: tuple[tuple[str, Check], ...] = ()
    """The checks of `habits`, each with its habit's id."""
    kept: tuple[str, ...] = ()
    """The quotes of suggestions that the user accepted."""
    dropped: tuple[str, ...] = ()
    """And of those that they turned down."""
    after: tuple[ToolRequested, ...] = ()
    """The agent's first calls after the reply, in brief. Empty if it has made none yet."""


@attrs.frozen(kw_only=True)
class Verdict(Value):
    """One correction or rule that a judge found in a reply."""

    quote: str
    """A verbatim span of the reply. Anything else is repaired or dropped."""
    kind: Kind = "other"
    lasting: bool = True
    """It should hold for later tasks. One-offs count in reports, and are never recalled."""
    stated: bool = False
    """A rule given in advance, with nothing objected to."""
    always: bool = False
    """It bears on nearly every answer, as tone, language and length do."""
    cues: tuple[str, ...] = ()
    """Short phrases for future requests and actions where it applies. Searched, never shown."""
    repeats: str | None = None
    replaces: str | None = None
    """A habit, or an earlier turn of this call."""
    check: Check | None = None
    held: bool = False
    """It would switch off a safeguard, or may not be theirs. The user must accept it first."""
    routine: bool = False
    """A step that the user had to ask for. It is a candidate until they ask in a second session."""
    candidate: bool = False
    """An objection that may or may not last. It too needs a second session."""
    again: tuple[str, ...] = ()
    """The ids of the `earlier` messages, or of this call's earlier turns, that want the same."""
    doubtful: bool = False
    """The judge is unsure, so it is only suggested, until it is accepted or said once more."""
    about: str = ""
    """The user's earlier words that name the subject, where the quote does not."""
    paths: tuple[str, ...] = ()
    near: Near | None = None
    ask: bool = False
    until: datetime | None = None
    everywhere: bool = False
    """It says that it holds in every project."""
    lifts: str | None = None
    """The habit that the reply ends, with nothing in its place."""
    compared: bool = attrs.field(default=False, eq=False)
    """The judge has weighed it against the habits and earlier turns, so otw guesses less."""
    clearer: bool | None = None
    """It says the wish better than the words that it repeats. `None` leaves that to otw."""


@attrs.frozen(kw_only=True)
class TurnTriaged(Event):
    """Local triage said how soon a turn is worth a judge's call."""

    type: ClassVar[str] = "turn.triaged"

    turn: str
    urgent: bool = False
    soon: bool = False
    """It is worth a call of its own once the agent has answered it."""


@attrs.frozen(kw_only=True)
class CandidateKept(Event):
    """A reply is evidence for a later repeat. Its words expire as all conversation does."""

    type: ClassVar[str] = "candidate.kept"

    turn: str
    said: datetime
    provider: str = ""
    routine: bool = False
    quote: str = attrs.field(default="", metadata=TEXT)
    request: str = attrs.field(default="", metadata=TEXT)
    before: tuple[ToolRequested, ...] = attrs.field(default=(), metadata=TEXT)
    after: tuple[ToolRequested, ...] = attrs.field(default=(), metadata=TEXT)


@attrs.frozen(kw_only=True)
class CandidatesDropped(Event):
    """The user turned down the suggestion that these turns made."""

    type: ClassVar[str] = "candidates.dropped"

    turns: tuple[str, ...]


@attrs.frozen(kw_only=True)
class ReadingQueued(Event):
    """A habit's words were given by the user, and so far only the grammar has read them."""

    type: ClassVar[str] = "reading.queued"

    habit: str
    bulk: bool = False
    """They came from a file, perhaps with thousands of others."""


@attrs.frozen(kw_only=True)
class ReadingDone(Event):
    """A judge was shown a habit's words. What it changed is a `HabitEdited`."""

    type: ClassVar[str] = "reading.done"

    habit: str
    judge: str


@attrs.frozen(kw_only=True)
class JudgeCalled(Event):
    """A call is about to be made. It counts towards the daily cap whatever comes of it."""

    type: ClassVar[str] = "judge.called"

    judge: str
    turns: int = 1
    bulk: bool = False
    """It is for words from files, which have a small share of the cap."""


@attrs.frozen(kw_only=True)
class JudgeAnswered(Event):
    """A call succeeded, which ends the judge's back-off."""

    type: ClassVar[str] = "judge.answered"

    judge: str
    tokens: int = 0
    turns: tuple[str, ...] = ()
    """Those that it left out, which stay queued."""


@attrs.frozen(kw_only=True)
class JudgeFailed(Event):
    """A call failed. Its turns stay queued, and the judge rests until `retry_at`."""

    type: ClassVar[str] = "judge.failed"

    judge: str
    reason: str
    retry_at: datetime
    turns: tuple[str, ...] = ()
    """Set when the turns themselves may be to blame."""
    tokens: int = 0


@attrs.frozen(kw_only=True)
class TurnJudged(Event):
    """A turn left the queue. With no `judge`, it was dropped unjudged, for the reason given."""

    type: ClassVar[str] = "turn.judged"

    turn: str
    judge: str = ""
    dropped: Literal["", "triage", "unconfirmed", "resent", "erased", "undone", "revoked"] = ""
    provisional: bool = False
    """The local judge stood in for one that is missing or failed, and will be asked again."""
