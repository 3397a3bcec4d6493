"""What a prompt would get, and what the last one got."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import attrs

from otw.actions.workspace import Workspace
from otw.pipeline.recall import Recalled, recall_for, retrieve
from otw.pipeline.window import MARGIN
from otw.store import reading
from otw.store.projections import sessions
from otw.store.projections.places import Place
from otw.store.projections.sessions import Window
from otw.store.queries import records
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import Reach
from otw.store.queries.records import Correction
from otw.store.rows import from_ms
from otw_events.values import Match
from otw_policies.recall.budgets import MAX_REMINDERS
from otw_policies.text.language import language

Scored = list[tuple[Correction, float]]

USUAL_LIMIT = 10_000


@attrs.frozen
class Explanation:
    standing: list[Correction]
    reminders: Scored
    matches: Scored
    excluded: dict[str, int]
    block: str


@attrs.frozen
class Delivery:
    """What one real prompt got."""

    time: datetime
    host: str
    prompt: str
    standing: list[Correction]
    reminders: Scored
    earlier: int
    """Habits that the window had been shown before."""
    sent_back: list[Correction]


def explain(space: Workspace, cwd: str, prompt: str) -> Explanation:
    """Go through the hook's own steps for a new window, and append nothing."""
    place = space.place(cwd)
    habits = Eligible(space.store.db, space.reach(place))
    excluded = _excluded(space, habits.reach)
    matches = [m for m in retrieve(space.plugins, habits, prompt) if m.habit in habits]
    if silenced := _silenced(space, place, cwd):
        recalled, excluded[silenced] = Recalled(), len(habits)
    else:
        recalled = recall_for(
            space.plugins,
            habits,
            Window(),
            prompt=prompt,
            matches=matches,
            spoken=language(prompt),
            excess=usual_excess,
        )
        left = len(habits) - len(recalled.standing) - len(recalled.reminders)
        excluded |= {"no-room-or-match": left} if left else {}
    return Explanation(
        _habits(space, recalled.standing),
        _scored(space, recalled.reminders),
        _scored(space, islice(matches, MAX_REMINDERS)),
        excluded,
        recalled.text,
    )


def usual_excess(text: str) -> int:
    """How far a block is too long, where no host gives its own limit."""
    return len(text) + MARGIN - USUAL_LIMIT


def _silenced(space: Workspace, place: Place, cwd: str) -> str:
    reasons = {
        "config-invalid": space.config_problem,
        "recall-off": not space.config.recall,
        "directory-excluded": space.config.excludes(cwd),
        "paused": space.store.is_paused(place.ids),
        "no-project": not place.id,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _excluded(space: Workspace, reach: Reach) -> dict[str, int]:
    """Count the records that can never be sent here, each under its first reason."""
    replaced = f"SELECT id FROM habits h WHERE project {reach.here} AND {reach.replaced}"
    counts = space.store.db.execute(
        "SELECT CASE WHEN project = '' THEN 'quarantined'"
        f" WHEN project NOT {reach.here} THEN 'other-project'"
        " WHEN origin != 'human' THEN 'quarantined' WHEN NOT lasting THEN 'one-off'"
        f" WHEN habit IN ({replaced}) THEN 'replaced' WHEN held THEN 'held'"
        " WHEN due > :now THEN 'future-dated' END AS reason, count(*)"
        " FROM corrections WHERE reason NOTNULL GROUP BY reason",
        reach.parameters,
    )
    return dict(counts)


def last_delivery(space: Workspace, place: Place, session: str | None = None) -> Delivery | None:
    """The last prompt that was no machine's, in a session or else anywhere in the project."""
    db = space.store.db
    found = db.execute(
        "SELECT seq, time, host, session, json_extract(data, '$.turn') FROM events"
        " WHERE type = 'prompt.classified' AND session = coalesce(?, session)"
        " AND project IN (SELECT value FROM json_each(?))"
        " AND json_extract(data, '$.author') IS NOT 'machine' ORDER BY seq DESC LIMIT 1",
        (session, json.dumps(place.ids)),
    ).fetchall()
    if not found:
        return None
    seq, time, host, session, turn = found[0]
    later = db.execute(
        "SELECT type, data FROM events WHERE seq > ? AND session = ?"
        " AND type IN ('block.delivered', 'call.sent_back')",
        (seq, session),
    ).fetchall()
    events = [(name, json.loads(data)) for name, data in later]
    block: dict[str, Any] = next((data for _, data in events if data.get("turn") == turn), {})
    pairs = zip(block.get("reminders", ()), block.get("scores", ()), strict=True)
    reminders = [Match(habit=habit, score=score) for habit, score in pairs]
    sent_back = dict.fromkeys(data["habit"] for _, data in events if "habit" in data)
    shown = sessions.load(db, host, session)[1].shown.keys()
    return Delivery(
        from_ms(time),
        host,
        space.store.texts(reading.seq_of(db, turn) or 0).get("text", ""),
        _habits(space, block.get("standing", ())),
        _scored(space, reminders),
        len(shown - {*block.get("standing", ()), *block.get("reminders", ())}),
        _habits(space, sent_back),
    )


def _habits(space: Workspace, ids: Iterable[str]) -> list[Correction]:
    """Those that have not been forgotten since."""
    found = (records.records_of(space.store.db, habit) for habit in ids)
    return [records.summary(said, datetime.now(UTC)) for said in found if said]


def _scored(space: Workspace, matches: Iterable[Match]) -> Scored:
    return [(habit, match.score) for match in matches for habit in _habits(space, [match.habit])]
