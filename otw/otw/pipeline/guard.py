"""A tool call, or the end of a turn: does it go against a habit?"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from otw.pipeline import send_back
from otw.pipeline.window import deliver
from otw.store.queries.guards import Guard, guards
from otw_events.checks import CheckTracked
from otw_events.host import Reply, ToolRequested, TurnEnded
from otw_policies.checks.matching import meets, violates, watches

if TYPE_CHECKING:
    from otw.pipeline.visit import Visit

EARLIER_COMMANDS = 500


def handle(visit: Visit) -> Reply:
    event = visit.observed.event
    fresh = visit.observe(event)[1] is not None
    if isinstance(event, TurnEnded):
        return _stop(visit, event, fresh=fresh)
    assert isinstance(event, ToolRequested)
    reply = _call(visit, event, fresh=fresh)
    # After a compaction that no event could answer, the next call brings the brief back.
    window = visit.window
    if fresh and visit.accepts("context") and window.opened and not window.briefed:
        return reply.replace(context=deliver(visit).context)
    return reply


def _call(visit: Visit, call: ToolRequested, *, fresh: bool) -> Reply:
    if call.action == "subagent":
        routed = visit.config.routing and visit.accepts("send_back")
        return send_back.for_routing(visit, call) if routed else Reply()
    in_force = _in_force(visit) if call.action != "other" else []
    if any(guard.check.on in {"file", "finish"} for guard in in_force):
        call = _past_links(call, visit.observed.cwd, visit.place.root)
    broken = [guard for guard in in_force if _breaks(visit, guard, call)]
    reply = Reply()
    if broken and visit.accepts("send_back"):
        reply = send_back.for_habits(visit, broken, call=call, fresh=fresh)
    if not reply.send_back:
        _track(visit, in_force, call)
    return reply


def _past_links(call: ToolRequested, cwd: str, root: str) -> ToolRequested:
    """The root has had its links followed, so a path that seems to lie outside it may not."""

    def real(path: str) -> str:
        seems_outside = os.path.isabs(path) and not os.path.join(path, "").startswith(inside)
        return os.path.realpath(path) if seems_outside and "\0" not in path else path

    inside = os.path.join(root, "")
    changes = tuple(change.replace(path=real(change.path)) for change in call.changes)
    return call.replace(directory=real(call.directory or cwd), changes=changes)


def _stop(visit: Visit, ended: TurnEnded, *, fresh: bool) -> Reply:
    session = visit.session
    if not session.owing or ended.outcome != "done" or not visit.accepts("send_back"):
        return Reply()
    owing = session.owing
    if broken := [g for g in _in_force(visit) if g.check.on == "finish" and g.habit in owing]:
        return send_back.for_habits(visit, broken, ended=ended, fresh=fresh)
    return Reply()


def _in_force(visit: Visit) -> list[Guard]:
    return guards(visit.store.db, visit.reach) if visit.config.checks and visit.place.id else []


def _breaks(visit: Visit, guard: Guard, call: ToolRequested) -> bool:
    session, check = visit.session, guard.check
    if check.on == "finish":
        return False
    if not violates(check, call, root=visit.place.root, first_met=guard.habit in session.met):
        return False
    return not (check.first and _ran_before_the_habit(visit, guard))


def _ran_before_the_habit(visit: Visit, guard: Guard) -> bool:
    """Calls are tracked only for habits that exist. For a newer one, look at the commands kept."""
    earlier = visit.store.db.execute(
        "SELECT body, data FROM events JOIN texts USING (seq) WHERE seq >= ? AND session = ?"
        " AND type = 'tool.requested' AND field = 'command'"
        " AND seq < (SELECT min(seq) FROM corrections WHERE habit = ?) ORDER BY seq DESC LIMIT ?",
        (visit.session.began, visit.where.session, guard.habit, EARLIER_COMMANDS),
    ).fetchall()
    calls = (
        ToolRequested(action=json.loads(data)["action"], command=body) for body, data in earlier
    )
    return any(meets(guard.check, call) for call in calls)


def _track(visit: Visit, in_force: list[Guard], call: ToolRequested) -> None:
    """Note what `finish` and `first` wait for, where this call changes it."""
    session, owing, met = visit.session, set(), set()
    for habit, check, _ in in_force:
        if check.on == "finish":
            if habit not in session.owing and watches(check, call, root=visit.place.root):
                owing.add(habit)
            if (habit in session.owing or habit in owing) and meets(check, call):
                met.add(habit)
        elif check.first and habit not in session.met and meets(check, call):
            met.add(habit)
    if owing or met:
        visit.append(CheckTracked(owing=tuple(sorted(owing)), met=tuple(sorted(met))))
