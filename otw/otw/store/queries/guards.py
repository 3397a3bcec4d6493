"""The checks and places of live habits, and what has become of their checks."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from otw.store.projections.habits import DUE, USABLE
from otw.store.queries.live import CEDING, Reach
from otw.store.rows import GLOBAL
from otw_events.checks import Check, Near
from otw_events.encode import converter


class Watch(NamedTuple):
    """What a habit makes otw look for in the agent's calls."""

    habit: str
    checks: dict[int, Check]
    """By the event that gave it. Each wording of a habit may have brought its own."""
    paths: tuple[str, ...]
    ceded: Sequence[Sequence[str]]
    near: Near | None
    firm: bool
    ask: bool
    local: bool
    """It is a project's habit, and not a global one."""


class Offer(NamedTuple):
    """A check that would have sent back `stopped` of the `turns` that drew no objection."""

    check: Check
    turns: int
    stopped: int


_TEXT = "(SELECT body FROM texts WHERE seq = c.{0}_seq AND field = '{0}')"


def watches(db: sqlite3.Connection, reach: Reach) -> Iterator[Watch]:
    """Oldest first, and with the checks that are switched off."""
    wordings = defaultdict(list)
    for row in db.execute(
        f"SELECT habit, check_seq, CASE WHEN checks_on NOTNULL THEN {_TEXT.format('check')} END,"
        f" {_TEXT.format('paths')}, {_TEXT.format('near')}, firm, ask, h.project"
        " FROM habits h CROSS JOIN corrections c ON c.habit = h.id"
        " WHERE h.id IN ("
        f"  SELECT habit FROM corrections WHERE project {reach.here} AND checks_on NOTNULL UNION"
        f"  SELECT habit FROM corrections WHERE project {reach.here}"
        "   AND (paths_seq IS NOT NULL OR near_seq IS NOT NULL))"
        f" AND {reach.live} AND {DUE} AND {USABLE} ORDER BY said, c.seq",
        reach.parameters,
    ):
        wordings[row[0]].append(row[1:])
    exceptions, check_of, near_of = ceded(db, reach), cache(read_check), cache(read_near)
    for habit, rows in wordings.items():
        seqs, checks, paths, nears, firm, ask, projects = zip(*rows, strict=True)
        yield Watch(
            habit=habit,
            checks={seq: check_of(body) for seq, body in zip(seqs, checks, strict=True) if body},
            paths=tuple(json.loads(_newest(paths) or "[]")),
            ceded=exceptions.get(habit, ()),
            near=near_of(_newest(nears)),
            firm=any(firm),
            ask=any(ask),
            local=GLOBAL not in projects,
        )


def _newest(bodies: Sequence[str | None]) -> str | None:
    return next(filter(None, reversed(bodies)), None)


def ceded(db: sqlite3.Connection, reach: Reach) -> dict[str, list[list[str]]]:
    """By habit, the `paths` of those that replace it only there."""
    found = defaultdict(list)
    for habit, paths in db.execute(
        f"SELECT replaces, {_TEXT.format('paths')} FROM corrections c JOIN habits h ON h.id = habit"
        f" WHERE replaces NOTNULL AND c.project {reach.here} AND {CEDING.format('c')}"
        f" AND {DUE} AND {USABLE} AND {reach.live}",
        reach.parameters,
    ):
        found[habit].append(json.loads(paths))
    return found


def turning_points(db: sqlite3.Connection, reach: Reach) -> list[int]:
    """The times at which a habit in reach begins or ends by itself, in order."""
    found = db.execute(
        f"SELECT due FROM corrections WHERE project {reach.here} UNION"
        f" SELECT until FROM habits WHERE project {reach.here} AND until NOTNULL ORDER BY 1",
        reach.parameters,
    )
    return [time for (time,) in found]


def read_check(body: str) -> Check:
    return converter.structure(json.loads(body), Check)


def read_near(body: str | None) -> Near | None:
    near = converter.structure(json.loads(body), Near) if body else None
    return near if near and (near.paths or near.commands) else None


def offers(db: sqlite3.Connection) -> dict[str, Offer]:
    """By habit, the stricter check that replay held back."""
    found = db.execute(
        "SELECT habit, body, turns, stopped FROM check_offers JOIN texts USING (seq)"
        " WHERE field = 'check' AND habit IN (SELECT id FROM habits)"
    )
    return {habit: Offer(read_check(body), *counts) for habit, body, *counts in found}


def is_off(db: sqlite3.Connection, habit: str) -> bool:
    query = "SELECT 1 FROM habit_marks WHERE habit = ? AND check_off"
    return bool(db.execute(query, (habit,)).fetchall())


def overrides(db: sqlite3.Connection, habit: str) -> int:
    """In how many turns running the agent has overridden the habit's check."""
    query = "SELECT coalesce(max(overrides), 0) FROM habit_marks WHERE habit = ?"
    return int(db.execute(query, (habit,)).fetchone()[0])


def is_about_safety(db: sqlite3.Connection, habit: str) -> bool:
    query = "SELECT 1 FROM corrections WHERE habit = ? AND kind = 'safety'"
    return bool(db.execute(query, (habit,)).fetchall())
