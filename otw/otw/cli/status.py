from collections.abc import Iterator
from datetime import datetime
from typing import Any

import click

from otw.actions.advice import advice
from otw.actions.rules_status import describe_waiting
from otw.actions.status import status as gather
from otw.actions.sync import describe_machines
from otw.actions.wording import ago, counted
from otw.cli import options
from otw.cli.printing import print_json, print_rows
from otw_policies.recall.quoting import printable


@click.command()
@options.as_json
def status(as_json: bool) -> None:
    """Show what otw holds, and whether it is working."""
    found = gather()
    if as_json:
        print_json(found)
    else:
        print_rows(_rows(found))


def _rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "config", ": ".join(filter(None, (found["config"], found["configProblem"])))
    if found["store"] not in {"ok", "empty"}:
        yield "store", _trouble(f"{found['store']}: {' '.join(advice(found['store']))}")
    if found["paused"] or found["pausedProjects"]:
        where = (
            "everywhere" if found["paused"] else f"in {counted(found['pausedProjects'], 'project')}"
        )
        yield "paused", f"{where}; `otw resume` restarts it"
    held = f", {found['held']} held for `otw review`" if found["held"] else ""
    yield "habits", f"{found['habits']:,}{held}"
    yield from (("rules", _trouble(line)) for line in _unsettled(**found["rules"]))
    homeless = f", and {found['quarantined']:,} with no project" if found["quarantined"] else ""
    yield "corrections", f"{found['corrections']:,}{homeless}"
    yield "queued", counted(found["queued"], "turn")
    yield "events", f"{found['events']:,}"
    running = ", ".join(map(str, found["residents"]))
    yield "resident", f"process {running}" if running else "not running; the next hook starts it"
    judge = found["judge"]
    yield "judge today", f"{judge['calls']} of {judge['cap']} calls, {judge['tokens']:,} tokens"
    for name, failing in judge["failing"].items():
        times = counted(failing["failures"], "time")
        yield "judge", _trouble(f"{name} failed {times} running ({failing['reason']})")
    if not found["hosts"]:
        yield "hosts", "no hook has fired yet; `otw install` wires them"
    for host, state in found["hosts"].items():
        fired = f"last fired {_ago(state['lastEvent'])}" if state["lastEvent"] else "never fired"
        yield host, ", ".join(filter(None, (fired, state.get("trust"))))
    if sync := found["sync"]:
        yield from (("sync", line) for line in describe_machines(sync))
        yield from (("sync", _trouble(printable(problem))) for problem in sync["problems"])
    for fault in found["faults"]:
        meaning = advice(fault["code"], fault["owner"])[0]
        yield "fault", _trouble(f"{fault['code']}, {_ago(fault['time'])}: {meaning}")
    if found["faults"] or judge["failing"]:
        yield "", "`otw doctor` has the fixes."


def _unsettled(waiting: int, problems: list[str]) -> list[str]:
    return [f"{describe_waiting(waiting)}; `otw trust` shows what waits"] * bool(waiting) + problems


def _ago(time: str) -> str:
    return ago(datetime.fromisoformat(time))


def _trouble(text: str) -> str:
    return click.style(text, fg="yellow")
