"""Sort the prompts: which have a verdict already, which need none, and which go in which call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import attrs

from otw.actions.workspace import Workspace
from otw.lab.report.known import Forgotten, Known, Ruling
from otw.lab.report.projects import Projects
from otw.lab.report.scanning import History, LeftOut, Prompt, Scanner
from otw.learning.judges import Judge, calls_left, judge_for
from otw.learning.queued import TRIAGE_BATCH, has_own_triage, triaged_by
from otw_events.judging import Turn
from otw_policies.judging.spend import BATCH_TURNS
from otw_policies.judging.triage import may_correct


class Batch(NamedTuple):
    """Prompts of one project."""

    judge: Judge
    prompts: Sequence[Prompt]


@attrs.define
class Plan:
    left_out: LeftOut
    projects: Projects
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
        return [batch for batch in self.batches if not batch.judge.is_free]


def make_plan(
    space: Workspace,
    scanner: Scanner,
    histories: Mapping[str, History],
    *,
    dry_run: bool,
    progress: Callable[[int], object],
) -> Plan:
    """A plan for a `dry_run` can be counted, but its turns lack the context to be judged."""
    plan = Plan(scanner.left_out, Projects(space))
    known, forgotten = Known(space.store), Forgotten(space.store)
    judges = cache(partial(judge_for, space.plugins))
    waiting: dict[Judge, list[Prompt]] = {}
    for host, history in histories.items():
        triages = has_own_triage(space.plugins.chosen("judge", host))
        prompts = scanner.prompts(host, history, context=triages or not dry_run)
        while chunk := list(islice(prompts, TRIAGE_BATCH)):
            new: dict[Judge, list[Prompt]] = {}
            for prompt in chunk:
                judge = judges(host, prompt.provider)
                if _is_new(plan, prompt, known, forgotten, free=judge.is_free):
                    new.setdefault(judge, []).append(prompt)
            for judge, unsorted in new.items():
                waiting.setdefault(judge, []).extend(_triaged(judge, unsorted))
            for prompt in chunk if dry_run and triages else ():
                turn = prompt.turn  # Its context is most of its memory.
                prompt.turn = Turn(id=turn.id, reply=turn.reply, first=turn.first)
            plan.prompts += chunk
            progress(len(plan.prompts))
    plan.prompts = _in_order(plan, plan.prompts)
    plan.projects.resolve(plan.prompts)
    for prompt in () if dry_run else plan.prompts:
        prompt.turn = prompt.turn.replace(
            time=prompt.time.astimezone(),
            session=prompt.session,
            root=plan.projects.of(prompt).root,
            after=tuple(prompt.after),
        )
    _schedule(plan, waiting, calls_left(space.store, space.plugins))
    return plan


def _is_new(plan: Plan, prompt: Prompt, known: Known, forgotten: Forgotten, *, free: bool) -> bool:
    turn = prompt.turn
    if not may_correct(turn.reply):
        return False
    if forgotten.has_turn(turn):
        plan.forgotten.add(prompt)
        return False
    captured = prompt.captured = known.claim_capture(prompt)
    if captured or turn.id in known.recorded or turn.id in known.candidates:
        plan.stored.add(prompt)
    if ruling := known.ruling(turn, captured):
        plan.rulings[prompt] = ruling
    elif captured in known.queued and not free:
        plan.queued.add(prompt)
    else:
        return True
    return False


def _triaged(judge: Judge, prompts: list[Prompt]) -> list[Prompt]:
    turns = [each.turn for each in prompts]
    urgency = triaged_by(judge.plugin, turns) if has_own_triage(judge.plugin) else {}
    return [each for each in prompts if urgency.get(each.turn.id) != "never"]


def _in_order(plan: Plan, prompts: Iterable[Prompt]) -> list[Prompt]:
    kept = (each for each in prompts if each.turn.id not in plan.left_out.resent)
    return sorted(kept, key=lambda each: each.time)


def _schedule(plan: Plan, waiting: dict[Judge, list[Prompt]], calls: int) -> None:
    """Fill the calls from the newest turn back, since today's habits matter most."""
    groups: dict[tuple[Judge, str], list[Prompt]] = {}
    for judge, unsorted in waiting.items():
        for prompt in _in_order(plan, unsorted):
            groups.setdefault((judge, plan.projects.of(prompt).id), []).append(prompt)
    batches = [
        Batch(judge, prompts[max(0, end - BATCH_TURNS) : end])
        for (judge, _), prompts in groups.items()
        for end in range(len(prompts), 0, -BATCH_TURNS)
    ]
    for batch in sorted(batches, key=lambda each: each.prompts[-1].time, reverse=True):
        free = batch.judge.is_free
        calls -= not free
        (plan.batches if free or calls >= 0 else plan.over_cap).append(batch)
    plan.batches.reverse()
