"""The habits that may be recalled."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from otw.store.projections.habits import PINNED_RANK, USABLE
from otw.store.rows import from_ms
from otw_events.values import Habit

if TYPE_CHECKING:
    import sqlite3

    from otw.store.queries.live import Reach

PAGE = 100
MAX_WORDINGS = 20

_TEXT = "(SELECT body FROM texts WHERE seq = c.{} AND field = '{}')"
_WORDINGS = f"""
SELECT {_TEXT.format("quote_seq", "quote")}, {_TEXT.format("seq", "request")},
    {_TEXT.format("seq", "about")}, {_TEXT.format("cues_seq", "cues")}, alone, kind, said, always,
    pinned, routine, {_TEXT.format("paths_seq", "paths")}, voice, {_TEXT.format("seq", "file")}
FROM corrections c WHERE habit = ? AND said <= ? AND {USABLE}
ORDER BY alone DESC, said DESC, seq DESC
"""


class Eligible(Mapping[str, Habit]):
    """A lazy view of the live habits in reach. It iterates in the brief's order of priority."""

    def __init__(self, db: sqlite3.Connection, reach: Reach) -> None:
        self._db = db
        self.reach = reach
        self._known: dict[object, bool] = {}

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
        wordings = self._db.execute(_WORDINGS, (habit, self.reach.now)).fetchall()
        quote, request, about, _, alone, kind, *_ = wordings[0]
        cues = (cue for row in wordings[:MAX_WORDINGS] if row[3] for cue in json.loads(row[3]))
        return Habit(
            id=habit,
            quote=quote or "",
            time=from_ms(max(row[6] for row in wordings)),
            request=request or "",
            about="" if alone else about or request or "",
            cues=tuple(dict.fromkeys(cues)),
            kind=kind,
            count=len(wordings),
            always=any(row[7] for row in wordings),
            pinned=any(row[8] for row in wordings),
            routine=all(row[9] for row in wordings),
            paths=tuple(json.loads(max(wordings, key=lambda r: (bool(r[10]), r[6]))[10] or "[]")),
            voice=wordings[0][11],
            file=wordings[0][12] or "",
        )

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
