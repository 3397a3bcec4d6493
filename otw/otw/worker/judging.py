"""Judge the queue, within the daily cap, and record what the judges find."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import attrs

from otw import config
from otw.learning.judges import (
    LOCAL,
    ask,
    book_call,
    calls_left,
    failure,
    judge_for,
    require_ready,
    with_nearest_habits,
)
from otw.learning.queued import Queued, objection, queued, rebuild_turn, triage
from otw.learning.recording import Recorder, withdrawal
from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import Plugin, Plugins
from otw.store import indexes
from otw.store.log import Store
from otw.store.projections import places, queue
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import Reach
from otw.store.rows import entry, from_ms, to_ms
from otw_events.judging import (
    JudgeAnswered,
    Turn,
    TurnJudged,
    Verdict,
)
from otw_policies.judging import spend
from otw_policies.judging.verdicts import settle


@attrs.define
class Outcome:
    seen: int
    """The last event that was in the log when the work began."""
    judged: int = 0
    recorded: int = 0
    failures: dict[str, str] = attrs.Factory(dict)
    """By judge, why it failed."""
    capped: bool = False
    stopped: bool = False
    """The config or the store changed under a call, whose verdicts were therefore dropped."""


@attrs.frozen
class _Batch:
    judge: Plugin
    items: Sequence[Queued]
    provisional: bool


def judge_queue(
    store: Store,
    plugins: Plugins,
    outcome: Outcome,
    *,
    everything: bool,
    progress: Callable[[int], object],
) -> None:
    triage(store, plugins)
    tried: set[str] = set()
    while not outcome.stopped and (batch := _next(store, plugins, outcome, tried, everything)):
        tried.update(item.turn for item in batch.items)
        _judge(store, plugins, batch, outcome)
        if not outcome.stopped:
            indexes.catch_up(store, plugins)
        progress(len(tried))


def _next(
    store: Store, plugins: Plugins, outcome: Outcome, tried: set[str], everything: bool
) -> _Batch | None:
    now, paused = datetime.now(UTC), store.pauses()
    resting = {} if everything else queue.resting(store.db)
    by_host: dict[str, dict[str, Queued]] = {}
    for item in queued(store):
        if item.turn not in tried and item.state != "new" and not _is_paused(store, item, paused):
            by_host.setdefault(item.host, {})[item.turn] = item
    # Turns that have a verdict already leave half of the day's calls to those that have none.
    sparing = 2 * calls_left(store, plugins) <= plugins.config.judge_calls_per_day
    for host, items in by_host.items():
        judge, standing_in = judge_for(plugins, host)
        if judge.name in outcome.failures or resting.get(judge.name, (0, "", 0))[2] > to_ms(now):
            continue
        waiting = [
            item.as_waiting()
            for item in items.values()
            if item.state != "provisional" or not (standing_in or (sparing and not everything))
        ]
        free = judge.name == LOCAL
        chosen = spend.next_batch(
            waiting, now=now, session=_latest_session(store), everything=everything or free
        )
        if chosen and (free or not _is_capped(store, plugins, outcome)):
            return _Batch(judge, [items[turn.turn] for turn in chosen], standing_in)
    return None


def _is_paused(store: Store, item: Queued, paused: set[str]) -> bool:
    return bool(paused) and not paused.isdisjoint(("", *places.keys_of(store.db, item.project)))


def _is_capped(store: Store, plugins: Plugins, outcome: Outcome) -> bool:
    outcome.capped = not calls_left(store, plugins)
    return outcome.capped


def _latest_session(store: Store) -> str:
    found = store.db.execute(
        "SELECT session FROM events WHERE type IN ('prompt.submitted', 'window.opened')"
        " ORDER BY seq DESC LIMIT 1"
    ).fetchall()
    return found[0][0] if found else ""


def _judge(store: Store, plugins: Plugins, batch: _Batch, outcome: Outcome) -> None:
    judge = batch.judge
    turns = {item.turn: turn for item in batch.items if (turn := _prepare(store, plugins, item))}
    if not turns:
        return
    try:
        require_ready(judge)
        if not book_call(store, plugins, judge, len(turns)):
            outcome.capped = True
            return
        verdicts = ask(plugins, judge, list(turns.values()))
    except Unavailable as error:
        outcome.failures[judge.name] = error.reason
        outcome.stopped = not store.is_in_place()
        if not outcome.stopped:
            store.append(entry(failure(store, judge, error.reason, tuple(turns))))
        return
    if not store.is_in_place():
        outcome.stopped = True
        return
    with store.writing():
        left_out = tuple(turn for turn in turns if turn not in verdicts)
        store.append(entry(JudgeAnswered(judge=judge.name, tokens=judge.tokens, turns=left_out)))
        if _is_revoked(store, plugins, batch):
            outcome.stopped = True
            return
        recorder = Recorder(store, "judge", judge.name, approve=plugins.config.approve)
        for item in batch.items:
            if item.turn in verdicts and _still_stands(store, item):
                outcome.judged += 1
                outcome.recorded += _record(
                    store, recorder, item, turns[item.turn], verdicts[item.turn]
                )
                judged = TurnJudged(turn=item.turn, judge=judge.name, provisional=batch.provisional)
                store.append(entry(judged, item.where))


def _prepare(store: Store, plugins: Plugins, item: Queued) -> Turn | None:
    if any(map(plugins.config.excludes, places.directories(store.db, item.session, item.project))):
        store.append(entry(TurnJudged(turn=item.turn, dropped="revoked"), item.where))
        return None
    rebuilt = rebuild_turn(store, item)
    if dropped := objection(store, item, rebuilt):
        store.append(dropped)
    if dropped or not rebuilt:
        return None
    reach = Reach(_place(store, item).ids, to_ms(datetime.now(UTC)))
    turn = with_nearest_habits(plugins, Eligible(store.db, reach), rebuilt.turn)
    # A turn that is judged again must not be taken for a repeat of its own first verdict.
    own = store.db.execute("SELECT id FROM corrections WHERE turn = ?", (item.turn,)).fetchall()
    return turn.replace(habits=tuple(h for h in turn.habits if (h.id,) not in own or h.count > 1))


def _place(store: Store, item: Queued) -> places.Place:
    root = places.last_root(store.db, item.session, item.project)
    return places.with_keys(store.db, [item.project], root) if item.project else places.Place()


def _is_revoked(store: Store, plugins: Plugins, batch: _Batch) -> bool:
    """After a change of config the turns wait to be judged under it, unless capture is now off."""
    try:
        settings = config.load(store.home)
    except config.ConfigInvalid:
        return True
    if not settings.capture:
        revoked = (entry(TurnJudged(turn=i.turn, dropped="revoked"), i.where) for i in batch.items)
        store.append(*revoked)
    return settings.values != plugins.config.values


def _still_stands(store: Store, item: Queued) -> bool:
    """The turn may have been forgotten, undone or paused while the judge thought."""
    if not store.db.execute("SELECT 1 FROM queue WHERE turn = ?", (item.turn,)).fetchall():
        return False
    if dropped := objection(store, item, rebuild_turn(store, item)):
        store.append(dropped)
    return not (dropped or _is_paused(store, item, store.pauses()))


def _record(
    store: Store, recorder: Recorder, item: Queued, turn: Turn, verdicts: Sequence[Verdict]
) -> int:
    if item.state == "provisional":
        if _was_edited(store, item):
            return 0  # The user has had the last word on the first verdict.
        store.append(*withdrawal(store, item.turn, item.where))
    # Rebuilt now, so that no excerpt that was erased during the call is written back.
    fresh = rebuild_turn(store, item)
    turn = fresh.turn.replace(habits=turn.habits) if fresh else turn
    place = _place(store, item)
    settled = settle(turn, verdicts, root=place.root)
    for verdict in settled:
        recorder.record(turn, verdict, item.where, place, from_ms(item.time))
    return len(settled)


def _was_edited(store: Store, item: Queued) -> bool:
    found = store.db.execute(
        "SELECT 1 FROM events WHERE seq > ? AND type = 'habit.edited'"
        " AND json_extract(data, '$.habit') IN (SELECT habit FROM corrections WHERE turn = ?)",
        (item.seq, item.turn),
    )
    return bool(found.fetchall())
