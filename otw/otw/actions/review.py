"""What needs the user's say."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal

import attrs

from otw.actions import forget
from otw.actions.edit import edit
from otw.actions.workspace import Workspace
from otw.learning.recording import quote_digest
from otw.store import erase
from otw.store.projections import places
from otw.store.queries import records
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, entry, to_ms
from otw_events.admin import SuggestionDeclined
from otw_events.values import Habit
from otw_policies.habits.relate import relate
from otw_policies.retyped import retyped

UNUSED_AFTER = timedelta(days=90)
"""Also how long a habit that the user has reviewed is left alone."""
COMMON_WORD_HABITS = 30

Topic = Literal["held", "global", "checkOff", "unused", "retyped"]


@attrs.frozen
class Item:
    topic: Topic
    quote: str
    habit: Correction | None = None
    twins: Sequence[Correction] = ()
    """The same habit in other projects."""
    project: str = ""
    sessions: int = 0


def gather(space: Workspace, place: places.Place | None = None) -> list[Item]:
    """In every project, or in one."""
    db, now = space.store.db, datetime.now(UTC)
    since = to_ms(now - UNUSED_AFTER)
    said = (records.records_of(db, habit) for habit in records.all_habit_ids(db, to_ms(now)))
    habits = [(records.summary(each, now), each) for each in said]
    habits = [(habit, each) for habit, each in habits if not habit.quarantined]
    live = [habit for habit, _ in habits if not habit.held]
    settled = _ids(space, "SELECT habit FROM habit_marks WHERE reviewed > ?", since)
    used = _ids(space, _USED, since)
    items = [
        Item("held", held[-1].quote, habit)
        for habit, each in habits
        if (held := [record for record in each if record.held])
    ]
    asked = [habit for habit in live if habit.id not in settled]
    items += _recurring(space, asked)
    items += (Item("checkOff", h.quote, h) for h in asked if h.check and h.check_off)
    items += (
        Item("unused", habit.quote, habit)
        for habit in asked
        if now - habit.time > UNUSED_AFTER and habit.id not in used and not habit.pinned
    )
    items += _retyped(space, [habit for habit, _ in habits])
    return [item for item in items if place is None or _projects(item) & {GLOBAL, *place.ids}]


_USED = """
SELECT DISTINCT atom FROM events, json_tree(data)
WHERE events.type IN ('block.delivered', 'call.sent_back') AND time > ? AND json_tree.type = 'text'
"""


def make_global(space: Workspace, habit: Correction, twins: Sequence[Correction]) -> None:
    """Its twins become one-offs, so that no project is told twice."""
    with space.store.writing():
        edit(space, habit, project=GLOBAL, reviewed=True)
        for twin in twins:
            edit(space, twin, lasting=False)


def leave(space: Workspace, item: Item) -> None:
    """Keep things as they are, and do not ask again for a while."""
    if item.habit is None:
        space.store.append(entry(SuggestionDeclined(digest=quote_digest(space.store, item.quote))))
    for habit in filter(None, (item.habit, *item.twins)):
        edit(space, habit, reviewed=True)


def discard(space: Workspace, item: Item) -> None:
    """Erase the habit or, of one that is live, only the records that are held."""
    said = records.records_of(space.store.db, item.habit.id) if item.habit else []
    ids = [record.id for record in said if record.held or item.topic != "held"]
    with space.store.writing():
        erase.begin(space.store, erase.describe(space.store, ids, []))
    forget.resume(space)


def still_stands(space: Workspace, item: Item) -> bool:
    """An earlier answer may have erased or ended the habit."""
    said = records.records_of(space.store.db, item.habit.id) if item.habit else None
    return said is None or any(record.lasting for record in said)


def _ids(space: Workspace, query: str, parameter: int) -> set[str]:
    return {id_ for (id_,) in space.store.db.execute(query, (parameter,))}


def _projects(item: Item) -> set[str]:
    return {item.project, *(habit.project for habit in (item.habit, *item.twins) if habit)}


def _as_habit(habit: Correction) -> Habit:
    return Habit(id=habit.id, quote=habit.quote, time=habit.time, cues=habit.cues)


def _recurring(space: Workspace, habits: Sequence[Correction]) -> Iterator[Item]:
    """Only habits that share an uncommon word are compared, or this would be quadratic."""
    local = [habit for habit in habits if habit.project != GLOBAL]
    project = {h.project: places.with_keys(space.store.db, [h.project]).id for h in local}
    holders: dict[str, list[Correction]] = defaultdict(list)
    for habit in local if len(set(project.values())) > 1 else ():
        for word in _words(habit.quote):
            holders[word].append(habit)
    grouped: set[str] = set()
    for habit in sorted(local, key=lambda habit: -habit.count):
        lists = (holders[word] for word in _words(habit.quote))
        near = {h.id: h for each in lists if len(each) <= COMMON_WORD_HABITS for h in each}
        twins = [
            other
            for other in near.values()
            if project[other.project] != project[habit.project]
            and grouped.isdisjoint((habit.id, other.id))
            and relate(other.quote, [_as_habit(habit)])[0]
        ]
        if twins:
            grouped.update(each.id for each in (habit, *twins))
            yield Item("global", habit.quote, habit, twins)


def _words(quote: str) -> set[str]:
    words = [word.strip(".,;:!?\"'`()") for word in quote.casefold().split()]
    return {" ".join(words), *words}


def _retyped(space: Workspace, habits: Sequence[Correction]) -> Iterator[Item]:
    db = space.store.db
    typed: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for project, session, words in db.execute(_TYPED):
        typed[project].append((session, words))
    declined = db.execute("SELECT data FROM events WHERE type = ?", (SuggestionDeclined.type,))
    known = {json.loads(data)["digest"] for (data,) in declined}
    for project, prompts in typed.items():
        ids = {GLOBAL, *places.keys_of(db, project)}
        stored = [_as_habit(habit) for habit in habits if habit.project in ids]
        for words, sessions in retyped(prompts):
            if quote_digest(space.store, words) not in known and not relate(words, stored)[0]:
                yield Item("retyped", words, project=project, sessions=sessions)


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
