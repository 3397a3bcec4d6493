"""The base classes of every value and event."""

from __future__ import annotations

from threading import RLock
from typing import Any, ClassVar, Final, Self, dataclass_transform

import attrs

TEXT: Final = {"text": True}
"""Marks an event's field as erasable. It is stored apart, and reads as its default once erased."""


_GENERATED = ("__init__", "__attrs_attrs__")
_GENERATING = RLock()


class _OnFirstUse:
    """Stands in for something that attrs generates, until it is looked up."""

    def __init__(self, cls: type, name: str) -> None:
        self._cls = cls
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        cls = self._cls
        with _GENERATING:
            if vars(cls)[self._name] is self:  # Unless another thread was first.
                attrs.frozen(
                    cls,
                    init=True,
                    kw_only=True,
                    slots=False,
                    eq=False,
                    repr=False,
                    match_args=False,
                )
        return getattr(cls if instance is None else instance, self._name)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(attrs.field,))
class Value:
    """Makes each subclass a frozen, keyword-only attrs class.

    A hook process imports a few dozen of them and uses about half, and each costs attrs most of a
    millisecond. So a class is handed to attrs when it is first needed, and equality and repr are
    shared, not generated.
    """

    def __init_subclass__(cls) -> None:
        for name in _GENERATED:
            setattr(cls, name, _OnFirstUse(cls, name))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return type(self)(**vars(self) | changes)


class Event(Value):
    """Something that happened. Fields not marked `TEXT` hold only ids, numbers and fixed words.

    A field's default is not stored, so it can never change. A new field needs a default and no
    new `version`; any other change raises `version` and adds an upcaster to `decode`.
    """

    type: ClassVar[str]
    version: ClassVar[int] = 1
