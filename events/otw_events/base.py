"""The base classes of every value and event."""

from typing import Any, ClassVar, Final, Self

import attrs

TEXT: Final = {"text": True}
"""Marks an event's field as erasable. It is stored apart, and reads as its default once erased."""

FLAGGED_TEXT: Final = TEXT | {"flagged": True}
"""The same, but the event's data names it under `has`, for projections, which read no text."""


@attrs.frozen(kw_only=True)
class Value:
    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return attrs.evolve(self, **changes)


@attrs.frozen(kw_only=True)
class Event(Value):
    """Something that happened. Fields not marked `TEXT` hold only ids, numbers and fixed words.

    A field's default is not stored, so it can never change. A new field needs a default and no
    new `version`; any other change raises `version` and adds an upcaster to `decode`.
    """

    type: ClassVar[str]
    version: ClassVar[int] = 1
    lasting_text: ClassVar[bool] = False
    """Its text does not expire while the record that is its `id`, or else its `habit`, stands."""
