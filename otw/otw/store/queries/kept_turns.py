"""What the agent did, as far as the log still has its text."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress

from otw.store import reading
from otw.store.projections.activity import expired_through
from otw.store.rows import Where, from_ms
from otw_events.decode import UnreadableEvent, decode
from otw_events.extending import Record
from otw_events.host import ToolFinished, ToolRequested

_OF_TURNS = ("prompt.submitted", "prompt.classified", "tool.requested", "turn.ended")


def calls_of_session(
    db: sqlite3.Connection, where: Where, began: int
) -> list[tuple[int, ToolRequested, bool]]:
    """Each with its `seq`, and whether it failed."""
    types = (ToolRequested.type, ToolFinished.type)
    found = list(reading.records(db, after=began - 1, types=types, session=where.session))
    ends = (record.event for record in found)
    failed = {each.call for each in ends if isinstance(each, ToolFinished) and each.failed} - {""}
    return [
        (record.seq, record.event, record.event.call in failed)
        for record in found
        if isinstance(record.event, ToolRequested)
    ]


def events_of_turns(
    db: sqlite3.Connection, projects: Sequence[str], turns: int
) -> Iterator[Record]:
    """Those of these projects' last turns, with the send-backs among them."""
    here = f"project IN ({', '.join('?' * len(projects))})"
    start = db.execute(
        f"SELECT min(seq) FROM (SELECT seq FROM events WHERE seq > ? AND type = 'prompt.submitted'"
        f" AND {here} ORDER BY seq DESC LIMIT ?)",
        (expired_through(db), *projects, turns),
    ).fetchone()[0]
    rows = db.execute(
        "SELECT seq, type, version, data, time, host, session, agent, project, key"
        f" FROM events WHERE seq >= ? AND {here} AND type IN {(*_OF_TURNS, 'call.sent_back')}",
        (start or expired_through(db) + 1, *projects),
    ).fetchall()
    for seq, name, version, data, time, host, session, agent, project, key in rows:
        texts = dict(db.execute("SELECT field, body FROM texts WHERE seq = ?", (seq,)))
        with suppress(UnreadableEvent):
            yield Record(
                seq=seq,
                time=from_ms(time),
                event=decode(name, version, data, texts),
                host=host,
                session=session,
                agent=agent,
                project=project,
                key=key or "",
            )


def corrected_turns(db: sqlite3.Connection) -> set[str]:
    """The turns whose reply was a correction, or asked for a routine's step."""
    query = "SELECT turn FROM corrections WHERE turn != '' UNION SELECT turn FROM candidates"
    return {turn for (turn,) in db.execute(query)}


def turn_counts(db: sqlite3.Connection) -> dict[str, int]:
    """How many turns have ended in each project."""
    return dict(
        db.execute("SELECT project, count(*) FROM events WHERE type = 'turn.ended' GROUP BY 1")
    )


def learned_checks(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each project's habits whose checks a judge wrote, and the user has not made their own."""
    return db.execute(
        "SELECT project, habit FROM corrections WHERE habit IN"
        " (SELECT habit FROM corrections WHERE checks_on NOTNULL)"
        " AND habit NOT IN (SELECT habit FROM fixed_fields WHERE field = 'check')"
        " AND habit NOT IN (SELECT habit FROM habit_marks WHERE check_off)"
        " GROUP BY habit HAVING min(source IN ('judge', 'seed')) AND NOT max(firm)"
    ).fetchall()
