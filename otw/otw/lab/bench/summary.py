"""What a bench found, in the form that `otw bench --json` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb
from typing import Any

from otw.lab.bench import suite
from otw.lab.bench.journal import Outcome, remaining
from otw.lab.bench.plan import Arm, Plan, Slot, estimate

_Passes = Mapping[Slot, bool]


def summarize(plan: Plan, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    slots, tasks = set(plan.slots()), {task.name: task for task in plan.tasks}
    made = [outcome for outcome in outcomes if outcome.slot in slots]
    scored = {outcome.slot: outcome for outcome in made if not outcome.error}
    errors = {outcome.slot: outcome.error for outcome in made if outcome.slot not in scored}
    passes = {slot: tasks[slot.task].passes(outcome.answer) for slot, outcome in scored.items()}
    left = remaining(plan, made)
    guess = estimate(left)
    prices = [outcome.dollars for outcome in made if outcome.dollars is not None]
    return {
        "host": plan.host,
        "model": plan.model,
        "modelsUsed": sorted({outcome.model for outcome in scored.values() if outcome.model}),
        "runs": plan.runs,
        "corrections": len(suite.corrections()),
        "calls": len(slots),
        "remaining": len(left),
        "estimate": _cost(*guess, guess.dollars),
        "cost": _cost(
            sum(outcome.input_tokens for outcome in made),
            sum(outcome.output_tokens for outcome in made),
            sum(prices) if prices else None,
        ),
        "errors": dict(Counter(errors.values())),
        "habits": _group(plan, [task for task in plan.tasks if task.habit], passes),
        "harm": _group(plan, [task for task in plan.tasks if not task.habit], passes),
        "trials": [
            slot._asdict() | {"passed": passes[slot], "recalled": it.recalled, "answer": it.answer}
            for slot, it in scored.items()
        ],
    }


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided chance of a split this uneven, if neither side were better."""
    pairs = better + worse
    tail = sum(comb(pairs, count) for count in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / (1 << pairs))


def _cost(input_tokens: int, output_tokens: int, dollars: float | None) -> dict[str, Any]:
    rounded = None if dollars is None else round(dollars, 4)
    return {"inputTokens": input_tokens, "outputTokens": output_tokens, "dollars": rounded}


def _group(plan: Plan, tasks: Sequence[suite.Task], passes: _Passes) -> dict[str, Any] | None:
    if not tasks:
        return None
    arms, names = plan.arms(tasks[0]), [task.name for task in tasks]
    return {
        "tasks": {name: {arm: _tally([name], arm, passes) for arm in arms} for name in names},
        "total": {arm: _tally(names, arm, passes) for arm in arms},
        "onAgainst": {arm: _compare(names, arm, passes) for arm in arms if arm != "on"},
    }


def _tally(names: Sequence[str], arm: Arm, passes: _Passes) -> dict[str, int]:
    marks = [passed for slot, passed in passes.items() if slot.task in names and slot.arm == arm]
    return {"passed": sum(marks), "scored": len(marks)}


def _compare(names: Sequence[str], other: Arm, passes: _Passes) -> dict[str, float]:
    """Compare tasks, since one task's runs are not independent. A run needs both its arms."""
    leads: Counter[str] = Counter()
    for slot, passed in passes.items():
        if slot.arm == "on" and slot.task in names and (twin := slot._replace(arm=other)) in passes:
            leads[slot.task] += passed - passes[twin]
    better = sum(lead > 0 for lead in leads.values())
    worse = sum(lead < 0 for lead in leads.values())
    same = len(leads) - better - worse
    return {"better": better, "worse": worse, "same": same, "p": sign_test(better, worse)}
