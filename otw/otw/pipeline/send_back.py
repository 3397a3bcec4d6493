"""Send a call or a stop back, or put a call to the user.

Each agent's call is sent back once in a turn. The event's key enforces that, even in parallel.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from otw.pipeline import routing
from otw.pipeline.recall import render_within
from otw.pipeline.rulebook import Guard
from otw.pipeline.visit import Visit
from otw.pipeline.waiving import unwaived
from otw.pipeline.window import excess_of
from otw.store.queries import guards
from otw.store.queries.eligible import Eligible
from otw.store.queries.guards import Watch
from otw_events.checks import CallPutToUser, CallSentBack, CheckOverridden
from otw_events.host import Reply, ToolRequested, TurnEnded
from otw_events.values import Block, Quote
from otw_policies.recall.budgets import MAX_REMINDERS
from otw_policies.recall.quoting import abridge, frame, quote

OVERRIDES_TO_RETIRE = 3
NOTICE_CHARS = 80
ASKING_CHARS = 300


class Outcome(NamedTuple):
    reply: Reply = Reply()
    overridden: Sequence[str] = ()
    """The habits that the call overrides for the first time in this turn."""


def for_routing(visit: Visit, call: ToolRequested) -> Reply:
    reason = routing.objection(visit, call)
    if reason and visit.append(CallSentBack(), *_turn(visit)):
        notice = "otw sent a subagent call back, to have a model chosen for it."
        return Reply(send_back=frame(reason, "routing"), notice=notice)
    return Reply()


def for_call(visit: Visit, broken: Sequence[Guard], call: ToolRequested, *, fresh: bool) -> Outcome:
    """`fresh` is false for a copy of an event, which is no sign that the agent insists."""
    watches = _in_force(visit, broken)
    asking = [watch for watch in watches if watch.ask and visit.accepts("ask")]
    likeness = visit.store.digest(call.tool, call.command, call.directory, call.changes)
    sent, retried = [], []
    for watch in (watch for watch in watches if watch not in asking):
        event = CallSentBack(habit=watch.habit, likeness=likeness)
        if visit.append(event, watch.habit, visit.observed.agent, likeness, *_turn(visit)):
            sent.append(watch)
        elif watch.firm or watch.ask:
            if fresh:
                visit.append(event)
            sent.append(watch)
        else:
            retried.append(watch)
    if sent:
        block = Block(
            purpose="call",
            firm=any(watch.firm for watch in sent),
            ask=any(watch.ask for watch in sent),
        )
        return Outcome(_refuse(visit, block, sent))
    overridden = [watch.habit for watch in retried if fresh and _override(visit, watch)]
    return Outcome(_ask(visit, asking, fresh=fresh) if asking else Reply(), overridden)


def for_stop(visit: Visit, broken: Sequence[Guard], ended: TurnEnded, *, fresh: bool) -> Reply:
    sent, watches = [], _in_force(visit, broken)
    with visit.store.writing():
        for watch in watches:
            event = CallSentBack(habit=watch.habit, stop=True)
            once = (watch.habit, visit.observed.agent, *_turn(visit))
            # Whoever sent this stop back before, a second time could start a loop.
            if not ended.continued and visit.append(event, *once):
                sent.append(watch)
            elif fresh and visit.store.has(visit.key(event.type, *once)):
                _override(visit, watch)
    return _refuse(visit, Block(purpose="stop"), sent) if sent else Reply()


def _in_force(visit: Visit, broken: Sequence[Guard]) -> list[Watch]:
    """Each habit once, firm ones first, so that theirs are among the quotes that fit."""
    watches = {guard.habit: guard.watch for guard in unwaived(visit, broken)}
    return sorted(watches.values(), key=lambda watch: not (watch.firm or watch.ask))


def _refuse(visit: Visit, block: Block, sent: Sequence[Watch]) -> Reply:
    block = block.replace(first=not visit.window.introduced, reminders=_quotes(visit, sent))
    spoken, excess = visit.session.language, partial(excess_of, visit)
    shown = abridge(block.reminders[0].text, NOTICE_CHARS)
    return Reply(
        send_back=render_within(visit.plugins, block, spoken, excess)[0],
        notice=f'otw sent the {"turn" if block.purpose == "stop" else "call"} back: "{shown}"',
    )


def _ask(visit: Visit, asking: Sequence[Watch], *, fresh: bool) -> Reply:
    for watch in asking if fresh else ():
        visit.append(CallPutToUser(habit=watch.habit))
    said = " and ".join(f'"{abridge(each.text, ASKING_CHARS)}"' for each in _quotes(visit, asking))
    return Reply(ask=f"otw asks because of this habit: {said}")


def _quotes(visit: Visit, watches: Iterable[Watch]) -> tuple[Quote, ...]:
    """An import can hold the same words as two habits."""
    habits = Eligible(visit.store.db, visit.reach)
    distinct: dict[str, Quote] = {}
    for watch in watches:
        shown = quote(habits[watch.habit], visit.now)
        distinct.setdefault(shown.text, shown)
        if len(distinct) == MAX_REMINDERS:
            break
    return tuple(distinct.values())


def _turn(visit: Visit) -> tuple[str, str]:
    return visit.observed.turn, visit.session.turn


def _override(visit: Visit, watch: Watch) -> bool:
    """Note that the agent went ahead, and say whether it is the first time in this turn."""
    db, habit = visit.store.db, watch.habit
    retire = (
        not watch.firm
        and visit.accepts("notice")  # Or the user would not be told.
        and guards.overrides(db, habit) + 1 >= OVERRIDES_TO_RETIRE
        and not guards.is_about_safety(db, habit)
    )
    first = visit.append(CheckOverridden(habit=habit, retired=retire), habit, *_turn(visit))
    if not first:
        visit.append(CheckOverridden(habit=habit, again=True))
    return first
