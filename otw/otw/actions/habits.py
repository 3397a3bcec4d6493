"""Find habits, and look at one."""

import json
from datetime import UTC, datetime

import attrs

from otw.actions.workspace import Refusal, Workspace
from otw.store.projections.places import Place
from otw.store.queries import records
from otw.store.queries.live import FINAL_SUCCESSORS
from otw.store.queries.records import Correction
from otw.store.rows import from_ms, storable, to_ms


@attrs.frozen
class Details:
    habit: Correction
    records: list[Correction]
    replaced_by: str | None
    deliveries: list[datetime]
    sent_back: int
    overridden: int


def list_habits(space: Workspace, place: Place | None, query: str = "") -> list[Correction]:
    """A project's habits and the global ones, or with no `place` all. Each word must be found."""
    db, now = space.store.db, datetime.now(UTC)
    if place is None:
        ids = records.all_habit_ids(db, to_ms(now))
    else:
        ids = records.habit_ids(db, space.reach(place))
    words, found = query.casefold().split(), []
    for habit in ids:
        said = records.records_of(db, habit)
        text = " ".join(part for r in said for part in (r.id, r.quote, r.request, r.kind, *r.cues))
        if said and all(word in text.casefold() for word in words):
            found.append(records.summary(said, now))
    return found


def find(space: Workspace, id_: str) -> Correction:
    """The habit, or the one-off, that an id names."""
    habit = records.habit_of(space.store.db, storable(id_))
    if habit is None:
        raise Refusal(f"there is no habit {json.dumps(id_)}. `otw list --all` shows their ids.")
    return records.summary(records.records_of(space.store.db, habit), datetime.now(UTC))


def details(space: Workspace, id_: str) -> Details:
    db, habit = space.store.db, find(space, id_)
    said = records.records_of(db, habit.id)
    mentions = db.execute(
        "SELECT type, time FROM events WHERE seq > ? AND instr(data, ?)"
        " AND type IN ('block.delivered', 'call.sent_back', 'check.overridden') ORDER BY seq",
        (min(record.seq for record in said), json.dumps(habit.id, ensure_ascii=False)),
    ).fetchall()
    names = [name for name, _ in mentions]
    successors = db.execute(
        f"SELECT ({FINAL_SUCCESSORS}) FROM habits h WHERE id = :id",
        {"id": habit.id, "now": to_ms(datetime.now(UTC))},
    ).fetchall()
    return Details(
        habit,
        said,
        successors[0][0] if successors else None,
        [from_ms(time) for name, time in mentions if name == "block.delivered"],
        names.count("call.sent_back"),
        names.count("check.overridden"),
    )
