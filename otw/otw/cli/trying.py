from typing import Any

import attrs
import click

from otw.actions import trying
from otw.actions.wording import ago, counted, quoted
from otw.actions.workspace import open_workspace
from otw.cli import options
from otw.cli.check_options import changes, check_options
from otw.cli.completion import habit_ids
from otw.cli.current import current_place
from otw.cli.printing import dim, print_json
from otw.store.queries.records import iso
from otw_events.encode import plain
from otw_policies.recall.quoting import abridge, printable

MAX_LISTED = 30
LINE_CHARS = 200


@click.command("try")
@click.argument("name", metavar="ID_OR_TEXT", nargs=-1, required=True, shell_complete=habit_ids)
@click.option("--command", "commands", metavar="LINE", multiple=True, help="The agent runs LINE.")
@click.option("--file", "files", metavar="PATH", multiple=True, help="The agent writes to PATH.")
@click.option("--adds", metavar="TEXT", default="", help="What it adds to that file.")
@click.option("--tool", "tools", metavar="NAME", multiple=True, help="It calls this MCP tool.")
@click.option("--answer", metavar="TEXT", help="It ends its turn with TEXT.")
@check_options
@options.cwd
@options.as_json
def try_(name: tuple[str, ...], cwd: str, as_json: bool, **given: Any) -> None:
    """Say whether a habit, or a rule that is not yet one, would stop a call or an answer.

    With no call or answer, list the past calls that it would have stopped. The options of
    `otw edit` try it with another check. Nothing is changed.
    """
    probe = trying.Probe(**{field: given[field] for field in attrs.fields_dict(trying.Probe)})
    if probe.adds and not probe.files:
        raise click.UsageError("--adds needs --file.")
    with open_workspace() as space:
        place = current_place(space, cwd)
        subject = _with_changes(trying.subject_of(space, " ".join(name), place), given)
        about = {
            "id": subject.habit,
            "quote": subject.quote,
            "check": plain(subject.checks[-1]) if subject.checks else None,
            "description": subject.description,
        }
        if not as_json:
            click.echo(f"{quoted(subject.quote)}\n  {dim(printable(subject.description))}")
        if probe.files or probe.commands or probe.tools or probe.answer is not None:
            _show_result(trying.try_on(subject, probe, place.root or cwd, cwd), about, as_json)
        else:
            _show_history(trying.try_on_the_past(space, subject, place), about, as_json)


def _with_changes(subject: trying.Subject, given: dict[str, Any]) -> trying.Subject:
    changed = changes(given, subject.checks[-1] if subject.checks else None, subject.near)
    if "check" in changed:
        changed |= {"checks": [changed["check"]], "idle": ""}
    fields = attrs.fields_dict(trying.Subject)
    return attrs.evolve(subject, **{k: v for k, v in changed.items() if k in fields})


def _show_result(result: trying.Result, about: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(about | attrs.asdict(result))
        return
    verdict = click.style("Stopped" if result.stopped else "Passes", bold=True)
    reminder = " The habit is shown to the agent." if result.reminded else ""
    click.echo(f"{verdict}: {_line(result.reason)}.{reminder}")


def _show_history(history: trying.History, about: dict[str, Any], as_json: bool) -> None:
    stops = history.stops
    if as_json:
        calls = [attrs.asdict(stop) | {"time": stop.time and iso(stop.time)} for stop in stops]
        print_json(about | {"stopped": bool(stops), "turns": history.turns, "calls": calls})
        return
    found = f"the agent {counted(len(stops), 'time')}" if stops else "nothing"
    click.echo(f"In {counted(history.turns, 'kept turn')}, it would have stopped {found}.")
    for stop in stops[-MAX_LISTED:]:
        notes = [ago(stop.time)] if stop.time else []
        notes += ["you objected"] * stop.objected
        click.echo(f"  {_line(stop.call or stop.reason)}  {dim(', '.join(notes))}")
    if stops[MAX_LISTED:]:
        click.echo(f"These are the last {MAX_LISTED}. --json has them all.")


def _line(text: str) -> str:
    return abridge(printable(text), LINE_CHARS)
