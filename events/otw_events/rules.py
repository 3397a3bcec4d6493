"""Rules that stand in files, and what otw has made of them.

These events are about one machine's files and one user's trust, so they never leave the machine.
"""

from typing import ClassVar, Literal

import attrs

from otw_events.base import FLAGGED_TEXT, Event, Value
from otw_events.checks import Check

RuleState = Literal["live", "gone", "muted", "same", "overruled"]
"""`gone` from its file. `same` and `overruled` give way to a habit of the user's own."""


@attrs.frozen(kw_only=True)
class RuleFile(Value):
    """A file that holds rules for a host. It need not exist."""

    path: str
    loaded: bool = True
    """The host puts all of it in front of the model by itself."""
    imports: int = 0
    """How deep the host follows `@path`."""
    folder: str = ""
    """The subfolder of the project that it holds for, if not all of it."""
    by_agent: bool = False
    """An agent wrote it, as notes to itself."""
    format: str = "markdown"
    """The format plugin that reads it."""


@attrs.frozen(kw_only=True)
class WrittenRule(Value):
    quote: str
    line: int
    paths: tuple[str, ...] = ()
    check: Check | None = None
    firm: bool = False
    exact: bool = False
    """The file says what it stops, if anything, so no check is read from its words."""


@attrs.frozen(kw_only=True)
class Remark(Value):
    """What could not be read, or cannot be expressed."""

    line: int
    text: str


@attrs.frozen(kw_only=True)
class RulesRead(Value):
    rules: tuple[WrittenRule, ...] = ()
    imports: tuple[str, ...] = ()
    """As they are written, without the `@`."""
    remarks: tuple[Remark, ...] = ()


@attrs.frozen(kw_only=True)
class FilesAdopted(Event):
    """From now on these files are followed, for the record's project or, if `global`, for all."""

    type: ClassVar[str] = "files.adopted"

    files: tuple[str, ...] = ()
    """Keyed hashes of their names."""
    all_found: bool = False
    """So is any other that a host loads."""


@attrs.frozen(kw_only=True)
class FilesRead(Event):
    """The store was brought into line with one checkout's files. All hashes are keyed."""

    type: ClassVar[str] = "files.read"

    contents: str
    folder: str = ""
    news: str = ""
    """Stands for what waits for the user, so that they are told of it once."""
    team: int = 0
    adopted: int = 0
    """How many rules of each kind wait to be trusted."""
    held: int = 0
    bad: int = 0
    """How many files could not be read."""


@attrs.frozen(kw_only=True)
class RulePlaced(Event):
    """A habit stands for a rule in a file, which the user has accepted."""

    type: ClassVar[str] = "rule.placed"
    lasting_text: ClassVar[bool] = True

    habit: str
    mark: str
    """A keyed hash of all that the file says of the rule, apart from where it stands."""
    state: RuleState = "live"
    own: str = ""
    """The user's habit that it gives way to."""
    via: str = attrs.field(default="", metadata=FLAGGED_TEXT)
    """The adopted file whose imports lead to the rule's own."""
