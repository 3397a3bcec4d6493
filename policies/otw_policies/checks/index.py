"""Finds, among thousands of checks, the few that a call may concern."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, Literal, TypeVar

from otw_policies.checks.calls import Call

T = TypeVar("T")
Key = tuple[Literal["command", "write", "touch", "tool"], str]
"""An empty word stands for any."""


class Index(Generic[T]):
    def __init__(self) -> None:
        self._items: list[T] = []
        self._filed: defaultdict[Key, list[int]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._items)

    def add(self, item: T, keys: Iterable[Key]) -> None:
        for key in set(keys):
            self._filed[key].append(len(self._items))
        self._items.append(item)

    def find(self, keys: Iterable[Key]) -> list[T]:
        """In the order that they were added."""
        numbers = {number for key in set(keys) for number in self._filed.get(key, ())}
        return [self._items[number] for number in sorted(numbers)]


def keys_of(call: Call, *, touching: bool = False) -> Iterator[Key]:
    """With `touching`, also for what it only reads or names."""
    for step in call.steps:
        if step.command:
            yield from (("command", key) for key in ("", *step.keys))
        if step.tool:
            yield "tool", step.tool.rpartition("__")[2]
        for spot in (*(write.spot for write in step.writes), *step.deletes):
            yield from (("write", key) for key in spot.index_keys())
        for spot in step.touched if touching else ():
            yield from (("touch", key) for key in spot.index_keys())
