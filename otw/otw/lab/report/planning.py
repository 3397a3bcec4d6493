"""Sort the prompts: which have a verdict already, which need none, and which go in which call."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import attrs

from otw.actions.workspace import Workspace
from otw.lab.report.known import Forgotten, Known, Ruling
from otw.lab.report.scanning import History, LeftOut, Prompt, Scanner
from otw.learning.judges import LOCAL, calls_left
from otw.learning.queued import TRIAGE_BATCH, urgency_of
from otw.plugin_host.registry import Plugin
from otw_events.judging import Turn
from otw_policies.judging.spend import BATCH_TURNS
from otw_policies.judging.triage import may_correct


class Source(NamedTuple):
    host: str
    history: History
    judge: Plugin


class Batch(NamedTuple):
    judge: Plugin
    prompts: Sequence[Prompt]


@attrs.define
class Plan:
    left_out: LeftOut
    prompts: list[Prompt] = attrs.Factory(list)
    """Oldest first."""
    rulings: dict[Prompt, Ruling] = attrs.Factory(dict)
    stored: set[Prompt] = attrs.Factory(set)
    """Captured live or seeded before, and so never seeded again."""
    queued: set[Prompt] = attrs.Factory(set)
    """Captured live, and the worker has yet to pay for them."""
    forgotten: set[Prompt] = attrs.Factory(set)
    batches: list[Batch] = attrs.Factory(list)
    over_cap: list[Batch] = attrs.Factory(list)
    """The oldest calls, for which today's cap leaves no room."""

    @property
    def replies(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if not prompt.turn.first]

    @property
    def paid(self) -> list[Batch]:
        return [batch for batch in self.batches if batch.judge.name != LOCAL]


def make_plan(
    space: Workspace,
    scanner: Scanner,
    sources: Iterable[Source],
    *,
    dry_run: bool,
    progress: Callable[[int], object],
) -> Plan:
    """A plan for a `dry_run` can be counted, but its turns lack the context to be judged."""
    plan = Plan(scanner.left_out)
    known, forgotten = Known(space.store), Forgotten(space.store)
    waiting: dict[Plugin, list[Prompt]] = {}
    for host, history, judge in sources:
        free = judge.name == LOCAL
        prompts = scanner.prompts(host, history, context=not (dry_run and free))
        while chunk := list(islice(prompts, TRIAGE_BATCH)):
            new = [each for each in chunk if _is_new(plan, each, known, forgotten, free=free)]
            waiting.setdefault(judge, []).extend(worthy := _triaged(space, judge, new))
            needed = set() if dry_run else {*worthy, *(p for p in chunk if p in plan.rulings)}
            for prompt in (each for each in chunk if each not in needed):
                turn = prompt.turn  # Its context is most of its memory.
                prompt.turn = Turn(id=turn.id, reply=turn.reply, first=turn.first)
            plan.prompts += chunk
            progress(len(plan.prompts))
    plan.prompts = _in_order(plan, plan.prompts)
    _schedule(plan, waiting, calls_left(space.store, space.plugins))
    return plan


def _is_new(plan: Plan, prompt: Prompt, known: Known, forgotten: Forgotten, *, free: bool) -> bool:
    turn = prompt.turn
    if not may_correct(turn.reply):
        return False
    if forgotten.has_turn(turn):
        plan.forgotten.add(prompt)
        return False
    captured = known.claim_capture(prompt)
    if captured or turn.id in known.recorded:
        plan.stored.add(prompt)
    if ruling := known.ruling(turn, captured):
        plan.rulings[prompt] = ruling
    elif captured in known.queued and not free:
        plan.queued.add(prompt)
    else:
        return True
    return False


def _triaged(space: Workspace, judge: Plugin, prompts: list[Prompt]) -> list[Prompt]:
    urgency = urgency_of(space.plugins, judge, [each.turn for each in prompts]) if prompts else {}
    return [each for each in prompts if urgency.get(each.turn.id) != "never"]


def _in_order(plan: Plan, prompts: Iterable[Prompt]) -> list[Prompt]:
    kept = (each for each in prompts if each.turn.id not in plan.left_out.resent)
    return sorted(kept, key=lambda each: each.time)


def _schedule(plan: Plan, waiting: dict[Plugin, list[Prompt]], calls: int) -> None:
    """Fill the calls from the newest turn back, since today's habits matter most."""
    batches = []
    for judge, unsorted in waiting.items():
        prompts = _in_order(plan, unsorted)
        ends = range(len(prompts), 0, -BATCH_TURNS)
        batches += [Batch(judge, prompts[max(0, end - BATCH_TURNS) : end]) for end in ends]
    for batch in sorted(batches, key=lambda each: each.prompts[-1].time, reverse=True):
        free = batch.judge.name == LOCAL
        calls -= not free
        (plan.batches if free or calls >= 0 else plan.over_cap).append(batch)
    plan.batches.reverse()
