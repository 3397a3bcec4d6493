"""Judge the queue, within the daily cap, and record what the judges find."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, partial

import attrs

from otw.learning.judges import Judge, calls_left, has_calls_to_spare, judge_for, stand_in
from otw.learning.lessons import Lesson, learn, let_lapse, proven
from otw.learning.queued import as_waiting, objection, place_of, rebuild_turn, triage
from otw.learning.rechecking import kept_past, recheck
from otw.learning.recording import Recorder, withdrawal
from otw.learning.remembering import remember
from otw.plugin_host.registry import Plugins
from otw.store import indexes
from otw.store.log import Store
from otw.store.projections import places
from otw.store.queries import evidence, waiting
from otw.store.queries.waiting import Queued
from otw.store.rows import Entry, entry, from_ms
from otw.worker.calling import Caller, Outcome, is_paused
from otw.worker.readings import due_readings, improve_readings
from otw_events.judging import Turn, TurnJudged
from otw_policies.habits.earning import Earned
from otw_policies.judging import spend
from otw_policies.judging.looking_back import look_back
from otw_policies.judging.verdicts import settle_call

__all__ = ["Outcome", "is_due", "judge_queue"]


@attrs.frozen
class _Batch:
    """Turns of one project, host and provider."""

    judge: Judge
    items: Sequence[Queued]


def judge_queue(
    store: Store,
    plugins: Plugins,
    outcome: Outcome,
    *,
    everything: bool,
    progress: Callable[[int], object],
) -> None:
    triage(store, plugins)
    caller = Caller(store, plugins, outcome, everything)
    judges = cache(partial(judge_for, plugins))
    tried: set[tuple[str, str]] = set()
    while not outcome.stopped and (batch := _next(caller, judges, tried)):
        tried.update((item.turn, batch.judge.name) for item in batch.items)
        _judge(caller, batch)
        if not outcome.stopped:
            indexes.catch_up(store, plugins)
        progress(len({turn for turn, _ in tried}))
    improve_readings(caller)
    if not outcome.stopped:
        let_lapse(store, plugins.config.keep_days)
        recheck(store)


def is_due(store: Store, plugins: Plugins) -> bool:
    """Whether `judge_queue` would call a judge now, once the queue has been triaged."""
    caller = Caller(store, plugins, Outcome(seen=0), everything=False)
    batch = _next(caller, cache(partial(judge_for, plugins)), set())
    return bool(batch or next(due_readings(caller), None))


def _next(
    caller: Caller, judges: Callable[[str, str], Judge], tried: set[tuple[str, str]]
) -> _Batch | None:
    store, plugins, paused = caller.store, caller.plugins, caller.store.pauses()
    groups: dict[tuple[str, str, str], list[Queued]] = {}
    for item in waiting.queued(store.db):
        if item.state != "new" and not is_paused(store, item.project, paused):
            groups.setdefault((item.host, item.provider, item.project), []).append(item)
    again = caller.everything or has_calls_to_spare(store, plugins)
    # So that the last calls of the day go to what the user is waiting for.
    for group in sorted(groups.values(), key=lambda each: all(i.state != "now" for i in each)):
        judge = judges(group[0].host, group[0].provider)
        if caller.is_down(judge) and (
            caller.is_awaited(judge) or caller.is_down(judge := stand_in(plugins))
        ):
            continue
        items = {
            item.turn: item
            for item in group
            if (item.turn, judge.name) not in tried
            and (item.state != "provisional" or (again and not judge.standing_in))
        }
        chosen = spend.next_batch(
            [as_waiting(store, item) for item in items.values()],
            now=datetime.now(UTC),
            session=waiting.latest_session(store.db),
            everything=caller.everything,
            free=judge.is_free,
        )
        if chosen and (judge.is_free or calls_left(store, plugins)):
            return _Batch(judge, [items[turn.turn] for turn in chosen])
        caller.outcome.capped |= bool(chosen)
    return None


def _judge(caller: Caller, batch: _Batch) -> None:
    store, plugins, judge = caller.store, caller.plugins, batch.judge
    turns = [turn for item in batch.items if (turn := _prepare(store, plugins, item))]
    if not turns:
        return
    place = place_of(store, batch.items[-1])
    # A turn that is judged again must not be taken for a repeat of its own first verdict.
    own = evidence.rest_on(store.db, [turn.id for turn in turns])
    memory = remember(store, plugins, judge, place, turns, own)
    turns = look_back(turns, memory, judge.most_earlier)
    if (answer := caller.call(judge, turns)) is None:
        return
    settled = settle_call(turns, answer)
    objected = [id_ for id_, found in settled.items() if found]
    past = cache(partial(kept_past, store, place.ids, place.root, objected=objected))
    verdicts = {
        turn.id: [proven(verdict, turn, past) for verdict in settled[turn.id]]
        for turn in turns
        if turn.id in settled
    }
    with store.writing():
        if not caller.conclude(judge, tuple(turn.id for turn in turns if turn.id not in answer)):
            if caller.capture_ended:
                store.append(*(_revoked(item) for item in batch.items))
            return
        recorder = Recorder(store, "judge", judge.name, approve=plugins.config.approve)
        for item in batch.items:
            if item.turn in verdicts and (turn := _as_it_stands(store, item)):
                judged = TurnJudged(turn=item.turn, judge=judge.name, provisional=judge.standing_in)
                store.append(entry(judged, item.where))
                caller.outcome.judged += 1
                caller.outcome.recorded += _record(caller, recorder, item, turn, verdicts[turn.id])


def _prepare(store: Store, plugins: Plugins, item: Queued) -> Turn | None:
    if any(map(plugins.config.excludes, places.directories(store.db, item.session, item.project))):
        store.append(_revoked(item))
        return None
    return _as_it_stands(store, item)


def _revoked(item: Queued) -> Entry:
    return entry(TurnJudged(turn=item.turn, dropped="revoked"), item.where)


def _as_it_stands(store: Store, item: Queued) -> Turn | None:
    """Asked again after the call, so that nothing that was erased meanwhile is written back."""
    if not waiting.is_queued(store.db, item.turn):
        return None
    rebuilt = rebuild_turn(store, item)
    if dropped := objection(store, item, rebuilt):
        store.append(dropped)
    stands = not (dropped or is_paused(store, item.project, store.pauses()))
    return rebuilt.turn if rebuilt and stands else None


def _record(
    caller: Caller, recorder: Recorder, item: Queued, turn: Turn, verdicts: Sequence[Earned]
) -> int:
    store, keep_days = caller.store, caller.plugins.config.keep_days
    if item.state == "provisional":
        if evidence.was_edited(store.db, item.turn, item.seq):
            return 0  # The user has had the last word on the first verdict.
        store.append(*withdrawal(store, item.turn, item.where))
    lesson = Lesson(
        turn=turn,
        where=item.where,
        place=place_of(store, item),
        said=from_ms(item.time),
        provider=item.provider,
    )
    made = 0
    for verdict, offer in (each for each in verdicts if each.verdict.quote in turn.reply):
        earlier = evidence.candidates_of(store.db, verdict.again)
        sources = (turn.reply, turn.request, *(each.quote for each in earlier))
        about = verdict.about if any(verdict.about in source for source in sources) else ""
        earned = Earned(verdict.replace(about=about), offer)
        made += bool(learn(recorder, lesson, earned, earlier, keep_days))
    return made
