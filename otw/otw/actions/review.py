"""What needs the user's say."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, get_args

import attrs

from otw.actions import forget
from otw.actions.add import add
from otw.actions.edit import edit
from otw.actions.wording import quoted
from otw.actions.workspace import Refusal, Workspace
from otw.store import erase
from otw.store.log import quote_digest
from otw.store.projections import places
from otw.store.queries import evidence, guards, records, review
from otw.store.queries.guards import Offer
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, entry, to_ms
from otw_events.admin import SuggestionDeclined
from otw_events.habits import CorrectionWithdrawn
from otw_events.judging import CandidatesDropped
from otw_events.values import Habit
from otw_policies.grammar import find_rules, relate, weakens_safeguard
from otw_policies.habits.gist import gist
from otw_policies.retyped import retyped
from otw_policies.text.words import terms

UNUSED_AFTER = timedelta(days=90)
"""Also how long a habit that the user has reviewed is left alone."""
COMMON_WORD_HABITS = 30

Topic = Literal["guesses", "held", "global", "stricter", "checkOff", "unused", "retyped"]
TOPICS: tuple[Topic, ...] = get_args(Topic)
QUICK = frozenset({"guesses", "held", "stricter", "checkOff"})


@attrs.frozen
class Item:
    topic: Topic
    quote: str
    habit: Correction | None = None
    twins: Sequence[Correction] = ()
    """The same habit in other projects, or the other guesses."""
    evidence: Sequence[Correction] = ()
    """The messages behind a suggestion. Any other held habit has none."""
    offer: Offer | None = None
    project: str = ""
    sessions: int = 0


class _Habit(NamedTuple):
    summed: Correction
    said: Sequence[Correction]


def gather(
    space: Workspace, place: places.Place | None = None, topics: Collection[Topic] = TOPICS
) -> list[Item]:
    """In every project, or in one. Only the `QUICK` topics do without reading every habit."""
    db, now = space.store.db, datetime.now(UTC)
    ids = records.all_habit_ids(db, to_ms(now))
    offers = guards.offers(db)
    if QUICK.issuperset(topics):
        flagged = (
            review.flagged(db)
            | offers.keys()
            | set(evidence.guesses(db) if "guesses" in topics else ())
        )
        ids = [id_ for id_ in ids if id_ in flagged]
    read = (_Habit(records.summary(said, now), said) for said in records.records_of_each(db, ids))
    habits = [habit for habit in read if not habit.summed.quarantined]
    settled = review.reviewed_since(db, to_ms(now - UNUSED_AFTER))
    asked = [habit for habit, _ in habits if not habit.held and habit.id not in settled]
    finders: dict[Topic, Iterable[Item]] = {
        "guesses": _guesses(space, habits, place),
        "held": _held(space, habits),
        "global": _global(space, asked),
        "stricter": (
            Item("stricter", h.quote, h, offer=offers[h.id]) for h in asked if h.id in offers
        ),
        "checkOff": (Item("checkOff", h.quote, h) for h in asked if h.check and h.check_off),
        "unused": _unused(space, asked, now),
        "retyped": _retyped(space, [habit for habit, _ in habits]),
    }
    items = (item for topic, found in finders.items() if topic in topics for item in found)
    return [item for item in items if place is None or _projects(item) & {GLOBAL, *place.ids}]


def keep(space: Workspace, item: Item, words: str | None = None) -> None:
    """Accept a held habit or a retyped instruction, perhaps in better `words`."""
    if item.habit:
        edit(space, item.habit, quote=words, held=False)
    else:
        add(space, words or item.quote, places.with_keys(space.store.db, [item.project]))


def keep_all(space: Workspace, items: Iterable[Item]) -> int:
    """Returns how many it left: one that switches off a safeguard needs a look of its own."""
    left = 0
    for item in items:
        if weakens_safeguard(item.quote):
            left += 1
        else:
            keep(space, item)
    return left


def keep_suggested(space: Workspace, place: places.Place) -> str:
    keep(space, item := _last_suggested(space, place))
    return f"otw keeps {quoted(item.quote)}."


def drop_suggested(space: Workspace, place: places.Place) -> str:
    drop(space, item := _last_suggested(space, place))
    return f"otw dropped {quoted(item.quote)}, and will not suggest it again."


def _last_suggested(space: Workspace, place: places.Place) -> Item:
    waiting = {i.habit.id: i for i in gather(space, place, ["held"]) if i.habit and i.evidence}
    if not waiting:
        raise Refusal("no suggestion is waiting in this project.")
    return waiting[review.last_offered(space.store.db, list(waiting))]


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
    habits = filter(None, (item.habit, *(item.twins if item.topic == "guesses" else ())))
    said = [record for each in habits for record in records.records_of(space.store.db, each.id)]
    ids = [record.id for record in said if record.held or item.topic != "held"]
    with space.store.writing():
        erase.begin(space.store, erase.describe(space.store, ids, []))
    forget.resume(space)


def drop(space: Workspace, item: Item) -> None:
    """Turn it down. A suggestion's words stay as an example for the judge, until they expire."""
    if not (said := item.evidence):
        (discard if item.habit else leave)(space, item)
        return
    declined = (SuggestionDeclined(digest=quote_digest(space.store, each.quote)) for each in said)
    events = (
        CorrectionWithdrawn(ids=tuple(each.id for each in said)),
        CandidatesDropped(turns=tuple(each.turn for each in said)),
        *declined,
    )
    space.store.append(*map(entry, events))


