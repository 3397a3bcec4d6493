"""What was done with each habit, and each day's totals, so that neither needs a walk of the log."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence

from otw.store.rows import DAY_MS, Row

VERSION = 1
# `mentions` has one row for each event, so that a brief of sixty habits costs a hook one insert.
SCHEMA = """
CREATE TABLE mentions (seq INTEGER PRIMARY KEY, what TEXT, time INTEGER, habits TEXT);
CREATE INDEX mentions_of_checks ON mentions (habits, what, time) WHERE what != 'shown';
CREATE TABLE given (
    habit TEXT, project TEXT, first INTEGER, last INTEGER, PRIMARY KEY (habit, project)
) WITHOUT ROWID;
CREATE TABLE tallies (
    day INTEGER, project TEXT, name TEXT, total INTEGER, PRIMARY KEY (day, project, name)
) WITHOUT ROWID
"""

_MENTIONS = {
    "block.delivered": "shown",
    "call.sent_back": "sent_back",
    "call.put_to_user": "asked",
    "check.overridden": "overridden",
}
READS = frozenset(
    {*_MENTIONS, "prompt.classified", "judge.called", "judge.answered", "judge.failed"}
)


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    mentions = []
    given: dict[tuple[str, str], list[int]] = {}
    tallies: Counter[tuple[int, str, str]] = Counter()
    for row in (row for row in rows if row.type in READS):
        for name, amount in _amounts(row):
            tallies[row.time // DAY_MS, row.project, name] += amount
        if row.type in _MENTIONS and (habits := _habits(row)):
            mentions.append((row.seq, _MENTIONS[row.type], row.time, " ".join(habits)))
            for habit in habits:
                given.setdefault((habit, row.project), []).append(row.time)
    if tallies:
        db.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", mentions)
        db.executemany(
            "INSERT INTO given VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET first = min(first, excluded.first), last = max(last, excluded.last)",
            [(*key, min(times), max(times)) for key, times in given.items()],
        )
        db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET total = total + excluded.total",
            [(*key, total) for key, total in tallies.items()],
        )


def _habits(row: Row) -> list[str]:
    if habit := row.data.get("habit"):
        return [habit]
    return [*row.data.get("standing", ()), *row.data.get("reminders", ())]


def _amounts(row: Row) -> Iterator[tuple[str, int]]:
    get = row.data.get
    if row.type == "prompt.classified":
        yield "prompts", get("author") != "machine"
        captured = get("author", "human") == "human" and get("kept", True)
        yield "replies", captured and get("reply", True)
    elif row.type == "block.delivered":
        yield "characters", get("chars", 0)
    elif row.type == "call.sent_back":
        yield "routing" if not get("habit") else "stops" if get("stop") else "calls", 1
    else:
        yield row.type, 1
        yield "tokens", get("tokens", 0)
