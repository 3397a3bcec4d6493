"""What a report will cost, and what it had to leave out."""

from collections.abc import Iterator
from typing import Any

import attrs

from otw.actions.advice import advice
from otw.actions.wording import counted
from otw.actions.workspace import tilde
from otw.lab.report.judging import Outcome
from otw.lab.report.opening import Request
from otw.lab.report.planning import Plan
from otw.lab.report.scanning import Unread
from otw.learning.judges import Judge, present_provider
from otw_policies.recall.quoting import printable

NAMED_FILES = 10
_REASONS = {
    "truncated": "cut short",
    "invalid-utf8": "invalid UTF-8",
    "invalid-json": "invalid JSON",
    "unknown": "of an unknown shape",
    "huge": "over 64 MB",
}


def cost(plan: Plan, cap: int) -> str:
    prompts = [prompt for batch in plan.batches for prompt in batch.prompts]
    openers = sum(prompt.turn.first for prompt in prompts)
    said = f"Found {counted(len(plan.replies), 'turn')}. To judge: {len(prompts) - openers:,}"
    if openers:
        said += f", and {counted(openers, 'opening prompt')} that may state a rule"
    judges = " and ".join(sorted(map(_recipient, {batch.judge for batch in plan.paid})))
    said += f", in {counted(len(plan.paid), 'call')}{f' to {judges}' if judges else ''}."
    if plan.over_cap:
        later = counted(len(plan.over_cap), "more call")
        said += f" The oldest need {later}, past today's cap of {cap}."
    return said


def _recipient(judge: Judge) -> str:
    """A turn that records its provider goes back to it. The others go to the present one."""
    if judge.provider:
        return f"{judge.name} (at the provider that saw those turns)"
    named = present_provider(judge)
    return f"{judge.name} (at {printable(named)})" if named else judge.name


def on_reading(plan: Plan, request: Request) -> Iterator[str]:
    left_out = plan.left_out
    unread = list(left_out.unread.values())
    yield from map(_describe, unread[:NAMED_FILES])
    if rest := unread[NAMED_FILES:]:
        count = sum(each.count for each in rest)
        yield f"skipped {count:,} more lines or files; --json names them."
    for fault in left_out.faults:
        yield " ".join(advice(fault.code, fault.owner))
    if left_out.older:
        yield f"history older than {counted(request.days, 'day')} is left out; --days 0 reads all."
    if left_out.excluded:
        yield f"left out {counted(left_out.excluded, 'prompt')} in excluded directories."


def on_judging(plan: Plan, outcome: Outcome, cap: int) -> Iterator[str]:
    for judge, reason in outcome.failures.items():
        yield f"the {judge} judge failed ({reason}). `otw doctor` has the fix."
    if outcome.capped:
        yield f"today's {cap} judge calls (judgeCallsPerDay) are spent. `--judge local` needs none."
    if plan.queued:
        yield f"the worker has yet to judge {counted(len(plan.queued), 'turn')}; `otw work` does."
    if left := len(outcome.unjudged - plan.queued):
        yield f"{counted(left, 'turn')} not judged. The next run goes on, and pays for none twice."


def left_out_json(plan: Plan) -> dict[str, Any]:
    left_out = plan.left_out
    return {
        "skipped": [attrs.asdict(each) for each in left_out.unread.values()],
        "olderLeftOut": left_out.older,
        "excluded": left_out.excluded,
    }


def _describe(unread: Unread) -> str:
    path = printable(tilde(unread.path))
    if not unread.line:
        return f"skipped {path}, which cannot be read."
    where = f"line {unread.line}" if unread.count == 1 else f"the first is line {unread.line}"
    reason = _REASONS.get(unread.reason, printable(unread.reason))
    return f"skipped {counted(unread.count, 'line')} of {path}: {reason} ({where})."
