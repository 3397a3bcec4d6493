"""Which calls a bench makes, through which host, and roughly what they cost."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import attrs

from otw.actions import wiring
from otw.actions.workspace import Refusal
from otw.config import DEFAULTS
from otw.lab.bench import suite
from otw.plugin_host.registry import PluginFault, Plugins
from otw_policies.rules_file import with_section

Arm = Literal["off", "on", "rules"]

RUNS = 3
CHARS_PER_TOKEN = 4
HOST_TOKENS = 5000
"""A host's own instructions, with no tools."""
ANSWER_TOKENS = 400
DOLLARS_PER_MILLION = (3, 15)
"""An example price for input and output. otw knows no model's real one."""


class Slot(NamedTuple):
    """One call."""

    task: str
    arm: Arm
    run: int


@attrs.frozen
class Plan:
    host: str
    model: str | None
    tasks: tuple[suite.Task, ...]
    runs: int
    rules: bool

    def arms(self, task: suite.Task) -> tuple[Arm, ...]:
        return ("off", "on", "rules") if self.rules and task.habit else ("off", "on")

    def slots(self) -> list[Slot]:
        """A task's arms are neighbours, so that a provider's bad hour falls on all alike."""
        return [
            Slot(task.name, arm, run)
            for run in range(1, self.runs + 1)
            for task in self.tasks
            for arm in self.arms(task)
        ]


class Estimate(NamedTuple):
    input_tokens: int
    output_tokens: int

    @property
    def dollars(self) -> float:
        return sum(n * price for n, price in zip(self, DOLLARS_PER_MILLION, strict=True)) / 1e6


def estimate(slots: Sequence[Slot]) -> Estimate:
    added = {"off": 0, "on": DEFAULTS["briefChars"], "rules": len(rules_file())}
    read = sum(HOST_TOKENS + added[slot.arm] // CHARS_PER_TOKEN for slot in slots)
    return Estimate(read, ANSWER_TOKENS * len(slots))


def rules_file() -> str:
    """Every stored habit, as `otw export --agents-md` lays them out."""
    return with_section("", "bench", [{"quote": each.quote} for each in suite.corrections()])


def choose_tasks(names: Sequence[str], *, harm: bool) -> tuple[suite.Task, ...]:
    known = [task.name for task in suite.tasks()]
    if unknown := [name for name in names if name not in known]:
        raise Refusal(f"{unknown[0]} is not a task. The tasks are {', '.join(known)}.")
    chosen = set(names) or {task.name for task in suite.tasks() if task.habit}
    return tuple(task for task in suite.tasks() if task.name in chosen or (harm and not task.habit))


def choose_host(plugins: Plugins, name: str | None) -> str:
    """With no name, prefer a host that otw is wired into, and then any that is here."""
    able = []
    for host in wiring.known_hosts():
        with suppress(PluginFault):
            if plugins.get("setup", host).implements("otw_run_trial"):
                able.append(host)
    if name in able:
        return str(name)
    if name is not None:
        raise Refusal(f"the bench cannot run on {name}. It can on {', '.join(able)}.")
    for hook in ("otw_wired", "otw_detect"):
        if found := [host for host in wiring.detected_hosts(plugins, hook) if host in able]:
            return found[0]
    raise Refusal(f"found no coding agent to run the bench on. It needs {' or '.join(able)}.")
