"""Make a plan's calls through the host, with the real hook on a throwaway store."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import attrs

from otw import faults
from otw.lab.bench import suite
from otw.lab.bench.journal import Journal, Outcome, remaining
from otw.lab.bench.plan import Plan, Slot, rules_file
from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import one
from otw.store import reading
from otw.store.log import Store
from otw.testing.sandbox import Sandbox
from otw_events.delivery import BlockDelivered
from otw_events.extending import Trial, TrialResult
from otw_events.host import PromptSubmitted

HOOK_SILENT = "hook-silent"
MAX_FAILURES_RUNNING = 3
PASSING_TROUBLES = frozenset({"bad-answer", "failed", "timed-out", "unreachable", HOOK_SILENT})
"""Any other failure would meet the next call too."""


def run(plugins: Plugins, plan: Plan, journal: Journal, show: Callable[[int, int], None]) -> None:
    """Make the calls that the journal lacks, until they are done or more would be a waste."""
    slots, total = remaining(plan, journal.read()), len(plan.slots())
    if not slots:
        return
    host = plugins.get("setup", plan.host)
    failures = 0
    with stocked() as sandbox:
        quotes = {habit["id"]: habit["quote"] for habit in sandbox.json("list")}
        for done, slot in enumerate(slots, start=total - len(slots)):
            show(done + 1, total)
            journal.add(outcome := _call(host, plan, slot, sandbox, quotes))
            failures = failures + 1 if outcome.error else 0
            hopeless = outcome.error and outcome.error not in PASSING_TROUBLES
            if hopeless or failures == MAX_FAILURES_RUNNING:
                return


@contextmanager
def stocked() -> Iterator[Sandbox]:
    """A store with the default settings. Its habits are global, so any directory recalls them."""
    now, stored = datetime.now(UTC), suite.corrections()
    records = (
        {
            "quote": correction.quote,
            "request": correction.request,
            "cues": correction.cues,
            "time": (now - timedelta(days=len(stored) - index)).isoformat(),
            "global": True,
        }
        for index, correction in enumerate(stored)
    )
    with Sandbox() as sandbox:
        sandbox.run("import", "-", stdin="\n".join(map(json.dumps, records)))
        # No call may learn from another, and the arms must differ in recall alone.
        sandbox.configure(capture=False, routing=False)
        yield sandbox


def _call(
    host: Plugin, plan: Plan, slot: Slot, sandbox: Sandbox, quotes: dict[str, str]
) -> Outcome:
    task = next(task for task in plan.tasks if task.name == slot.task)
    home = str(sandbox.home)
    trial = Trial(
        prompt=task.full_prompt,
        command=(sys.executable, "-P", "-m", "otw.lab.bench.hook", home, plan.host),
        model=plan.model,
        rules=rules_file() if slot.arm == "rules" else "",
    )
    sandbox.configure(recall=slot.arm == "on")
    faults.clear(home)
    with Store.open(home) as store:
        start = reading.last_seq(store.db)
        try:
            result = host.call("otw_run_trial", one(TrialResult), trial=trial)
        except (Unavailable, PluginFault) as error:
            reason = error.reason if isinstance(error, Unavailable) else error.code
            return Outcome(**slot._asdict(), error=str(reason))
        events = [record.event for record in reading.records(store.db, after=start)]
    blocks = [event for event in events if isinstance(event, BlockDelivered)]
    sent = {quotes.get(habit) for block in blocks for habit in (*block.standing, *block.reminders)}
    fired = any(isinstance(event, PromptSubmitted) for event in events)
    worked = fired and not sandbox.faults() and bool(sent) == (slot.arm == "on")
    return Outcome(
        **slot._asdict(),
        **attrs.asdict(result),
        error=HOOK_SILENT if not worked else "" if result.answer.strip() else "bad-answer",
        recalled=task.habit is not None and task.habit.quote in sent,
    )