def still_stands(space: Workspace, item: Item) -> bool:
    """An earlier answer may have erased or ended the habit."""
    said = records.records_of(space.store.db, item.habit.id) if item.habit else None
    return said is None or any(record.lasting for record in said)


def _projects(item: Item) -> set[str]:
    return {item.project, *(habit.project for habit in (item.habit, *item.twins) if habit)}


def _as_habit(habit: Correction) -> Habit:
    return Habit(id=habit.id, quote=habit.quote, time=habit.time, cues=habit.cues)


def _guesses(
    space: Workspace,
    habits: Sequence[_Habit],
    place: places.Place | None,
) -> Iterator[Item]:
    """What an earlier release's local judge kept, and today's would not."""
    unsure = set(evidence.guesses(space.store.db))
    guesses = [
        habit
        for habit, said in habits
        if habit.id in unsure
        and (place is None or habit.project in place.ids)
        and len({each.session for each in said}) == 1
        and not find_rules(habit.quote, None)
    ]
    if guesses:
        yield Item("guesses", guesses[0].quote, guesses[0], guesses[1:])


def _held(space: Workspace, habits: Sequence[_Habit]) -> Iterator[Item]:
    suggested = {each.habit for each in evidence.suggestions(space.store.db)}
    for habit, said in habits:
        if habit.id in suggested:
            yield Item("held", habit.quote, habit, evidence=said)
        elif held := [record for record in said if record.held]:
            yield Item("held", held[-1].quote, habit)


def _unused(space: Workspace, habits: Sequence[Correction], now: datetime) -> Iterator[Item]:
    used = review.used_since(space.store.db, to_ms(now - UNUSED_AFTER))
    for habit in habits:
        if now - habit.time > UNUSED_AFTER and habit.id not in used and not habit.pinned:
            yield Item("unused", habit.quote, habit)


def _global(space: Workspace, habits: Sequence[Correction]) -> Iterator[Item]:
    """Those that were said in several projects, or that say that they hold in all."""
    yield from (recurring := list(_recurring(space, habits)))
    offered = {each.id for item in recurring for each in (item.habit, *item.twins) if each}
    for habit in habits:
        if habit.everywhere and habit.project != GLOBAL and habit.id not in offered:
            yield Item("global", habit.quote, habit)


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
            and relate(other.quote, [_as_habit(habit)]).repeats
        ]
        if twins:
            grouped.update(each.id for each in (habit, *twins))
            yield Item("global", habit.quote, habit, twins)


def _words(quote: str) -> set[str]:
    return {gist(quote), *terms(quote)}


def _retyped(space: Workspace, habits: Sequence[Correction]) -> Iterator[Item]:
    db = space.store.db
    typed: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for project, session, words in review.typed(db):
        typed[project].append((session, words))
    known = evidence.declined(db)
    for project, prompts in typed.items():
        ids = {GLOBAL, *places.keys_of(db, project)}
        stored = [_as_habit(habit) for habit in habits if habit.project in ids]
        for words, sessions in retyped(prompts):
            if quote_digest(space.store, words) not in known and not relate(words, stored).repeats:
                yield Item("retyped", words, project=project, sessions=sessions)
