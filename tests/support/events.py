"""Strategies for every event type, read from the classes, so that a new type is covered at once."""

import types
import typing
from datetime import UTC, datetime

import attrs
from hypothesis import strategies as st

from otw.store.rows import GLOBAL, Where
from otw_events.decode import EVENT_TYPES

# So few names that events often refer to one another.
NAMES = st.sampled_from(["a", "b", "c", ""])
WORDS = st.sampled_from(["use quokkapm", "no emoji", '한글 "\\n\0'])
PLACES = st.builds(
    Where,
    st.sampled_from(["claude", "codex"]),
    st.sampled_from(["s", "t"]),
    st.sampled_from(["", "", "agent"]),
    st.sampled_from(["a", "b", GLOBAL, ""]),
)
_SIMPLE = {
    bool: st.booleans(),
    int: st.integers(0, 20),
    float: st.floats(0, 1),
    type(None): st.none(),
    datetime: st.integers(0, 3).map(lambda day: datetime(2026, 1, 1 + day, tzinfo=UTC)),
}


def events(words=WORDS):
    """`words` fill the erasable fields."""
    return st.one_of([of_type(EVENT_TYPES[name], words) for name in sorted(EVENT_TYPES)])


def of_type(hint, words=WORDS, strings=NAMES):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return st.sampled_from(arguments)
    if origin in (typing.Union, types.UnionType):
        return st.one_of([of_type(each, words, strings) for each in arguments])
    if origin is tuple and Ellipsis not in arguments:
        return st.tuples(*(of_type(each, words, strings) for each in arguments))
    if origin is tuple:
        return st.lists(of_type(arguments[0], words, strings), max_size=2).map(tuple)
    if attrs.has(hint):
        fields = {
            field.name: of_type(field.type, words, words if field.metadata.get("text") else strings)
            for field in attrs.fields(attrs.resolve_types(hint))
        }
        return st.builds(hint, **fields)
    return strings if hint is str else _SIMPLE[hint]
