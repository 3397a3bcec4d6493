"""The rules that come from files."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from otw.store.queries.live import Reach
from otw.store.rows import GLOBAL
from otw_events.encode import converter
from otw_events.rules import FilesAdopted, FilesRead, RuleState

E = TypeVar("E", FilesAdopted, FilesRead)

_AMONG = "IN (SELECT value FROM json_each(:projects))"
_PLACED = """
SELECT r.habit, r.project, mark, state, own, c.project, body, line, loaded_by, held,
    (SELECT body FROM texts WHERE seq = via_seq AND field = 'via'),
    EXISTS (SELECT 1 FROM corrections WHERE habit = r.habit AND voice = 'user')
FROM file_rules r LEFT JOIN corrections c ON c.id = r.habit
LEFT JOIN texts t ON t.seq = c.seq AND field = 'file'
"""


class Placed(NamedTuple):
    habit: str
    project: str
    mark: str
    state: RuleState
    own: str
    applies_in: str | None
    """`None` once it is forgotten, and so are the fields that follow."""
    file: str | None
    line: int | None
    loaded_by: str | None
    held: bool | None
    via: str | None
    is_said_too: bool
    """The user has said it in their own words."""


def latest(db: sqlite3.Connection, projects: Sequence[str], cls: type[E]) -> E | None:
    found = db.execute(
        f"SELECT data FROM followed WHERE project {_AMONG} AND type = :type ORDER BY seq DESC",
        {"projects": json.dumps(projects), "type": cls.type},
    ).fetchall()
    return converter.structure(json.loads(found[0][0]), cls) if found else None


def placed_in(db: sqlite3.Connection, projects: Sequence[str]) -> list[Placed]:
    found = db.execute(f"{_PLACED} WHERE r.project {_AMONG}", {"projects": json.dumps(projects)})
    return list(map(Placed._make, found))


def placed(db: sqlite3.Connection, habit: str) -> Placed | None:
    found = db.execute(f"{_PLACED} WHERE r.habit = ?", (habit,)).fetchall()
    return Placed._make(found[0]) if found else None


def files_in(db: sqlite3.Connection, projects: Sequence[str]) -> list[str]:
    """Every file that has had a rule there, or has imported one."""
    found = db.execute(
        "SELECT body FROM file_rules r JOIN corrections c ON c.id = r.habit"
        f" JOIN texts t ON t.seq = c.seq AND field = 'file' WHERE r.project {_AMONG}"
        " UNION SELECT body FROM file_rules r"
        f" JOIN texts t ON t.seq = via_seq AND field = 'via' WHERE r.project {_AMONG} ORDER BY 1",
        {"projects": json.dumps(projects)},
    )
    return [file for (file,) in found]


def lapsed(db: sqlite3.Connection, projects: Sequence[str], reach: Reach) -> set[str]:
    """The user's habits that a rule gave way to, and that no longer apply."""
    found = db.execute(
        f"SELECT own FROM file_rules r WHERE r.project {_AMONG} AND own > '' AND NOT EXISTS"
        f" (SELECT 1 FROM habits h WHERE id = own AND project {reach.here} AND {reach.live})",
        reach.parameters | {"projects": json.dumps(projects)},
    )
    return {own for (own,) in found}


def own_habits(db: sqlite3.Connection, reach: Reach, limit: int) -> list[str]:
    """The live habits that stand for no rule of a followed file, most important first."""
    found = db.execute(
        f"SELECT id FROM habits h WHERE project {reach.here} AND {reach.live} AND NOT EXISTS"
        " (SELECT 1 FROM file_rules JOIN corrections c ON c.id = file_rules.habit"
        f" WHERE file_rules.habit = h.id) ORDER BY rank DESC LIMIT {limit}",
        reach.parameters,
    )
    return [habit for (habit,) in found]


def most_broken(
    db: sqlite3.Connection, projects: Sequence[str] | None, since: int
) -> list[tuple[str, int, int]]:
    """Each rule that was broken, with how often the user said it again and a check caught it."""
    return db.execute(
        f"""
        SELECT habit, sum(repeated), sum(NOT repeated) FROM (
            SELECT c.habit, e.project, 1 AS repeated FROM corrections c JOIN events e USING (seq)
            WHERE c.id != c.habit AND source IN ('judge', 'seed') AND said >= :since
            UNION ALL
            SELECT json_extract(data, '$.habit'), project, 0 FROM events
            WHERE type = 'call.sent_back' AND time >= :since AND json_valid(data)
        ) WHERE habit IN (SELECT habit FROM file_rules JOIN corrections c USING (habit))
            AND (:projects = 'null' OR project = '{GLOBAL}' OR project {_AMONG})
        GROUP BY habit ORDER BY count(*) DESC, habit
        """,
        {"projects": json.dumps(projects), "since": since},
    ).fetchall()
