"""The checks that are in force."""

import json
import sqlite3
from typing import NamedTuple

from otw.store.projections.habits import DUE, USABLE
from otw.store.queries.live import Reach
from otw_events.checks import Check
from otw_events.encode import converter

MAX_CHECKS = 500
"""Of a project's checks, only the newest are tried, to bound the time before each tool call."""


class Guard(NamedTuple):
    """A check, with its habit. Each wording of a habit may have brought its own."""

    habit: str
    check: Check
    firm: bool


def guards(db: sqlite3.Connection, reach: Reach) -> list[Guard]:
    newest = (
        "SELECT * FROM (SELECT habit, check_seq FROM corrections WHERE project = {}"
        f" AND checks_on NOTNULL AND {DUE} AND {USABLE}"
        f" ORDER BY said DESC LIMIT {MAX_CHECKS})"
    )
    found = db.execute(
        "SELECT c.habit, body, EXISTS (SELECT 1 FROM corrections WHERE habit = h.id AND firm)"
        f" FROM ({' UNION ALL '.join(map(newest.format, reach.names))}) c"
        " CROSS JOIN habits h ON h.id = c.habit"
        " CROSS JOIN texts ON texts.seq = check_seq AND field = 'check'"
        f" WHERE {reach.live}"
        " AND NOT EXISTS (SELECT 1 FROM habit_marks WHERE habit = h.id AND check_off)",
        reach.parameters,
    )
    return [Guard(habit, read_check(body), bool(firm)) for habit, body, firm in found]


def read_check(body: str) -> Check:
    return converter.structure(json.loads(body), Check)


def overrides(db: sqlite3.Connection, habit: str) -> int:
    """In how many turns running the agent has overridden the habit's check."""
    query = "SELECT coalesce(max(overrides), 0) FROM habit_marks WHERE habit = ?"
    return int(db.execute(query, (habit,)).fetchone()[0])


def is_about_safety(db: sqlite3.Connection, habit: str) -> bool:
    query = "SELECT 1 FROM corrections WHERE habit = ? AND kind = 'safety'"
    return bool(db.execute(query, (habit,)).fetchall())


def has_edited_check(db: sqlite3.Connection, habit: str) -> bool:
    query = "SELECT 1 FROM corrections WHERE habit = ? AND checks_on NOTNULL AND check_seq != seq"
    return bool(db.execute(query, (habit,)).fetchall())
