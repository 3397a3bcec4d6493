"""Is it working? The figures come from events' data, so they outlast the expiry of text."""

import json
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import attrs

from otw.actions.workspace import Workspace
from otw.store.rows import from_ms, to_ms
from otw_policies.weeks import Rate, week_of, weeks_until

DEFAULT_WEEKS = 12

_COUNTED = (
    *("prompt.classified", "block.delivered", "call.sent_back", "check.overridden"),
    *("judge.called", "judge.answered", "judge.failed"),
)


@attrs.define
class Stats:
    since: date
    weeks: dict[date, Rate] = attrs.Factory(dict)
    """From the first week with a turn. Turns are a person's replies, captured live."""
    counts: Counter[str] = attrs.Factory(Counter)
    delivered: dict[str, int] = attrs.Factory(dict)
    """By habit, when it was first put in front of the agent."""
    repeated: Counter[str] = attrs.Factory(Counter)
    """By habit, how often the user said it again after that."""


def gather(space: Workspace, weeks: int, cwd: str | None) -> Stats:
    """With `cwd`, count only its project. Judge calls belong to none, and always count."""
    this_week = week_of(datetime.now(UTC))
    stats = Stats(this_week - timedelta(weeks=weeks - 1))
    start = to_ms(datetime.combine(stats.since, time(), UTC))
    projects = space.place(cwd).ids if cwd else None
    turns: dict[str, tuple[date, int]] = {}
    events = space.store.db.execute(
        f"SELECT type, time, project, data FROM events WHERE type IN {_COUNTED} AND time >= ?"
        " AND json_valid(data)",
        (start,),
    )
    for name, moment, project, body in events:
        if projects is None or project in projects or name.startswith("judge."):
            data = json.loads(body)
            _count(stats, name, moment, data)
            if name == "prompt.classified" and _is_captured_prompt(data):
                turns[data["turn"]] = week_of(from_ms(moment)), data.get("reply", True)

    replies = Counter(week for week, reply in turns.values() if reply)
    corrections: Counter[date] = Counter()
    for turn, habit, id_, said in space.store.db.execute(
        "SELECT turn, habit, id, said FROM corrections WHERE source = 'judge' AND NOT stated"
    ):
        if turn in turns:
            corrections[turns[turn][0]] += 1
            # The repeat itself gets a reminder, at the same moment and too late to count.
            if habit != id_ and stats.delivered.get(habit, said) < said:
                stats.repeated[habit] += 1
    shown = weeks_until(this_week, weeks, since=min(replies)) if replies else []
    stats.weeks = {week: Rate(corrections[week], replies[week]) for week in shown}
    return stats


def _is_captured_prompt(data: dict[str, Any]) -> bool:
    return data.get("author", "human") == "human" and bool(data.get("kept", True))


def _count(stats: Stats, name: str, moment: int, data: dict[str, Any]) -> None:
    counts = stats.counts
    if name == "prompt.classified":
        counts["prompts"] += data.get("author") != "machine"
    elif name == "block.delivered":
        counts["characters"] += data.get("chars", 0)
        for habit in (*data.get("standing", ()), *data.get("reminders", ())):
            stats.delivered.setdefault(habit, moment)
    elif name == "call.sent_back" and "habit" in data:
        counts["stops" if data.get("stop") else "calls"] += 1
        stats.delivered.setdefault(data["habit"], moment)
    elif name == "call.sent_back":
        counts["routing"] += 1
    else:
        counts[name] += 1
        counts["tokens"] += data.get("tokens", 0)
