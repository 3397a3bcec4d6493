"""When a judge is worth calling, and with what."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import attrs

from otw_events.base import Value

BATCH_TURNS = 20
BULK_CALLS_PER_DAY = 2
"""For words from files, of which one import may bring thousands."""
LONGEST_WAIT = timedelta(minutes=30)
FIRST_REST = timedelta(minutes=1)
LONGEST_REST = timedelta(hours=6)

# Failures that the turns themselves may have caused.
BLAMES_TURNS = frozenset({"bad-answer", "timed-out", "plugin-raised", "plugin-hung"})


@attrs.frozen(kw_only=True)
class Waiting(Value):
    """A queued turn."""

    turn: str
    time: datetime
    session: str
    urgent: bool = False
    soon: bool = False
    answered: bool = True
    """The agent is done with it, so what it did next is known."""
    failures: int = 0
    failed_at: datetime | None = None


def rest(failures: int) -> timedelta:
    """How long to wait after this many failures in a row."""
    return min(FIRST_REST * (1 << min(2 * (failures - 1), 20)), LONGEST_REST)


def next_batch(
    waiting: Sequence[Waiting],
    *,
    now: datetime,
    session: str,
    everything: bool = False,
    free: bool = False,
) -> list[Waiting]:
    """Pick the turns for one call, or none if no call is due. `session` is the latest one.

    A `free` judge does not wait out the failures of the judge that it stands in for.
    """
    ready = [
        turn
        for turn in waiting
        if everything
        or ((free or _has_rested(turn, now)) and (turn.answered or _is_pressing(turn, now)))
    ]
    due = (
        everything
        or len(ready) >= BATCH_TURNS
        or any(turn.soon or turn.session != session or _is_pressing(turn, now) for turn in ready)
    )
    if not (due and ready):
        return []
    # Turns that keep failing go last, in ever smaller batches, so that one cannot hold up the rest.
    ready.sort(key=lambda turn: (turn.failures, not turn.urgent, turn.time))
    suspicion = max(0, ready[0].failures - 1)
    alike = [turn for turn in ready if max(0, turn.failures - 1) == suspicion]
    return sorted(alike[: max(1, BATCH_TURNS >> 2 * suspicion)], key=lambda turn: turn.time)


def _has_rested(turn: Waiting, now: datetime) -> bool:
    return not turn.failed_at or now >= turn.failed_at + rest(turn.failures)


def _is_pressing(turn: Waiting, now: datetime) -> bool:
    return turn.urgent or now - turn.time >= LONGEST_WAIT
