"""What a large import leaves to the worker."""

from typing import ClassVar

import attrs

from otw_events.base import Event


@attrs.frozen(kw_only=True)
class ReadingPutOff(Event):
    """These habits were imported with too many others for the grammar to read them at once."""

    type: ClassVar[str] = "reading.put_off"

    habits: tuple[str, ...]


@attrs.frozen(kw_only=True)
class ReadingMadeUp(Event):
    """The grammar has read those that the event numbered `of` put off."""

    type: ClassVar[str] = "reading.made_up"

    of: int
