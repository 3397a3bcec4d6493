"""Short ids are unique in one store only, so changes that travel call records by longer names.

A name is the short id and the time that the words were said, so a record that two machines
imported from one file is one record. A record that is imported again after it was forgotten gets a
new name, which the old erasure does not cover.
"""

from collections.abc import Callable, Iterable
from typing import Any

from otw.store.hashing import digest

_SINGLE = ("id", "habit", "replaces", "into")
_SEVERAL = ("ids", "corrections", "habits")


def renamed(data: dict[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """An event's data, with each record and habit that it mentions called otherwise."""
    one = {field: rename(data[field]) for field in _SINGLE if data.get(field)}
    many = {field: [rename(each) for each in data[field]] for field in _SEVERAL if field in data}
    return data | one | many


class Names:
    def __init__(self, saved: Iterable[tuple[str, int, str]]) -> None:
        self._by_id: dict[str, list[tuple[int, str]]] = {}
        """Each name that an id has had, with the `seq` from which it held."""
        self._ids: dict[str, str] = {}
        self.unsaved: list[tuple[str, int, str]] = []
        for row in saved:
            self._bind(*row)
        self.unsaved.clear()

    def find(self, id_: str, seq: int) -> str | None:
        """The name that an id had at an event."""
        names = self._by_id.get(id_, ())
        return next((name for since, name in reversed(names) if since <= seq), None)

    def coin(self, id_: str, seq: int, said: int | None) -> str:
        """Give an id a name that nothing has had, from an event on."""
        name = f"{id_}.{said or ''}"
        while name in self._ids:
            name += "+"
        self._bind(id_, seq, name)
        return name

    def id_of(self, name: str, seq: int) -> str:
        """The id for a name that arrives: the same as elsewhere, or longer if that is taken."""
        id_ = self._ids.get(name)
        if id_ is None or self._by_id[id_][-1][1] != name:
            id_ = name.rpartition(".")[0]
            while id_ in self._by_id:
                id_ += digest(name, id_)[:2]
            self._bind(id_, seq, name)
        return id_

    def _bind(self, id_: str, seq: int, name: str) -> None:
        self._by_id.setdefault(id_, []).append((seq, name))
        self._ids[name] = id_
        self.unsaved.append((id_, seq, name))
