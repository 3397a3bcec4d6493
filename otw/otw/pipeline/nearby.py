"""Show habits as the agent gets near what they are about, without interrupting it."""

from collections.abc import Container, Iterator
from itertools import islice

from otw.pipeline.recall import render_within
from otw.pipeline.rulebook import rulebook
from otw.pipeline.visit import Visit
from otw.pipeline.window import excess_of
from otw.store.projections.sessions import Window
from otw.store.queries.eligible import Eligible
from otw_events.delivery import BlockDelivered
from otw_events.values import Block
from otw_policies.checks.calls import Call
from otw_policies.checks.index import keys_of
from otw_policies.checks.nearness import TURNS_BETWEEN_REMINDERS
from otw_policies.recall.budgets import MAX_REMINDERS
from otw_policies.recall.quoting import quote

MAX_ARRIVALS = 20
"""For one call. The rest come with the next."""


def deliver(visit: Visit, call: Call, *, skip: Container[str] = (), beside: str = "") -> str:
    """`beside` is context that goes with the same reply."""
    cues, window = rulebook(visit).cues, visit.window
    if not (cues and visit.config.recall and visit.accepts("context")):
        return ""
    found = reversed(cues.find(keys_of(call, touching=True)))
    touched = [cue for cue in found if cue.vicinity.is_touched_by(call)]
    habits = Eligible(visit.store.db, visit.reach)

    def due(*, again: bool) -> Iterator[str]:
        cued = (each for cue in touched if cue.again == again for each in reversed(cue.habits))
        return (each for each in cued if each not in skip and _is_due(each, window, again=again))

    near = list(islice(due(again=True), MAX_REMINDERS))
    unloaded = (each for each in due(again=False) if visit.where.host not in habits[each].loaded_by)
    arriving = islice(unloaded, MAX_ARRIVALS)
    if not (chosen := list(dict.fromkeys([*arriving, *near]))):
        return ""

    def excess(text: str) -> int:
        return excess_of(visit, f"{beside}\n\n{text}")

    quotes = tuple(quote(habits[habit], visit.now) for habit in chosen)
    block = Block(first=not (window.introduced or beside), reminders=quotes)
    text, count = render_within(visit.plugins, block, visit.session.language, excess)
    shown = tuple(chosen[:count])
    event = BlockDelivered(
        reminders=shown, near=tuple(each for each in shown if each in near), chars=len(text)
    )
    # Parallel calls can find the same habits due. The log lets one of them send them.
    once = (visit.observed.agent, window.opened, window.turns, *shown)
    return text if excess(text) <= 0 and visit.append(event, *once) else ""


def _is_due(habit: str, window: Window, *, again: bool) -> bool:
    if not again:
        return habit not in window.shown
    last = window.neared.get(habit)
    return last is None or window.turns - last >= TURNS_BETWEEN_REMINDERS
