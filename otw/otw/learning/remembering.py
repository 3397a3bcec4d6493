"""What the store can tell a judge about a project."""

from collections.abc import Collection, Sequence
from itertools import chain, islice

from otw.learning.judges import Judge
from otw.pipeline.recall import retrieve
from otw.plugin_host.registry import Plugins
from otw.store.log import Store
from otw.store.projections.places import Place
from otw.store.queries import evidence, records
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import reach_now
from otw_events.judging import Turn
from otw_events.values import Habit
from otw_policies.judging.looking_back import Memory

ALL_HABITS_UP_TO = 30
NEAREST_HABITS = 12


def remember(
    store: Store,
    plugins: Plugins,
    judge: Judge,
    place: Place,
    turns: Sequence[Turn],
    without: Collection[str] = (),
) -> Memory:
    """The live habits, which every host is given anyway, and the candidates that it may see."""
    live = Eligible(store.db, reach_now(place.ids))
    habits = [live[id_] for id_ in islice(live, ALL_HABITS_UP_TO + 1)]
    if len(habits) > ALL_HABITS_UP_TO:
        nearest = (nearest_habits(plugins, live, turn.reply) for turn in turns)
        habits = list({habit.id: habit for each in nearest for habit in each}.values())
    quotes = {habit.id: habit.quote for habit in habits if habit.id not in without}
    said = (record for id_ in quotes for record in records.records_of(store.db, id_))
    checks = ((each.habit, each.check) for each in said if each.check and not each.held)
    return Memory(
        habits=[habit for habit in habits if habit.id in quotes],
        checks=list(dict.fromkeys(checks)),
        candidates=evidence.candidates(store.db, place.ids, judge.seen_by),
        kept=[quotes[id_] for id_ in evidence.accepted(store.db, quotes)],
    )


def nearest_habits(plugins: Plugins, habits: Eligible, words: str) -> list[Habit]:
    """Those most like the words, then the foremost: a successor may share no word."""
    matches = retrieve(plugins, habits, words) if habits else []
    ids = chain((match.habit for match in matches if match.habit in habits), habits)
    nearest = dict.fromkeys(islice(ids, 2 * NEAREST_HABITS))
    return [habits[id_] for id_ in islice(nearest, NEAREST_HABITS)]
