"""How habits have fared: when they were shown, what they stopped, and what was said again."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otw.store.rows import DAY_MS

_HERE = "(:projects IS NULL OR {} IN (SELECT value FROM json_each(:projects)))"
_PRESENT = "coalesce((SELECT habit FROM joined_habits WHERE former = {0}), {0})"
"""A habit's id, now that it may have been joined to another."""


class Mention(NamedTuple):
    seq: int
    what: str
    time: int


class Saying(NamedTuple):
    habit: str
    said: int
    after: bool
    """The agent had been given the habit by then."""
    project: str


def tallies(
    db: sqlite3.Connection, since: int, projects: Sequence[str] | None
) -> Iterator[tuple[int, str, int]]:
    """Each day's start, a name and its total. The judge's count in every project."""
    yield from db.execute(
        f"SELECT day * {DAY_MS}, name, sum(total) FROM tallies WHERE day >= :since / {DAY_MS}"
        f" AND ({_HERE.format('project')} OR name LIKE 'judge.%' OR name = 'tokens')"
        " GROUP BY day, name",
        _span(since, projects),
    ).fetchall()


def count_given(db: sqlite3.Connection, since: int, projects: Sequence[str] | None) -> int:
    query = f"SELECT count(DISTINCT habit) FROM given WHERE last >= :since AND {_HERE}"
    return int(db.execute(query.format("project"), _span(since, projects)).fetchone()[0])


def corrected_at(db: sqlite3.Connection, since: int, projects: Sequence[str] | None) -> list[int]:
    """For each correction of a turn that was captured here, the time of that turn.

    An objection that made no habit counts too. Asking for a routine's step is no correction.
    """
    found = db.execute(
        "SELECT p.time FROM (SELECT turn FROM corrections WHERE turn != '' AND source = 'judge'"
        "  AND NOT stated AND NOT routine AND basis != 'lift'"
        "  UNION ALL SELECT turn FROM candidates WHERE NOT routine"
        "  AND turn NOT IN (SELECT turn FROM corrections WHERE turn != '')"
        " ) c CROSS JOIN events p ON p.key = c.turn"
        f" WHERE p.time >= :since AND {_HERE.format('p.project')}",
        _span(since, projects),
    )
    return [time for (time,) in found]


def sayings(db: sqlite3.Connection) -> list[Saying]:
    """Each time that the user said a habit which they have said more than once, oldest first.

    A repeat gets a reminder itself, at the same moment and too late to count. The agent has a rule
    of a file that its host loads from the start.
    """
    found = db.execute(
        "WITH repeated AS (SELECT habit FROM corrections GROUP BY habit HAVING count(*) > 1),"
        " firsts AS (SELECT habit, min(time) AS time FROM ("
        f"  SELECT {_PRESENT.format('given.habit')} AS habit, first AS time FROM given UNION ALL"
        "  SELECT habit, said FROM corrections WHERE loaded_by != ''"
        " ) WHERE habit IN repeated GROUP BY habit)"
        " SELECT habit, said, source = 'judge' AND NOT stated AND id != habit"
        " AND coalesce(firsts.time < said, 0), project"
        " FROM corrections LEFT JOIN firsts USING (habit) WHERE habit IN repeated"
        " AND lasting AND NOT held"
        " ORDER BY said"
    )
    return [Saying(habit, said, bool(after), project) for habit, said, after, project in found]


def check_counts(db: sqlite3.Connection, since: int = 0) -> dict[str, Counter[str]]:
    """By habit, how often its check `sent_back`, `asked` or was `overridden`."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for habit, what, count in db.execute(
        f"SELECT {_PRESENT.format('habits')}, what, count(*) FROM mentions"
        " WHERE what != 'shown' AND time >= ? GROUP BY habits, what",
        (since,),
    ):
        counts[habit][what] += count
    return counts


def mentions(db: sqlite3.Connection, habit: str) -> list[Mention]:
    """Each event that showed a habit, or in which its check had a part, oldest first."""
    formers = db.execute("SELECT former FROM joined_habits WHERE habit = ?", (habit,))
    names = [habit, *(former for (former,) in formers)]
    query = (
        "SELECT seq, what, time FROM mentions"
        " WHERE instr(habits, ?1) AND instr(' ' || habits || ' ', ' ' || ?1 || ' ')"
    )
    return sorted({Mention(*row) for name in names for row in db.execute(query, (name,))})


def _span(since: int, projects: Sequence[str] | None) -> dict[str, object]:
    return {"since": since, "projects": None if projects is None else json.dumps(projects)}
