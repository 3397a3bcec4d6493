"""One host event, from top to bottom."""

from contextlib import suppress

from otw.pipeline import guard, news, prompt, window
from otw.pipeline.tracking import Ledger
from otw.pipeline.visit import Visit
from otw.plugin_host.registry import PluginFault
from otw.store.projections import notices
from otw_events.host import PromptSubmitted, Reply, ToolFinished, ToolRequested, TurnEnded
from otw_events.session import FaultNoted, TranscriptNoted


def handle(visit: Visit) -> Reply:
    """Record the event, answer it, and add what the user has yet to be told."""
    reply = Reply()
    with suppress(PluginFault):
        reply = _answer(visit)
    if visit.observed.transcript and visit.config.capture:
        since = visit.session.watched_since
        visit.append(TranscriptNoted(path=visit.observed.transcript, since=since))
    for fault in visit.plugins.faults:
        visit.append(FaultNoted(code=fault.code, owner=fault.owner), fault.code, fault.owner)
    return _with_news(visit, reply)


def _answer(visit: Visit) -> Reply:
    event = visit.observed.event
    if isinstance(event, PromptSubmitted):
        if event.via == "feedback" and event.call:  # The user rejected that call.
            Ledger(visit).take_back(event.call, None)
        return prompt.handle(visit)
    if isinstance(event, ToolRequested | ToolFinished | TurnEnded):
        return guard.handle(visit, event)
    _, key = visit.observe(event)
    return window.deliver(visit) if key and visit.accepts("context") else Reply()


def _with_news(visit: Visit, reply: Reply) -> Reply:
    if not visit.accepts("notice"):
        return reply.replace(notice="")
    lines = []
    if visit.config.notices:
        pending = notices.pending(visit.store.db, visit.reach.projects, visit.reach.now)
        lines = [reply.notice, news.tell(visit, pending) if pending else ""]
    return reply.replace(notice=" ".join(filter(None, (*lines, news.of_weakened_checks(visit)))))
