"""What sync reads and keeps."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable

from otw.store import replay
from otw.store.queries.live import STANDS_SOMEWHERE
from otw.store.rows import SYNCED, Row

TYPES = (
    *("correction.recorded", "correction.withdrawn", "habit.edited", "habits.joined"),
    *("text.erased", "check.overridden"),
)
"""The events that can travel. An override does so only if it switched the check off."""

_CHANGES = f"""
FROM stamps CROSS JOIN events USING (seq) WHERE type IN {TYPES}
AND (type != 'check.overridden' OR instr(data, '"retired"'))
"""

_TWINS = f"""
SELECT json_group_array(DISTINCT habit) FROM corrections c
CROSS JOIN habits h ON h.id = habit CROSS JOIN events USING (seq)
LEFT JOIN project_keys k ON k.key = c.project
WHERE digest IN (SELECT digest FROM corrections GROUP BY digest HAVING min(habit) != max(habit))
AND digest != '' AND alone AND origin = 'human' AND c.project != '' AND {STANDS_SOMEWHERE}
AND NOT EXISTS (SELECT 1 FROM corrections WHERE habit = h.id AND source IN ('adopt', 'team'))
AND NOT EXISTS (SELECT 1 FROM corrections WHERE habit = h.id AND quote_seq != seq AND id != c.id)
GROUP BY digest, coalesce(k.project, c.project)
HAVING min(habit) != max(habit) AND max(host = '{SYNCED}')
"""


def last_seq(db: sqlite3.Connection) -> int:
    found = db.execute(f"SELECT stamps.seq {_CHANGES} ORDER BY stamps.seq DESC LIMIT 1").fetchall()
    return found[0][0] if found else 0


def changes_after(db: sqlite3.Connection, seq: int) -> list[tuple[str, Row]]:
    """Each with its id."""
    query = f"SELECT uid, events.*, stamp {_CHANGES} AND stamps.seq > ? ORDER BY stamps.seq"
    stored = db.execute(query, (seq,)).fetchall()
    uids = {columns[1]: columns[0] for columns in stored}
    return [(uids[row.seq], row) for row in replay.readable(each[1:] for each in stored)]


def texts(db: sqlite3.Connection) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for seq, field, body in db.execute("SELECT texts.* FROM stamps CROSS JOIN texts USING (seq)"):
        found[seq][field] = body
    return found


def delete_texts(db: sqlite3.Connection, seqs: Collection[int]) -> int:
    query = "DELETE FROM texts WHERE seq IN (SELECT value FROM json_each(?))"
    return db.execute(query, (json.dumps(list(seqs)),)).rowcount


def names(db: sqlite3.Connection) -> list[tuple[str, int, str]]:
    return db.execute("SELECT id, since, name FROM sync_names ORDER BY rowid").fetchall()


def save_names(db: sqlite3.Connection, new: Iterable[tuple[str, int, str]]) -> None:
    db.executemany("INSERT INTO sync_names VALUES (?, ?, ?)", new)


def project_count(db: sqlite3.Connection) -> tuple[int, int]:
    """It changes whenever a project gains a key, or two are joined."""
    keys, projects = db.execute(
        "SELECT count(*), count(DISTINCT project) FROM project_keys"
    ).fetchone()
    return keys, projects


def standing(db: sqlite3.Connection, seqs: Collection[int]) -> list[str]:
    """The records that these events made, and that have not been removed."""
    query = "SELECT id FROM corrections WHERE seq IN (SELECT value FROM json_each(?))"
    return [id_ for (id_,) in db.execute(query, (json.dumps(list(seqs)),))]


def wordless(db: sqlite3.Connection) -> list[str]:
    found = db.execute(
        "SELECT id FROM corrections"
        " WHERE NOT EXISTS (SELECT 1 FROM texts WHERE seq = quote_seq AND field = 'quote')"
    )
    return [id_ for (id_,) in found]


def twins(db: sqlite3.Connection, now: int) -> list[list[str]]:
    """Standing habits of one project with the same words, of which one came by sync."""
    return [json.loads(habits) for (habits,) in db.execute(_TWINS, {"now": now})]
