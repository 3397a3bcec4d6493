"""What plugins exchange with the worker and the CLI."""

from datetime import datetime
from typing import Literal

from otw_events.base import Event, Value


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


class Projection(Value):
    """A plugin's own SQLite file, filled from the log."""

    version: int
    """Raise it to have the file deleted and filled again. Projections never migrate."""
    schema: str
    follows: tuple[type[Event], ...]


class Finding(Value):
    """One link that was tried, or one thing that was done, for the user to read."""

    status: Literal["ok", "warn", "fail"]
    subject: str
    """A word or two, such as `wired` or `trusted`."""
    message: str
    fix: str = ""
    """The one thing to do about it."""
