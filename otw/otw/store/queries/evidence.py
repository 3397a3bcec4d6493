"""What the user has said so far: candidates, suggestions and their records."""

import json
import sqlite3
from collections.abc import Collection, Sequence

from otw.store import reading
from otw.store.projections.habits import USABLE
from otw.store.queries.live import Reach
from otw.store.rows import from_ms
from otw_events.judging import Candidate, CandidateKept
from otw_policies.habits.suggestions import Suggestion

MAX_CANDIDATES = 400

_AMONG = "IN (SELECT value FROM json_each(?))"
_HAS_WORDS = "EXISTS (SELECT 1 FROM texts WHERE seq = candidates.seq AND field = 'quote')"
_UNSURE = "basis IN ('doubt', 'evidence')"
# A turn may hold a candidate and, beside it, a rule about something else.
_IS_HABIT = f"""
EXISTS (SELECT 1 FROM corrections WHERE turn = candidates.turn AND {USABLE} AND {_UNSURE})
"""
_STANDS_FOR_ITS_TURN = f"({_UNSURE} OR c.turn NOT IN (SELECT turn FROM candidates))"
_EDITED_BY_HAND = """
SELECT json_extract(data, '$.habit') FROM events
WHERE type = 'habit.edited' AND json_extract(data, '$.judge') IS NULL
"""
_HELD_BY_HAND = f"{_EDITED_BY_HAND} AND json_extract(data, '$.held')"


def candidates(
    db: sqlite3.Connection, projects: Collection[str], seen_by: tuple[str, str] | None = None
) -> list[Candidate]:
    """A project's latest, oldest first. `seen_by` limits them to one host's and provider's.

    What records no provider belongs to its host's current one.
    """
    host, provider = seen_by or (None, None)
    found = db.execute(
        f"SELECT seq, dropped FROM candidates WHERE project {_AMONG} AND host = coalesce(?, host)"
        f" AND provider IN ('', coalesce(?, provider)) AND {_HAS_WORDS} AND NOT {_IS_HABIT}"
        f" ORDER BY said DESC, seq DESC LIMIT {MAX_CANDIDATES}",
        (json.dumps(list(projects)), host, provider),
    )
    return _read(db, found.fetchall()[::-1])


def candidates_of(db: sqlite3.Connection, turns: Collection[str]) -> list[Candidate]:
    query = (
        f"SELECT seq, dropped FROM candidates WHERE turn {_AMONG} AND {_HAS_WORDS} ORDER BY said"
    )
    return _read(db, db.execute(query, (json.dumps(list(turns)),)).fetchall())


def _read(db: sqlite3.Connection, rows: Sequence[tuple[int, int]]) -> list[Candidate]:
    return [
        Candidate(
            id=kept.turn,
            quote=kept.quote,
            time=kept.said,
            session=record.session,
            host=record.host,
            provider=kept.provider,
            routine=kept.routine,
            request=kept.request,
            before=kept.before,
            after=kept.after,
            dropped=bool(dropped),
        )
        for seq, dropped in rows
        for record in reading.records(db, after=seq - 1, through=seq)
        if isinstance(kept := record.event, CandidateKept)
    ]


def turns_with_candidates(db: sqlite3.Connection) -> dict[str, bool]:
    """Each says whether the user turned it down."""
    return dict(db.execute("SELECT turn, dropped FROM candidates"))


def habits_of_turns(db: sqlite3.Connection, turns: Collection[str], reach: Reach) -> dict[str, str]:
    """By turn, the habit or suggestion that it is part of, if that still stands."""
    found = db.execute(
        "SELECT turn, habit FROM corrections c CROSS JOIN habits h ON h.id = habit"
        " WHERE turn IN (SELECT value FROM json_each(:turns)) AND turn != '' AND lasting"
        f" AND {_STANDS_FOR_ITS_TURN} AND NOT {reach.replaced} ORDER BY c.said DESC, c.seq DESC",
        reach.parameters | {"turns": json.dumps(list(turns))},
    )
    return dict(found.fetchall())


def made_from(db: sqlite3.Connection, turn: str) -> list[str]:
    """The ids of a turn's records, and of the earlier messages that only they made a habit."""
    found = db.execute(
        "SELECT id FROM corrections WHERE turn = ?1 AND turn != '' UNION SELECT id FROM corrections"
        " WHERE basis = 'evidence'"
        " AND habit IN (SELECT id FROM corrections WHERE turn = ?1 AND turn != '')",
        (turn,),
    )
    return [id_ for (id_,) in found]


