"""What a prompt would get, and what the last one got."""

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
from otw.store.queries import deliveries, records
from otw.store.queries.eligible import Eligible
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
    excluded = deliveries.never_sent(space.store.db, habits.reach)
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


def last_delivery(space: Workspace, place: Place, session: str | None = None) -> Delivery | None:
    """The last prompt that was no machine's, in a session or else anywhere in the project."""
    db = space.store.db
    if (last := deliveries.last_prompt(db, place.ids, session)) is None:
        return None
    _, time, host, session, turn = last
    told = deliveries.told_after(db, last)
    block: dict[str, Any] = next((data for data in told if data.get("turn") == turn), {})
    pairs = zip(block.get("reminders", ()), block.get("scores", ()), strict=True)
    reminders = [Match(habit=habit, score=score) for habit, score in pairs]
    sent_back = dict.fromkeys(data["habit"] for data in told if "habit" in data)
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
