"""Habits in words, for a terminal or the chat. Users' text is made printable here."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from otw.store.rows import GLOBAL
from otw_policies.checks.describing import describe, describe_enforcement
from otw_policies.recall.quoting import abridge, printable

if TYPE_CHECKING:
    from otw.actions.explain import Delivery
    from otw.store.queries.guards import Offer
    from otw.store.queries.records import Correction
    from otw_events.checks import Check

QUOTE_CHARS = 400
_SPANS = (
    (365 * 86_400, "year"),
    (30 * 86_400, "month"),
    (86_400, "day"),
    (3600, "hour"),
    (60, "minute"),
)


def quoted(text: str, limit: int = QUOTE_CHARS) -> str:
    return f'"{abridge(printable(text), limit)}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ago(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    if seconds < -60:
        return f"from {time:%Y-%m-%d}"
    spans = (counted(int(seconds // span), name) for span, name in _SPANS if seconds >= span)
    return next((f"{span} ago" for span in spans), "just now")


def tags(habit: Correction) -> list[str]:
    flags = {
        f"said {habit.count} times": habit.count > 1,
        "held": habit.held,
        "quarantined": habit.quarantined,
        "one-off": not habit.lasting,
        "global": habit.project == GLOBAL,
        "routine": habit.routine,
        "team": habit.voice == "team",
        "from a file": habit.voice in {"file", "agent"},
        "always": habit.always,
        "pinned": habit.pinned,
        "check off" if habit.check_off else "firm check" if habit.firm else "check": habit.check,
    }
    return [habit.kind, ago(habit.time), *(tag for tag, holds in flags.items() if holds)]


def habit_line(habit: Correction) -> str:
    return f"{habit.id}  {quoted(habit.quote)}  ({', '.join(tags(habit))})"


def describe_check(check: Check) -> str:
    return printable(describe(check))


def describe_offer(offer: Offer) -> str:
    return (
        f"{describe_check(offer.check)}. That would have interrupted {offer.stopped:,} of"
        f" {counted(offer.turns, 'past turn')} that you did not object to."
    )


def describe_end(until: datetime) -> str:
    end = until.astimezone()
    if end.hour or end.minute:
        return f"It ends on {end:%Y-%m-%d at %H:%M}."
    return f"Its last day is {end - timedelta(days=1):%A, %Y-%m-%d}."


def enforcement(habit: Correction) -> str:
    """What a habit stops or, if it stops nothing, how to make it."""
    checks = [habit.check] if habit.check and not habit.check_off else []
    said = printable(describe_enforcement(checks, habit.paths, habit.near, ask=habit.ask))
    if habit.until:
        said += f" {describe_end(habit.until)}"
    if checks:
        return said
    ways = "--check-on" if habit.check else "--starts COMMAND` or `--files GLOB"
    return f"{said} To enforce it: `otw edit {habit.id} {ways}`."


def describe_delivery(delivery: Delivery | None) -> str:
    if delivery is None:
        return "otw has seen no prompt in this project yet."
    prompt = f" {quoted(delivery.prompt, 80)}" if delivery.prompt else ""
    lines = [f"The last prompt{prompt} came from {delivery.host}, {ago(delivery.time)}."]
    sections = {
        "The standing brief:": [habit_line(habit) for habit in delivery.standing],
        "Reminders:": [f"{score:.2f}  {habit_line(habit)}" for habit, score in delivery.reminders],
        "Sent back during the turn for:": [habit_line(habit) for habit in delivery.sent_back],
    }
    for title, rows in sections.items():
        lines += [title, *(f"  {row}" for row in rows)] if rows else []
    if not (delivery.standing or delivery.reminders):
        lines.append("It got no new quotes.")
    if delivery.earlier:
        lines.append(f"Its window had {counted(delivery.earlier, 'habit')} already.")
    return "\n".join(lines)
