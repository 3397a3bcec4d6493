"""Whether words say a stored habit again, overturn it or lift it."""

from collections.abc import Sequence

import attrs

from otw_events.values import Habit
from otw_policies.habits import relate as stances


@attrs.frozen
class Relation:
    """The ids of the habits that some words bear on."""

    repeats: str | None = None
    replaces: str | None = None
    lifts: str | None = None


def relate(words: str, habits: Sequence[Habit]) -> Relation:
    """Each answer takes older words out of recall, so a doubtful pair stays two habits."""
    return Relation(*stances.relate(words, habits))
