"""Have a model improve the grammar's reading of the words that the user gave."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from otw.learning.given import READ_FIELDS, as_edit
from otw.learning.judges import Judge, has_calls_to_spare, judge_for
from otw.store.projections import places
from otw.store.queries import records, waiting
from otw.store.queries.records import Correction
from otw.store.queries.waiting import Unread
from otw.store.rows import Where, entry, to_ms
from otw.worker.calling import Caller, is_paused
from otw_events.judging import ReadingDone, Turn, Verdict
from otw_policies.judging.spend import BATCH_TURNS, BULK_CALLS_PER_DAY
from otw_policies.judging.verdicts import settle

_UNREAD = Verdict(quote="")


def improve_readings(caller: Caller) -> None:
    for judge, items in due_readings(caller):
        _read(caller, judge, items)


def due_readings(caller: Caller) -> Iterator[tuple[Judge, Sequence[Unread]]]:
    """With the calls that conversations can spare, and only for a provider that gets the habit."""
    store, plugins, now = caller.store, caller.plugins, to_ms(datetime.now(UTC))
    groups: dict[tuple[str, int], list[Unread]] = {}
    for item in waiting.unread(store.db, now) if not caller.outcome.stopped else ():
        groups.setdefault((item.project, item.bulk), []).append(item)
    for (project, bulk), items in groups.items():
        judge = _judge_of(caller, project)
        for start in range(0, len(items), BATCH_TURNS):
            if not judge or caller.outcome.stopped or caller.is_down(judge):
                break
            spent = bulk and waiting.bulk_calls(store.db, now) >= BULK_CALLS_PER_DAY
            if spent or not has_calls_to_spare(store, plugins):
                break
            yield judge, items[start : start + BATCH_TURNS]


def _judge_of(caller: Caller, project: str) -> Judge | None:
    store, plugins = caller.store, caller.plugins
    listener = waiting.last_listener(store.db, {project, *places.keys_of(store.db, project)})
    is_named = plugins.config.stages["judge"] != "auto"
    if not (listener or is_named) or is_paused(store, project, store.pauses()):
        return None
    judge = judge_for(plugins, *listener or ("", ""))
    return None if judge.is_free else judge


def _read(caller: Caller, judge: Judge, items: Sequence[Unread]) -> None:
    store = caller.store
    habits = {item: habit for item in items if (habit := _as_it_stands(caller, item))}
    # Or they would be due for ever.
    store.append(*(entry(ReadingDone(habit=i.habit, judge="")) for i in items if i not in habits))
    turns = {
        item: Turn(id=habit.id, reply=habit.quote, time=habit.time.astimezone(), given=True)
        for item, habit in habits.items()
    }
    answer = caller.call(judge, list(turns.values()), bulk=bool(items[0].bulk)) if turns else None
    if answer is None:
        return
    with store.writing():
        for item, turn in turns.items() if caller.conclude(judge) else ():
            if (habit := _as_it_stands(caller, item)) and habit.quote == turn.reply:
                store.append(entry(ReadingDone(habit=habit.id, judge=judge.name)))
                _improve(caller, judge, habit, settle(turn, answer.get(turn.id, ())))


def _as_it_stands(caller: Caller, item: Unread) -> Correction | None:
    db = caller.store.db
    said = records.records_of(db, item.habit) if waiting.is_unread(db, item) else []
    habit = records.summary(said, datetime.now(UTC)) if said else None
    excluded = habit and habit.cwd and caller.plugins.config.excludes(habit.cwd)
    return habit if habit and habit.quote and not excluded else None


def _improve(caller: Caller, judge: Judge, habit: Correction, verdicts: Sequence[Verdict]) -> None:
    """What the model leaves open stays as the grammar read it."""
    if lasting := [verdict for verdict in verdicts if verdict.lasting]:
        reading = max(lasting, key=lambda each: (bool(each.check), len(each.quote)))
        keep = [name for name in READ_FIELDS if getattr(reading, name) == getattr(_UNREAD, name)]
        if len(keep) < len(READ_FIELDS):
            edit = as_edit(reading, habit.id, judge.name, keep)
            caller.store.append(entry(edit, Where(project=habit.project)))
