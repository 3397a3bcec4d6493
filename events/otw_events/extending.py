"""What plugins exchange with the worker and the CLI."""

from datetime import datetime
from typing import Literal

import attrs

from otw_events.base import Event, Value


@attrs.frozen(kw_only=True)
class Record(Value):
    """An event as it stands in the log. Erased text reads as its field's default."""

    seq: int
    time: datetime
    event: Event
    host: str = ""
    session: str = ""
    agent: str = ""
    project: str = ""
    key: str = ""


@attrs.frozen(kw_only=True)
class Projection(Value):
    """A plugin's own SQLite file, filled from the log."""

    version: int
    """Raise it to have the file deleted and filled again. Projections never migrate."""
    schema: str
    follows: tuple[type[Event], ...]


@attrs.frozen(kw_only=True)
class Finding(Value):
    """One link that was tried, or one thing that was done, for the user to read."""

    status: Literal["ok", "warn", "fail"]
    subject: str
    """A word or two, such as `wired` or `trusted`."""
    message: str
    fix: str = ""
    """The one thing to do about it."""


@attrs.frozen(kw_only=True)
class Trial(Value):
    """One prompt of `otw bench`, for a new headless session."""

    prompt: str
    command: tuple[str, ...]
    """The hook, to be wired for this session alone. It knows its own store."""
    model: str | None = None
    """`None` is the model that the host would use anyway."""
    rules: str = ""
    """If not empty, the text of the project's rules file, such as AGENTS.md."""


@attrs.frozen(kw_only=True)
class TrialResult(Value):
    """The model's last message in a trial, and what the trial cost."""

    answer: str
    model: str = ""
    input_tokens: int = 0
    """Cached ones included."""
    output_tokens: int = 0
    dollars: float | None = None
    """Only if the host reports a price."""
