"""Find secrets by two things together: what stands around a value, and how the value looks.

`looks` grades a value. Each finder knows one kind of place, and the lowest grade that is a secret
there. All take linear time: a repeat is bounded, or is part of a match that is not scanned again.
"""

from collections.abc import Iterator

from otw_policies.privacy.secrets import commands, formats, keys, prose, settings
from otw_policies.privacy.secrets.looks import Look, Span, look_of

_BY_PLACE = (formats.find, settings.find, commands.find, prose.find_stated)
_BY_LOOK = (prose.find_nearby, keys.find_unlabelled)


def find_secrets(text: str) -> Iterator[Span]:
    """Yield the start and end of each secret. They come in no order, and may overlap."""
    lower = _lower(text)
    yield from keys.find_known(text)
    for find in (*_BY_PLACE, *_BY_LOOK):
        yield from find(text, lower)


def find_unmistakable(text: str) -> Iterator[Span]:
    """Only providers' keys, and values that are no words in places that are made for secrets."""
    lower = _lower(text)
    yield from keys.find_known(text)
    for find in _BY_PLACE:
        yield from (at for at in find(text, lower) if look_of(text[slice(*at)]) >= Look.MIXED)


def _lower(text: str) -> str:
    """With every position kept: only this one letter grows in lower case."""
    return text.replace("İ", "I").lower()
