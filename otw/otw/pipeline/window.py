"""Give a window what it lacks: the brief, reminders for a prompt, and the routing rule."""

from otw.pipeline import routing
from otw.pipeline.recall import Recalled, recall_for, retrieve
from otw.pipeline.visit import Visit
from otw.store.projections import sessions
from otw.store.queries.eligible import Eligible
from otw_events.delivery import BlockDelivered
from otw_events.host import Reply
from otw_policies.recall.quoting import frame

MARGIN = 200
"""Left free under a host's limit, for what the host itself wraps around a reply."""


def excess_of(visit: Visit, text: str) -> int:
    """How far a text is too long for the host to pass it on whole."""
    encoding = visit.observed.encoding
    size = len(text.encode(encoding)) // (2 if encoding == "utf-16" else 1)
    return size + MARGIN - visit.observed.limit


def deliver(
    visit: Visit, *, prompt: str | None = None, before: str = "", turn: str = "", spoken: str = ""
) -> Reply:
    config, observed = visit.config, visit.observed
    session, window = sessions.load(visit.store.db, *visit.where[:3])
    route = config.routing and not (window.routed or observed.agent)
    rule = frame(text, "routing") if route and (text := routing.rule(visit)) else ""

    def excess(text: str) -> int:
        return excess_of(visit, f"{text}\n\n{rule}")

    if excess("") > 0:
        rule = ""
    recalled = Recalled()
    habits = Eligible(visit.store.db, visit.reach)
    recalls = bool(config.recall and visit.place.id and habits)
    if recalls:
        recalled = recall_for(
            visit.plugins,
            habits,
            window,
            prompt=prompt,
            matches=retrieve(visit.plugins, habits, prompt, before) if prompt else [],
            spoken=spoken or session.language,
            host=visit.where.host,
            excess=excess,
        )
    context = "\n\n".join(filter(None, (recalled.text, rule)))
    brief = recalls and not window.briefed
    if not (context or brief):
        return Reply()
    event = BlockDelivered(
        standing=tuple(recalled.standing),
        reminders=tuple(match.habit for match in recalled.reminders),
        scores=tuple(round(match.score, 3) for match in recalled.reminders),
        brief=brief,
        routing=bool(rule),
        chars=len(context),
        turn=turn,
    )
    # Parallel calls can find the same window without its brief. The log lets one of them send it.
    once = (observed.agent, window.opened) if brief else ()
    return Reply(context=context if visit.append(event, *once) else "")
