"""Send a call or a stop back, once per turn. The event's key enforces that, even in parallel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.pipeline import routing
from otw.pipeline.recall import render
from otw.pipeline.waiving import unwaived
from otw.store.queries import guards
from otw.store.queries.eligible import Eligible
from otw_events.checks import CallSentBack, CheckOverridden
from otw_events.host import Reply
from otw_events.values import Block
from otw_policies.recall.budgets import MAX_REMINDERS
from otw_policies.recall.quoting import frame, quote, shorten

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.pipeline.visit import Visit
    from otw_events.host import ToolRequested, TurnEnded

OVERRIDES_TO_RETIRE = 3
NOTICE_CHARS = 80


def for_routing(visit: Visit, call: ToolRequested) -> Reply:
    reason = routing.objection(visit, call)
    if reason and visit.append(CallSentBack(), *_turn(visit)):
        notice = "otw sent a subagent call back, to have a model chosen for it."
        return Reply(send_back=frame(reason, "routing"), notice=notice)
    return Reply()


def for_habits(
    visit: Visit,
    broken: Sequence[guards.Guard],
    *,
    fresh: bool,
    call: ToolRequested | None = None,
    ended: TurnEnded | None = None,
) -> Reply:
    """`fresh` is false for a copy of an event, which is no sign that the agent insists."""
    broken = unwaived(visit, broken)
    habits = Eligible(visit.store.db, visit.reach)
    firm = {guard.habit for guard in broken if guard.firm}
    likeness = visit.store.digest(call.command, *(c.path for c in call.changes)) if call else ""
    sent, retired = [], []
    for habit in dict.fromkeys(guard.habit for guard in broken):
        event = CallSentBack(habit=habit, stop=ended is not None, likeness=likeness)
        once = (habit, event.stop, *_turn(visit))
        # Whoever sent this stop back before, a second time could start a loop.
        if not (ended and ended.continued) and visit.append(event, *once):
            sent.append(habit)
        elif habit in firm and not ended:
            if fresh:
                visit.append(event)
            sent.append(habit)
        elif fresh and _was_sent_back(visit, visit.key(event.type, *once), likeness):
            retired += [habit] * _override(visit, habit, may_retire=habit not in firm)
    quotes = {habit: quote(habits[habit], visit.now) for habit in (*sent, *retired)}
    if not sent:
        notices = (_RETIRED.format(shorten(quotes[habit].text, NOTICE_CHARS)) for habit in retired)
        return Reply(notice=" ".join(notices))
    distinct = {quotes[habit].text: quotes[habit] for habit in sent}
    block = Block(
        purpose="stop" if ended else "call",
        first=not visit.window.introduced,
        reminders=tuple(distinct.values())[:MAX_REMINDERS],
        firm=not ended and not firm.isdisjoint(sent),
    )
    shown = shorten(block.reminders[0].text, NOTICE_CHARS)
    return Reply(
        send_back=render(visit.plugins, block, visit.session.language),
        notice=f'otw sent the {"turn" if ended else "call"} back: "{shown}"',
    )


_RETIRED = (
    'otw switched off the check for "{}": the agent overrode it in three turns running.'
    " `otw review` can switch it on again."
)


def _turn(visit: Visit) -> tuple[str, str]:
    return visit.observed.turn, visit.session.turn


def _was_sent_back(visit: Visit, key: str, likeness: str) -> bool:
    """Another call may have been made beside that one, before the agent saw the quote."""
    query = "SELECT coalesce(json_extract(data, '$.likeness'), '') FROM events WHERE key = ?"
    return visit.store.db.execute(query, (key,)).fetchall() == [(likeness,)]


def _override(visit: Visit, habit: str, *, may_retire: bool) -> bool:
    """Note that the agent went ahead, and say whether that retired the check."""
    db = visit.store.db
    retire = (
        may_retire
        and guards.overrides(db, habit) + 1 >= OVERRIDES_TO_RETIRE
        and not guards.is_about_safety(db, habit)
    )
    return (
        visit.append(CheckOverridden(habit=habit, retired=retire), habit, *_turn(visit)) and retire
    )
