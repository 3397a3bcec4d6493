"""Projects, and which one a session works in."""

from typing import ClassVar

import attrs

from otw_events.base import TEXT, Event, Value


@attrs.frozen(kw_only=True)
class Project(Value):
    """A project as a scope plugin sees it."""

    root: str
    """The directory from which checks match paths."""
    keys: tuple[str, ...]
    """Its identities. Projects that share a key are one. otw stores and exports only their hashes,
    so a key that is the same on another machine lets an export be recalled there."""
    marks: tuple[str, ...] = ()
    """What tells this checkout from the project's others, and outlasts a change of its keys. When
    a mark turns up in another project, the habits learned in the checkout are copied there."""
    former: tuple[str, ...] = ()
    """Keys or marks that the checkout may have had before, and whose habits it may take along."""
    portable: bool = True
    """One of its keys is the same on another machine."""


@attrs.frozen(kw_only=True)
class PlaceResolved(Event):
    """These hashed keys name one project. `place` is a hash of the directory that has them."""

    type: ClassVar[str] = "place.resolved"

    keys: tuple[str, ...]
    place: str = ""
    root: str = attrs.field(default="", metadata=TEXT)
    cwd: str = attrs.field(default="", metadata=TEXT)
    """A session's directory, where it is not `root`, for `otw compare` to ask another scope."""
    folder: str = ""
    marks: tuple[str, ...] = ()
    """Keyed hashes of `root`, and of the marks of the checkout that stood there."""