def one_offs_of(db: sqlite3.Connection, turn: str, digest: str) -> list[str]:
    query = "SELECT id FROM corrections WHERE digest = ? AND turn = ? AND NOT lasting"
    return [id_ for (id_,) in db.execute(query, (digest, turn))]


def rest_on(db: sqlite3.Connection, turns: Collection[str]) -> set[str]:
    """The habits that these turns began, and that no other message has confirmed since."""
    found = db.execute(
        f"SELECT habit FROM corrections c WHERE turn {_AMONG} AND turn != '' AND id = habit"
        " AND NOT EXISTS (SELECT 1 FROM corrections"
        " WHERE habit = c.habit AND turn != c.turn AND basis != 'evidence')",
        (json.dumps(list(turns)),),
    )
    return {habit for (habit,) in found}


def is_taken(db: sqlite3.Connection, id_: str) -> bool:
    query = "SELECT 1 FROM corrections WHERE id = ?1 OR habit = ?1 OR replaces = ?1"
    return bool(db.execute(query, (id_,)).fetchall())


def said_before(db: sqlite3.Connection, digest: str, reach: Reach) -> str | None:
    """The habit, held or live, that has these very words."""
    found = db.execute(
        "SELECT h.id FROM corrections c CROSS JOIN habits h ON h.id = habit WHERE digest = :d"
        f" AND c.project {reach.here} AND origin = 'human' AND NOT {reach.replaced} LIMIT 1",
        reach.parameters | {"d": digest},
    )
    return next((habit for (habit,) in found.fetchall()), None)


def project_of(db: sqlite3.Connection, habit: str) -> str:
    return str(db.execute("SELECT project FROM habits WHERE id = ?", (habit,)).fetchone()[0])


def is_reworded(db: sqlite3.Connection, habit: str) -> bool:
    query = "SELECT 1 FROM corrections WHERE habit = ? AND quote_seq != seq"
    return bool(db.execute(query, (habit,)).fetchall())


def is_doubted(db: sqlite3.Connection, habit: str) -> bool:
    """It is held only because a judge was unsure of it."""
    query = f"SELECT min(held AND ({_UNSURE} OR basis = 'guess')) FROM corrections WHERE habit = ?"
    if not db.execute(query, (habit,)).fetchone()[0]:
        return False
    return not db.execute(f"SELECT ? INTERSECT {_HELD_BY_HAND}", (habit,)).fetchall()


def suggestions(db: sqlite3.Connection) -> list[Suggestion]:
    found = db.execute(
        "SELECT habit,"
        " coalesce((SELECT project FROM project_keys WHERE key = c.project), c.project),"
        " max(time), count(*), max(said) FROM corrections c JOIN events USING (seq)"
        " WHERE habit IN (SELECT habit FROM corrections WHERE held AND basis = 'doubt')"
        f" GROUP BY habit HAVING min(held AND {_UNSURE})"
    ).fetchall()
    decided = {habit for (habit,) in db.execute(_HELD_BY_HAND)} if found else set()
    return [
        Suggestion(habit, project, from_ms(offered), messages, from_ms(said))
        for habit, project, offered, messages, said in found
        if habit not in decided
    ]


def accepted(db: sqlite3.Connection, habits: Collection[str]) -> list[str]:
    """Those of the live habits that began as suggestions, and that the user then kept."""
    found = db.execute(
        f"SELECT habit FROM corrections WHERE habit {_AMONG} GROUP BY habit"
        f" HAVING max(basis = 'doubt') AND min({_UNSURE}) ORDER BY max(said)",
        (json.dumps(list(habits)),),
    )
    return [habit for (habit,) in found]


def guesses(db: sqlite3.Connection) -> list[str]:
    """The habits that rest on an earlier release's local judge alone, and that nobody edited."""
    found = db.execute(
        "SELECT habit FROM corrections WHERE lasting GROUP BY habit HAVING min(basis = 'guess')"
        f" EXCEPT {_EDITED_BY_HAND}"
    )
    return [habit for (habit,) in found]


def was_edited(db: sqlite3.Connection, turn: str, since: int) -> bool:
    """The user has changed a habit that a turn is part of, after the event numbered `since`."""
    found = db.execute(
        f"{_EDITED_BY_HAND} AND seq > ? INTERSECT SELECT habit FROM corrections WHERE turn = ?",
        (since, turn),
    )
    return bool(found.fetchall())


def declined(db: sqlite3.Connection) -> set[str]:
    """The digests of the words that the user does not want suggested."""
    query = "SELECT json_extract(data, '$.digest') FROM events WHERE type = 'suggestion.declined'"
    return {digest for (digest,) in db.execute(query)}
