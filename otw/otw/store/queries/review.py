"""What `otw review` asks of the log."""

import json
import sqlite3
from collections.abc import Sequence

_TYPED = """
SELECT keys.project, c.session,
    iif(json_extract(c.data, '$.trimmed'), coalesce(words.body, ''), whole.body)
FROM events c
JOIN events p ON p.key = json_extract(c.data, '$.turn')
JOIN texts whole ON whole.seq = p.seq AND whole.field = 'text'
JOIN project_keys keys ON keys.key = c.project
LEFT JOIN texts words ON words.seq = c.seq AND words.field = 'words'
WHERE c.type = 'prompt.classified' AND json_extract(c.data, '$.author') IS NULL
    AND c.seq > (SELECT coalesce(max(through), 0) FROM expiry)
"""


def flagged(db: sqlite3.Connection) -> set[str]:
    """The habits that have a held record, or a check that is off."""
    found = db.execute(
        "SELECT habit FROM corrections WHERE held"
        " UNION SELECT habit FROM habit_marks WHERE check_off"
    )
    return {habit for (habit,) in found}


def last_offered(db: sqlite3.Connection, suggestions: Sequence[str]) -> str:
    """The one that the user was last told of, or else the newest."""
    found = db.execute(
        "SELECT habit FROM corrections c WHERE habit IN (SELECT value FROM json_each(?)) ORDER BY"
        " (SELECT max(e.seq) FROM events e, json_each(e.data, '$.about') told"
        " WHERE e.seq > c.seq AND e.type = 'notice.shown' AND told.value = c.seq) DESC, seq DESC",
        (json.dumps(suggestions),),
    )
    return str(found.fetchall()[0][0])


def reviewed_since(db: sqlite3.Connection, time: int) -> set[str]:
    found = db.execute("SELECT habit FROM habit_marks WHERE reviewed > ?", (time,))
    return {habit for (habit,) in found}


def used_since(db: sqlite3.Connection, time: int) -> set[str]:
    """The habits that were shown to an agent."""
    return {habit for (habit,) in db.execute("SELECT habit FROM given WHERE last > ?", (time,))}


def typed(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """The project, the session and the person's words of each prompt that is still kept."""
    return db.execute(_TYPED).fetchall()
