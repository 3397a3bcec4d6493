"""Measure the local judge on labelled turns: `python benchmarks/judge.py turns.jsonl`.

Each line holds `request`, `answer`, `reply`, `via`, `correction` and `lasting`. Tool calls stand
in the answer as `[Bash: ...]` or `[Edit: ...]`. Replies pass the origin stage first.
"""

import json
import math
import random
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

from otw.api import FileChange, PromptSubmitted, ToolRequested, Turn, Verdict
from otw_plugins.judge.local import otw_judge, otw_triage
from otw_plugins.origin.rules import otw_origin
from otw_policies.judging.spend import Waiting, next_batch
from otw_policies.judging.triage import may_correct
from otw_policies.judging.verdicts import settle

NATURAL_RATE = 0.1
PROMPTS = 20_000
PROMPTS_PER_SESSION = 10
MEDIAN_GAPS_MINUTES = (1, 3, 10)
GAP_SPREAD = 1.2

_CALL = re.compile(r"^\[(\w+): (.*?)\]?$", re.MULTILINE)
_VIAS: dict[str, Any] = {"prompt": "typed", "rejection": "feedback"}


class Outcome(NamedTuple):
    correction: bool
    lasting: bool
    drawn_at_random: bool
    urgency: str
    verdicts: Sequence[Verdict]


def call_of(tool: str, text: str) -> ToolRequested:
    if tool in {"Edit", "Write"}:
        return ToolRequested(action="write", tool=tool, changes=(FileChange(path=text),))
    return ToolRequested(action="command" if tool == "Bash" else "other", tool=tool, command=text)


def judge(line: str) -> Outcome:
    row = json.loads(line)
    origin = otw_origin(PromptSubmitted(text=row["reply"]), None)
    turn = Turn(
        id="turn",
        reply=origin.words if origin.author == "human" else "",
        request=row["request"],
        answer=_CALL.sub("", row["answer"]).strip(),
        calls=tuple(call_of(*call) for call in _CALL.findall(row["answer"])),
        via=_VIAS.get(row["via"], row["via"]),
    )
    return Outcome(
        row["correction"],
        row["lasting"],
        row.get("sample", "random") == "random",
        otw_triage([turn])[turn.id] if may_correct(turn.reply) else "never",
        settle(turn, otw_judge([turn])[turn.id]),
    )


def ordinary(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.drawn_at_random and not each.correction]


def calls_per_100(outcomes: Sequence[Outcome], median_gap: float) -> float:
    """Replay a natural mix through the worker's own batching, with log-normal gaps."""
    corrections = [each for each in outcomes if each.correction]
    others = ordinary(outcomes)
    dice = random.Random(0)
    now, session, calls = datetime(2026, 1, 1, tzinfo=UTC), "", 0
    queue: list[Waiting] = []
    for prompt in map(str, range(PROMPTS)):
        now += timedelta(minutes=dice.lognormvariate(math.log(median_gap), GAP_SPREAD))
        if dice.random() < 1 / PROMPTS_PER_SESSION:
            session = prompt
        urgency = dice.choice(corrections if dice.random() < NATURAL_RATE else others).urgency
        if urgency != "never":
            queue.append(Waiting(turn=prompt, time=now, session=session, urgent=urgency == "now"))
        if batch := next_batch(queue, now=now, session=session):
            calls += 1
            queue = [each for each in queue if each not in batch]
    return 100 * calls / PROMPTS


def share(name: str, hits: Sequence[bool]) -> float:
    value = sum(hits) / len(hits) if hits else math.nan
    print(f"{name:<52}{value:5.2f}  ({sum(hits)} of {len(hits)})")
    return value


def finds(outcome: Outcome) -> bool:
    return any(not verdict.stated for verdict in outcome.verdicts)


def keeps(outcome: Outcome) -> bool:
    return any(verdict.lasting for verdict in outcome.verdicts)


def stores(outcome: Outcome) -> bool:
    return any(verdict.lasting and not verdict.held for verdict in outcome.verdicts)


def habits_per_100(outcomes: Sequence[Outcome]) -> float:
    """At the natural mix, where most replies correct nothing."""
    rightly = fmean(stores(each) for each in outcomes if each.correction)
    wrongly = fmean(stores(each) for each in ordinary(outcomes))
    return 100 * (NATURAL_RATE * rightly + (1 - NATURAL_RATE) * wrongly)


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(path: Path) -> None:
    """Print the local judge's accuracy on the turns in PATH, and what its triage would spend."""
    outcomes = [judge(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]
    real = [each for each in outcomes if each.correction]
    if len(real) in {0, len(outcomes)}:
        raise click.ClickException(f"{path} must hold both corrections and other replies.")
    found = [each.correction for each in outcomes if finds(each)]
    share("Precision", found)
    share("Recall", [finds(each) for each in real])
    print(f"{'F1':<52}{2 * sum(found) / (len(found) + len(real)):5.2f}")
    share(
        "Unheld habits that are corrections", [each.correction for each in outcomes if stores(each)]
    )
    share(
        "Unheld habits that are lasting corrections",
        [each.lasting for each in outcomes if stores(each)],
    )
    share("Lasting corrections stored unheld", [stores(each) for each in real if each.lasting])
    share("Lasting corrections kept, held or not", [keeps(each) for each in real if each.lasting])
    print(f"{'Unheld habits per 100 prompts':<52}{habits_per_100(outcomes):5.1f}")
    share("Corrections that triage lets through", [each.urgency != "never" for each in real])
    share("Corrections sent at once", [each.urgency == "now" for each in real])
    for gap in MEDIAN_GAPS_MINUTES:
        name = f"Calls per 100 prompts, {gap} min apart at the median"
        print(f"{name:<52}{calls_per_100(outcomes, gap):5.1f}")


if __name__ == "__main__":
    main()
