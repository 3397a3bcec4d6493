"""What hosts report, in one vocabulary, and what otw answers."""

from datetime import datetime
from typing import ClassVar, Literal

import attrs

from otw_events.base import TEXT, Event, Value

Via = Literal["typed", "queued", "interrupt", "command", "feedback", "approval", "answer"]
Channel = Literal["context", "send_back", "answer", "notice", "ask"]


@attrs.frozen(kw_only=True)
class WindowOpened(Event):
    """A model context began. After `resume` and `fork` it still holds what it held before."""

    type: ClassVar[str] = "window.opened"

    source: Literal["startup", "resume", "fork", "clear", "compact", "subagent"]


@attrs.frozen(kw_only=True)
class PromptSubmitted(Event):
    """Text reached the agent in the user's role. The origin stage decides who wrote it."""

    type: ClassVar[str] = "prompt.submitted"

    text: str = attrs.field(default="", metadata=TEXT)
    via: Via = "typed"
    """How it arrived: `queued` while the agent worked, after an `interrupt`, as a slash `command`'s
    arguments, as `feedback` on a rejected call, with an `approval`, or as the `answer` to a
    question. otw itself turns `typed` into `queued` or `interrupt` where the session shows it."""
    call: str = ""
    """The tool call that feedback, an approval or an answer belongs to."""
    automated: bool = False
    """The host shows that no person typed it, as for a subagent's task."""
    headless: bool = False
    """The session has no terminal, so a script may have written its first prompt."""
    first: bool = False
    """It opens its session. otw sets this."""


@attrs.frozen(kw_only=True)
class FileChange(Value):
    """One file that a call writes or deletes. `path` is absolute where the host allows."""

    path: str
    added: str = ""
    removed: str = ""


@attrs.frozen(kw_only=True)
class ToolRequested(Event):
    """The agent is about to call a tool."""

    type: ClassVar[str] = "tool.requested"

    action: Literal["command", "write", "mcp", "subagent", "other"]
    call: str = ""
    """The host's id for this call."""
    tool: str = attrs.field(default="", metadata=TEXT)
    """The tool's name. An MCP tool's is spelled `mcp__SERVER__TOOL`."""
    command: str = attrs.field(default="", metadata=TEXT)
    """The command line. For actions with none, a few words on what the call is about."""
    directory: str = attrs.field(default="", metadata=TEXT)
    """Where the command starts, if that may differ from `Observed.cwd`. It is not kept."""
    changes: tuple[FileChange, ...] = attrs.field(default=(), metadata=TEXT)
    model: str = attrs.field(default="", metadata=TEXT)
    effort: str = attrs.field(default="", metadata=TEXT)
    agent_type: str = attrs.field(default="", metadata=TEXT)
    """A subagent's named type. Empty for a general-purpose one."""
    fork: bool = False
    """The call explicitly asks for a subagent that inherits the conversation."""
    reads: tuple[str, ...] = attrs.field(default=(), metadata=TEXT)
    """The files that a reading tool opens, absolute where the host allows. They are not kept."""


@attrs.frozen(kw_only=True)
class ToolFinished(Event):
    """A call ran. Whatever it printed is therefore not the user's feedback."""

    type: ClassVar[str] = "tool.finished"

    call: str = ""
    failed: bool = False


@attrs.frozen(kw_only=True)
class TurnEnded(Event):
    """The agent stopped."""

    type: ClassVar[str] = "turn.ended"

    answer: str = attrs.field(default="", metadata=TEXT)
    outcome: Literal["done", "interrupted", "failed"] = "done"
    continued: bool = False
    """A hook has sent this turn's stop back before."""
    scheduled: tuple[str, ...] = attrs.field(default=(), metadata=TEXT)
    """Prompts that the host will submit by itself."""


@attrs.frozen(kw_only=True)
class HostOther(Event):
    """A host event that means nothing more to otw than that it happened."""

    type: ClassVar[str] = "host.other"

    name: str = attrs.field(default="", metadata=TEXT)


@attrs.frozen(kw_only=True)
class Observed(Value):
    """A host event, where it happened, and what the host will take in reply."""

    event: Event
    session: str
    cwd: str = ""
    """The absolute directory that decides the project. With none, nothing is recalled."""
    remote: str = ""
    """In history, the URL of the git remote that `cwd` had, which outlasts a deleted worktree."""
    agent: str = ""
    """The id of the subagent that it happened in."""
    turn: str = ""
    """The host's id for the turn, if it has one."""
    key: str = ""
    """Tells the event from others of its type in the session, so that a copy counts once. With no
    key, a copy is an equal event that follows within moments."""
    time: datetime | None = None
    """When it happened, if not now."""
    transcript: str = ""
    """A file that may by now hold words that no hook carries. The worker will read it."""
    accepts: tuple[Channel, ...] = ()
    """The fields of `Reply` that the host acts on for this event."""
    limit: int = 10_000
    """The longest context that the host passes on whole, in code units of `encoding`."""
    encoding: Literal["utf-8", "utf-16"] = "utf-8"
    provider: str = ""
    """Stands for the model provider that the session talks to, where the host shows it. It is
    stored for good, so it is a fixed word or a hash, and never an address or a key."""
    request: ToolRequested | None = None
    """With a `ToolFinished`, the call itself. A host gives it if it has no ids for calls, or takes
    `context` only once a call has run. It is not kept."""


@attrs.frozen(kw_only=True)
class Reply(Value):
    """What otw answers. Only the fields that the event `accepts` are ever set."""

    context: str = ""
    """Text to add for the model."""
    send_back: str = ""
    """Refuse the call or the stop, and give the model this reason."""
    answer: str = ""
    """Show this to the user, and keep the prompt from the model."""
    notice: str = ""
    """One line for the user alone."""
    ask: str = ""
    """Have the host put the call to the user, with this reason."""
