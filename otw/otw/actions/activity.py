"""What each recent prompt and call got, and why."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import attrs

from otw.actions import habits
from otw.actions.story import call_before
from otw.actions.workspace import Workspace
from otw.store import reading
from otw.store.queries import moments
from otw.store.queries.records import Correction
from otw_events.checks import CallPutToUser, CallSentBack, CheckOverridden
from otw_events.delivery import BlockDelivered, PromptClassified
from otw_events.extending import Record
from otw_events.host import ToolRequested
from otw_policies.judging.turns import describe_call

PAGE = 15
NAMED = 6
"""A brief names only its first habits. The same goes for calls that nothing happened to."""

_CHECKED = {
    CallSentBack.type: "sent_back",
    CallPutToUser.type: "asked",
    CheckOverridden.type: "overridden",
}


@attrs.frozen(kw_only=True)
class Step:
    what: str
    """`brief`, `reminder`, `near`, `learned`, `routing`, or what a check did."""
    habits: Sequence[Correction] = ()
    """Those that have not been forgotten since."""
    more: int = 0
    score: float | None = None
    call: str = ""
    stop: bool = False


@attrs.frozen(kw_only=True)
class Exchange:
    seq: int
    time: datetime
    host: str
    project: str
    prompt: str
    """Empty if it was not kept, or has expired."""
    steps: Sequence[Step]
    calls: int
    last_calls: Sequence[str]


def recent(space: Workspace, before: int = reading.END) -> list[Exchange]:
    """Newest first, in every project."""
    return [
        _exchange(space, record, record.event.turn)
        for record in moments.latest_prompts(space.store.db, before, PAGE)
        if isinstance(record.event, PromptClassified)
    ]


def _exchange(space: Workspace, prompt: Record, turn: str) -> Exchange:
    db = space.store.db
    during = moments.rest_of_turn(db, prompt, [BlockDelivered.type, ToolRequested.type, *_CHECKED])
    # Some hosts take the brief as the session opens, before any prompt.
    earlier = moments.last_before(db, prompt, [BlockDelivered.type, PromptClassified.type])
    if earlier and isinstance(earlier.event, BlockDelivered) and _opens_window(earlier.event):
        during.insert(0, earlier)
    learned = [
        Step(what="learned", habits=[habit])
        for habit in habits.summaries(space, moments.habits_from(db, turn))
    ]
    calls = [each.event for each in during if isinstance(each.event, ToolRequested)]
    return Exchange(
        seq=prompt.seq,
        time=prompt.time,
        host=prompt.host,
        project=prompt.project,
        prompt=space.store.texts(reading.seq_of(db, turn) or 0).get("text", ""),
        steps=[*learned, *(step for record in during for step in _steps(space, record))],
        calls=len(calls),
        last_calls=[describe_call(c) for c in calls[-NAMED:] if c.command or c.changes or c.tool],
    )


def _opens_window(block: BlockDelivered) -> bool:
    return block.brief and not block.turn


def _steps(space: Workspace, record: Record) -> Iterator[Step]:
    def found(ids: Iterable[str]) -> list[Correction]:
        return list(habits.summaries(space, list(ids)))

    match event := record.event:
        case BlockDelivered():
            if event.standing:
                more = len(event.standing[NAMED:])
                yield Step(what="brief", habits=found(event.standing[:NAMED]), more=more)
            scores = dict(zip(event.reminders, event.scores, strict=False))
            for habit in found(event.reminders):
                if habit.id in event.near:
                    yield Step(what="near", habits=[habit], call=call_before(space, record))
                else:
                    yield Step(what="reminder", habits=[habit], score=scores.get(habit.id))
        case CallSentBack() | CallPutToUser() | CheckOverridden():
            stop = isinstance(event, CallSentBack) and event.stop
            yield Step(
                what=_CHECKED[event.type] if event.habit else "routing",
                habits=found([event.habit]),
                call="" if stop else call_before(space, record),
                stop=stop,
            )
