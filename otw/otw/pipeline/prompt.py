"""A prompt: capture it, and recall for it."""

from typing import cast

from otw.pipeline import intake, waiving, window
from otw.pipeline.visit import Visit
from otw.plugin_host.registry import PluginFault
from otw_events.host import PromptSubmitted, Reply
from otw_events.values import Origin


def handle(visit: Visit) -> Reply:
    store, config = visit.store, visit.config
    host_turn = visit.observed.turn and store.digest(visit.observed.turn)
    prompt = _placed(visit, cast("PromptSubmitted", visit.observed.event), host_turn)
    try:
        origin = intake.origin_of(visit.plugins, prompt, intake.last_ending(store, visit.session))
    except PluginFault:
        origin = Origin(author="unknown")
    waived = _waived(visit, origin)
    with store.writing():  # Together, so that no crash leaves a prompt kept and never judged.
        kept, turn = visit.observe(prompt)
        if turn is None:
            return Reply()
        classified = intake.classify(
            store, turn, cast("PromptSubmitted", kept), origin, capture=config.capture
        ).replace(host_turn=host_turn, waived=waived)
        provider = visit.observed.provider
        store.append(
            *intake.queue_entries(
                classified, origin.words, visit.session, visit.where, visit.now, provider
            )
        )
    if not visit.accepts("context"):
        return Reply()
    if origin.author == "machine":
        return window.deliver(visit)
    text = origin.words or prompt.text
    before = intake.said_before(store, visit.session, text)
    return window.deliver(visit, prompt=text, before=before, turn=turn, spoken=classified.language)


def _placed(visit: Visit, prompt: PromptSubmitted, host_turn: str) -> PromptSubmitted:
    """Add what only the session's state can tell."""
    session, via = visit.session, prompt.via
    if via == "typed" and session.running and host_turn and host_turn == session.host_turn:
        via = "queued"
    elif via == "typed" and session.interrupted:
        via = "interrupt"
    first = not session.started and via in {"typed", "command"}
    return prompt.replace(via=via, first=first)


def _waived(visit: Visit, origin: Origin) -> tuple[str, ...]:
    """With capture off, no later call can look at this prompt. So decide for every check now."""
    config = visit.config
    if config.capture or not config.checks or origin.author == "machine":
        return ()
    return tuple(waiving.waived_by(visit, origin.words))
