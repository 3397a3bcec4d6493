"""What the user, and the passing of time, do to the store."""

from typing import ClassVar

import attrs

from otw_events.base import Event


@attrs.frozen(kw_only=True)
class TextErased(Event):
    """The user had text deleted. The keyed `digests` stop it from being seeded again."""

    type: ClassVar[str] = "text.erased"

    corrections: tuple[str, ...] = ()
    turns: tuple[str, ...] = ()
    digests: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    """All earlier text of these projects goes too."""
    everything: bool = False
    habits: tuple[str, ...] = ()
    """Those that have no record left."""
    openings: tuple[str, ...] = ()
    """Keyed hashes of how the quotes begin, by which they are known inside a longer text."""
    lengths: tuple[int, ...] = ()
    """How many words those openings have."""
    spared: tuple[str, ...] = ()
    """Queued turns that share a word. They go too, once they are judged to be no correction."""
    echoes: bool = False
    """The turns only echo an earlier erasure, so their other words are not searched for."""
    secrets: bool = False
    """What goes is every secret that an earlier release stored."""


@attrs.frozen(kw_only=True)
class SecretsReplaced(Event):
    """These habits had an unmistakable secret in their words."""

    type: ClassVar[str] = "secrets.replaced"

    habits: tuple[str, ...]


@attrs.frozen(kw_only=True)
class TextScrubbed(Event):
    """No file holds what the erasures up to the event numbered `through` were to remove."""

    type: ClassVar[str] = "text.scrubbed"

    through: int


@attrs.frozen(kw_only=True)
class TextExpired(Event):
    """Text that belongs to no correction was deleted, up to the event numbered `through`."""

    type: ClassVar[str] = "text.expired"

    through: int


@attrs.frozen(kw_only=True)
class TranscriptRead(Event):
    """The worker read a transcript up to `offset`, in answer to the event numbered `noted`."""

    type: ClassVar[str] = "transcript.read"

    noted: int
    offset: int = 0


@attrs.frozen(kw_only=True)
class PauseChanged(Event):
    """otw was paused or resumed, in the record's project or, with none, everywhere."""

    type: ClassVar[str] = "pause.changed"

    paused: bool


@attrs.frozen(kw_only=True)
class SuggestionDeclined(Event):
    """The user does not want this retyped instruction as a habit. `digest` is its keyed hash."""

    type: ClassVar[str] = "suggestion.declined"

    digest: str
