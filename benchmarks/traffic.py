"""Made-up events in the proportions of real use, for the benchmarks of the store."""

import random
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count

from otw.store.rows import Entry, Where, entry
from otw_events.base import Event
from otw_events.delivery import BlockDelivered, PromptClassified, TurnQueued
from otw_events.habits import CorrectionRecorded
from otw_events.host import PromptSubmitted, ToolFinished, ToolRequested, TurnEnded, WindowOpened
from otw_events.judging import TurnJudged, TurnTriaged
from otw_events.places import PlaceResolved
from otw_events.session import NoticeShown

PROJECTS = 8
TURNS_A_SESSION = 12
CALLS_A_TURN = 6
TURNS_A_CORRECTION = 15
HABITS_A_BRIEF = 40
TEXT = "the totals in the cart are off by one when a coupon applies, so check the rounding " * 20


def daily_use(start: datetime, events_a_day: int) -> Iterator[Entry]:
    """Endless sessions, one after another."""
    chance, step = random.Random(1), timedelta(days=1) / events_a_day
    clock = (start + step * n for n in count())
    projects: dict[str, list[str]] = {_hex(chance): [] for _ in range(PROJECTS)}
    while True:
        project = chance.choice(list(projects))
        where = Where("claude", str(uuid.UUID(int=chance.getrandbits(128))), "", project)
        for event, key in _session(chance, project, projects[project]):
            yield entry(event, where, key=key, time=next(clock))


def imported() -> Iterator[Entry]:
    chance = random.Random(1)
    projects = [_hex(chance) for _ in range(PROJECTS)]
    while True:
        record = _correction(chance).replace(source="import")
        yield entry(record, Where(project=chance.choice(projects)), key=_hex(chance))


def _session(
    chance: random.Random, project: str, habits: list[str]
) -> Iterator[tuple[Event, str | None]]:
    yield PlaceResolved(keys=(project,), place=_hex(chance), root="/home/me/shop"), None
    yield WindowOpened(source="startup"), _hex(chance)
    yield BlockDelivered(standing=tuple(habits[-HABITS_A_BRIEF:]), brief=True, chars=6000), None
    for _ in range(TURNS_A_SESSION):
        turn = _hex(chance)
        yield PromptSubmitted(text=TEXT[:250]), turn
        yield PromptClassified(turn=turn, digest=_hex(chance), language="en"), None
        yield TurnQueued(turn=turn), None
        reminders = tuple(chance.sample(habits, min(3, len(habits))))
        yield BlockDelivered(reminders=reminders, scores=(0.41, 0.32, 0.23), turn=turn), None
        yield TurnTriaged(turn=turn), None
        if not chance.randrange(TURNS_A_CORRECTION):
            record = _correction(chance).replace(turn=turn, judge="claude")
            habits.append(record.id)
            yield record, None
            yield NoticeShown(about=(1,)), _hex(chance)
        yield TurnJudged(turn=turn, judge="claude"), None
        for _ in range(CALLS_A_TURN):
            call = f"toolu_{chance.getrandbits(96):024x}"
            asked = ToolRequested(action="command", call=call, tool="Bash", command=TEXT[:250])
            yield asked, _hex(chance)
            yield ToolFinished(call=call), _hex(chance)
        yield TurnEnded(answer=TEXT[:800]), _hex(chance)


def _correction(chance: random.Random) -> CorrectionRecorded:
    id_ = f"c{chance.getrandbits(40):010x}"
    return CorrectionRecorded(
        id=id_,
        habit=id_,
        said=datetime(2026, 1, 1, tzinfo=UTC),
        quote=f"use tool{id_} for that, never the old script",
        request=TEXT[:200],
        cwd="/home/me/shop",
        cues=("add a package", "run a script"),
        digest=_hex(chance),
        kind="tooling",
    )


def _hex(chance: random.Random) -> str:
    return f"{chance.getrandbits(64):016x}"
