"""Checks on what plugins return."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs

T = TypeVar("T")

_SCALARS: dict[object, type | tuple[type, ...]] = {
    str: str,
    bool: int,
    int: int,
    float: (int, float),
}


class WrongType(Exception):
    pass


def one(cls: type[T]) -> Callable[[Any], T]:
    """An instance of `cls` whose plain fields have their declared types, or one of their values."""
    plain = attrs.fields(cls) if attrs.has(cls) else ()
    expected = [(field.name, _SCALARS[field.type]) for field in plain if field.type in _SCALARS]
    fixed = [(field.name, get_args(field.type)) for field in plain if _is_literal(field.type)]

    def check(result: Any) -> T:
        if not isinstance(result, cls):
            raise WrongType(f"{type(result).__name__} is not {cls.__name__}")
        for name, kinds in expected:
            if not isinstance(getattr(result, name), kinds):
                raise WrongType(f"{cls.__name__}.{name} has the wrong type")
        for name, values in fixed:  # Such a field is stored as it is, and can never be erased.
            if getattr(result, name) not in values:
                raise WrongType(f"{cls.__name__}.{name} must be one of {', '.join(values)}")
        return result

    return check


def _is_literal(annotation: object) -> bool:
    return get_origin(annotation) is Literal


def optional(check: Callable[[Any], T]) -> Callable[[Any], T | None]:
    return lambda result: None if result is None else check(result)


def many(cls: type[T], limit: int | None = None) -> Callable[[Any], list[T]]:
    def check(result: Any) -> list[T]:
        if isinstance(result, str | Mapping) or not isinstance(result, Iterable):
            raise WrongType(f"{type(result).__name__} is not a list of {cls.__name__}")
        return list(map(one(cls), islice(result, limit)))

    return check


def by_name(check: Callable[[Any], T]) -> Callable[[Any], dict[str, T]]:
    def check_all(result: Any) -> dict[str, T]:
        if not isinstance(result, Mapping):
            raise WrongType(f"{type(result).__name__} is not a mapping")
        return {one(str)(name): check(item) for name, item in result.items()}

    return check_all
