"""A tool call, or the end of a turn: does it go against a habit?"""

import os
from functools import partial

from otw.pipeline import nearby, send_back
from otw.pipeline.checkout import Checkout
from otw.pipeline.rulebook import Guard, rulebook
from otw.pipeline.tracking import Ledger
from otw.pipeline.visit import Visit
from otw.pipeline.window import deliver
from otw.store.queries.guards import is_off
from otw_events.host import Reply, ToolFinished, ToolRequested, TurnEnded
from otw_policies.checks.calls import Call, read_call
from otw_policies.checks.index import keys_of
from otw_policies.checks.kinds import Marks
from otw_policies.checks.texts import Answer


def handle(visit: Visit, event: ToolRequested | ToolFinished | TurnEnded) -> Reply:
    fresh = visit.observe(event)[1] is not None
    if isinstance(event, TurnEnded):
        return _stop(visit, event, fresh=fresh)
    # After a compaction that no event could answer, the next call brings the brief back.
    window = visit.window
    lacks_brief = fresh and visit.accepts("context") and window.opened and not window.briefed
    brief = deliver(visit).context if lacks_brief else ""
    if isinstance(event, ToolFinished):
        reply = _finished(visit, event, fresh=fresh, beside=brief)
    else:
        reply = _requested(visit, event, fresh=fresh, beside=brief)
    return reply.replace(context="\n\n".join(filter(None, (brief, reply.context))))


def _requested(visit: Visit, request: ToolRequested, *, fresh: bool, beside: str) -> Reply:
    if request.action == "subagent":
        routed = visit.config.routing and visit.accepts("send_back")
        return send_back.for_routing(visit, request) if routed else Reply()
    book = rulebook(visit)
    if not (book.guards or book.cues):
        return Reply()
    call, ledger = read_call(request, _scene(visit)), Ledger(visit)
    concerned = book.at_calls.find(keys_of(call)) if visit.config.checks else []
    broken, after = _match(concerned, call, ledger)
    broken = book.with_twins(broken, partial(is_off, visit.store.db))
    outcome = send_back.Outcome()
    if broken and visit.accepts("send_back"):
        outcome = send_back.for_call(visit, broken, request, fresh=fresh)
    if outcome.reply.send_back or not fresh:
        return outcome.reply
    ledger.note(request, after, outcome.overridden)
    seen = {guard.habit for guard in broken}
    return outcome.reply.replace(context=nearby.deliver(visit, call, skip=seen, beside=beside))


def _match(
    guards: list[Guard], call: Call, ledger: Ledger
) -> tuple[list[Guard], dict[Guard, Marks]]:
    """The guards that the call breaks, and the marks that it changes if it runs."""
    broken, after = [], {}
    for guard in guards:
        before = ledger.marks(guard)
        reason, marks = guard.rule.on_call(call, before)
        if marks != before:
            after[guard] = marks
        if ledger.is_newer_than_the_session(guard) and guard.rule.depends_on_the_past(call):
            reason, _ = guard.rule.on_call(call, ledger.marks_from_the_start(guard))
        if reason:
            broken.append(guard)
    return broken, after


def _finished(visit: Visit, finished: ToolFinished, *, fresh: bool, beside: str) -> Reply:
    """Some hosts take context only now, and say again what the call was."""
    request = visit.observed.request
    if finished.failed and fresh:
        Ledger(visit).take_back(finished.call, request)
    if not (request and visit.accepts("context") and rulebook(visit).cues):
        return Reply()
    return Reply(context=nearby.deliver(visit, read_call(request, _scene(visit)), beside=beside))


def _stop(visit: Visit, ended: TurnEnded, *, fresh: bool) -> Reply:
    if ended.outcome != "done" or not (visit.config.checks and visit.accepts("send_back")):
        return Reply()
    # A subagent answers its parent, and not the user.
    answer = Answer("" if visit.observed.agent else ended.answer)
    book, ledger, scene = rulebook(visit), Ledger(visit), _scene(visit)
    owing = (book.at_finish[id_] for id_ in visit.session.marks if id_ in book.at_finish)
    unmet = (
        guard
        for guard in (*owing, *book.at_answers)
        if guard.rule.on_stop(answer, ledger.marks(guard), scene)
        and guard.rule.on_stop(answer, ledger.marks_from_the_start(guard), scene)
    )
    broken = book.with_twins(unmet, partial(is_off, visit.store.db))
    return send_back.for_stop(visit, broken, ended, fresh=fresh) if broken else Reply()


def _scene(visit: Visit) -> Checkout:
    return Checkout(visit.place.root, visit.observed.cwd, os.environ)
