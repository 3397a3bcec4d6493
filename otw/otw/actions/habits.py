"""Find habits, and look at one."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import attrs

from otw.actions.workspace import Refusal, Workspace
from otw.store.projections.places import Place
from otw.store.queries import records, usage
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
    return list(summaries(space, ids_of(space, place, query)))


def ids_of(space: Workspace, place: Place | None, query: str = "") -> list[str]:
    """The ids of what `list_habits` gives, in the brief's order."""
    db = space.store.db
    if place is None:
        ids = records.all_habit_ids(db, to_ms(datetime.now(UTC)))
    else:
        ids = records.habit_ids(db, space.reach(place))
    return having(space, ids, query)


def having(space: Workspace, ids: list[str], query: str) -> list[str]:
    """Those of the habits in which each of the query's words is found."""
    if not (wanted := query.casefold().split()):
        return ids
    found = records.searchable(space.store.db, ids)
    texts = {id_: " ".join(parts).casefold() for id_, parts in found.items()}
    return [id_ for id_ in ids if all(word in texts.get(id_, "") for word in wanted)]


def summaries(space: Workspace, ids: Sequence[str]) -> Iterator[Correction]:
    now = datetime.now(UTC)
    return (records.summary(said, now) for said in records.records_of_each(space.store.db, ids))


def find(space: Workspace, id_: str) -> Correction:
    """The habit, or the one-off, that an id names."""
    habit = records.habit_of(space.store.db, storable(id_))
    if habit is None:
        raise Refusal(f"there is no habit {json.dumps(id_)}. `otw list --all` shows their ids.")
    return records.summary(records.records_of(space.store.db, habit), datetime.now(UTC))


def successor(space: Workspace, habit: Correction) -> str | None:
    return records.successor(space.store.db, habit.id, to_ms(datetime.now(UTC)))


def details(space: Workspace, id_: str) -> Details:
    db, habit = space.store.db, find(space, id_)
    said = records.records_of(db, habit.id)
    mentions = usage.mentions(db, habit.id)
    names = [mention.what for mention in mentions]
    return Details(
        habit,
        said,
        successor(space, habit),
        [from_ms(time) for _, what, time in mentions if what == "shown"],
        names.count("sent_back"),
        names.count("overridden"),
    )
