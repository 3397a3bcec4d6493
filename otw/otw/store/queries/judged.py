"""What became of the turns that the log knows, for `otw report` to pay for none twice."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple


class Capture(NamedTuple):
    turn: str
    session: str
    time: int


def captures(db: sqlite3.Connection) -> dict[tuple[str, str], list[Capture]]:
    """The prompts that hooks took in, by host and by the digest of their words."""
    found: dict[tuple[str, str], list[Capture]] = defaultdict(list)
    for host, digest, *capture in db.execute(
        "SELECT host, json_extract(data, '$.digest') AS digest, json_extract(data, '$.turn'),"
        " session, time FROM events WHERE type = 'prompt.classified' AND digest NOTNULL"
    ):
        found[host, digest].append(Capture(*capture))
    return found


def outcomes(db: sqlite3.Connection) -> dict[str, tuple[str | None, str | None]]:
    """By turn, its last judge, or why it was dropped."""
    found = db.execute(
        "SELECT json_extract(data, '$.turn'), json_extract(data, '$.judge'),"
        " json_extract(data, '$.dropped') FROM events WHERE type = 'turn.judged' ORDER BY seq"
    )
    return {turn: (judge, dropped) for turn, judge, dropped in found}


def unjudged(db: sqlite3.Connection) -> set[str]:
    return {turn for (turn,) in db.execute("SELECT turn FROM queue WHERE state != 'provisional'")}


def recorded(db: sqlite3.Connection) -> dict[str, list[tuple[int, str]]]:
    """By turn, live or seeded, the `seq` and the present habit of each of its corrections."""
    found: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for turn, seq, habit in db.execute("SELECT turn, seq, habit FROM corrections WHERE turn != ''"):
        found[turn].append((seq, habit))
    return dict(found)
