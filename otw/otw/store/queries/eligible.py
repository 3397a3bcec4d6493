"""The habits that may be recalled."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from otw.store.projections.habits import PINNED_RANK, USABLE
from otw.store.queries.live import Reach
from otw.store.rows import from_ms
from otw_events.values import Habit, Kind, Voice
from otw_policies.recall.wordings import most_typical

PAGE = 100
MAX_WORDINGS = 20

_TEXT = "(SELECT body FROM texts WHERE seq = c.{} AND field = '{}')"
_WORDINGS = f"""
SELECT {_TEXT.format("quote_seq", "quote")}, {_TEXT.format("seq", "request")},
    {_TEXT.format("seq", "about")}, {_TEXT.format("cues_seq", "cues")},
    {_TEXT.format("paths_seq", "paths")}, {_TEXT.format("seq", "file")},
    alone, kind, said, always, pinned, routine, voice, loaded_by, basis, quote_seq != seq
FROM corrections c WHERE habit = ? AND due <= ? AND {USABLE}
ORDER BY alone DESC, said DESC, stamp DESC
"""


class _Wording(NamedTuple):
    quote: str | None
    request: str | None
    about: str | None
    cues: str | None
    paths: str | None
    file: str | None
    alone: int
    kind: Kind
    said: int
    always: int
    pinned: int
    routine: int
    voice: Voice
    loaded_by: str
    basis: str
    reworded: int


def _summed_up(habit: str, wordings: Sequence[_Wording]) -> Habit:
    shown = wordings[0]
    cues = (cue for each in wordings[:MAX_WORDINGS] if each.cues for cue in json.loads(each.cues))
    placed = max(wordings, key=lambda each: (bool(each.paths), each.said))
    # Once the user has had to say it too, the file was not enough.
    loaders = set.intersection(*(set(each.loaded_by.split()) for each in wordings))
    return Habit(
        id=habit,
        quote=shown.quote or "",
        time=from_ms(max(each.said for each in wordings)),
        request=shown.request or "",
        about=shown.about or ("" if shown.alone or shown.routine else shown.request or ""),
        cues=tuple(dict.fromkeys(cues)),
        kind=shown.kind,
        count=len(wordings),
        always=any(each.always for each in wordings),
        pinned=any(each.pinned for each in wordings),
        routine=all(each.routine for each in wordings),
        paths=tuple(json.loads(placed.paths or "[]")),
        voice=shown.voice,
        file=shown.file or "",
        loaded_by=tuple(sorted(loaders)),
        also=_second_wording(wordings),
    )


def _second_wording(wordings: Sequence[_Wording]) -> str:
    """One passing remark seldom shows the wish, and two do. The user's own wording needs none."""
    shown, *others = wordings
    if any(each.reworded for each in wordings) or not any(
        each.routine or each.basis in ("again", "evidence") for each in wordings
    ):
        return ""
    quotes = [each.quote or "" for each in sorted(others, key=lambda each: each.said)]
    return most_typical(quotes[:MAX_WORDINGS], besides=shown.quote or "")


class Eligible(Mapping[str, Habit]):
    """A lazy view of the live habits in reach. It iterates in the brief's order of priority."""

    def __init__(self, db: sqlite3.Connection, reach: Reach) -> None:
        self._db = db
        self.reach = reach
        self._known: dict[object, bool] = {}
        self._read: dict[str, Habit] = {}

    def __contains__(self, habit: object) -> bool:
        if habit not in self._known:
            reach = self.reach
            query = (
                f"SELECT 1 FROM habits h WHERE id = :id AND project {reach.here} AND {reach.live}"
            )
            found = self._db.execute(query, reach.parameters | {"id": str(habit)})
            self._known[habit] = bool(found.fetchall())
        return self._known[habit]

    def __getitem__(self, habit: str) -> Habit:
        if habit not in self:
            raise KeyError(habit)
        if habit not in self._read:
            rows = self._db.execute(_WORDINGS, (habit, self.reach.now))
            self._read[habit] = _summed_up(habit, list(map(_Wording._make, rows)))
        return self._read[habit]

    def __iter__(self) -> Iterator[str]:
        # A union of ordered index scans merges lazily, where `IN` would sort the whole project.
        reach = self.reach
        scan = "SELECT rank, id FROM habits h WHERE project = {} AND (rank, id) < (:rank, :id) AND "
        union = " UNION ALL ".join(scan.format(name) + reach.live for name in reach.names)
        query = f"{union} ORDER BY rank DESC, id DESC LIMIT {PAGE}"
        rank, habit = 2**62, ""
        while True:
            page = self._db.execute(
                query, reach.parameters | {"rank": rank, "id": habit}
            ).fetchall()
            for rank, habit in page:  # noqa: B007
                self._known[habit] = True
                yield habit
            if len(page) < PAGE:
                return

    def foremost(self, limit: int) -> list[str]:
        """The first few of those that are `always` or pinned."""
        reach = self.reach
        found = self._db.execute(
            f"SELECT id FROM habits h WHERE project {reach.here} AND rank >= {PINNED_RANK}"
            f" AND {reach.live} LIMIT {limit}",
            reach.parameters,
        )
        return [habit for (habit,) in found]

    def __len__(self) -> int:
        query = (
            f"SELECT count(*) FROM habits h WHERE project {self.reach.here} AND {self.reach.live}"
        )
        return int(self._db.execute(query, self.reach.parameters).fetchone()[0])

    def __bool__(self) -> bool:
        query = (
            f"SELECT 1 FROM habits h WHERE project {self.reach.here} AND {self.reach.live} LIMIT 1"
        )
        return bool(self._db.execute(query, self.reach.parameters).fetchall())
