from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import click

from otw.actions.wording import counted, quoted
from otw.actions.workspace import Workspace, open_workspace, tilde
from otw.cli import charts, options
from otw.cli.printing import dim, heading, print_json, print_rows
from otw.lab.broken import most_broken
from otw.lab.stats import DEFAULT_WEEKS, Stats, gather
from otw.store.queries import records
from otw_policies.recall.quoting import printable
from otw_policies.weeks import total

MOST_WEEKS = 520
REPEATED_SHOWN = 3
QUOTE_CHARS = 56


@click.command()
@click.option(
    "--weeks",
    type=click.IntRange(1, MOST_WEEKS),
    default=DEFAULT_WEEKS,
    metavar="N",
    help=f"How far back to look: {DEFAULT_WEEKS} by default.",
)
@click.option(
    "--cwd",
    type=options.PROJECT_FOLDER,
    metavar="DIR",
    help="Count only the project of DIR, not all of them.",
)
@options.as_json
def stats(weeks: int, cwd: str | None, as_json: bool) -> None:
    """Show whether you have to correct your agents less."""
    with open_workspace() as space:
        found = gather(space, weeks, space.place(cwd).ids if cwd else None)
        data = _as_json(space, found) | {"mostBroken": most_broken(space, found.since, cwd)}
    if as_json:
        print_json(data)
        return
    if found.weeks:
        heading("Corrections per 100 turns, by week")
        click.echo("\n".join(charts.trend(found.weeks, charts.page_width())))
        if change := charts.change(found.weeks):
            click.echo(" " * charts.AXIS_WIDTH + change)
    else:
        click.echo("No turns were captured in these weeks. `otw report` reads past history.")
    click.echo()
    heading(f"Since {charts.day(found.since)} {found.since.year}")
    print_rows(_rows(data))
    click.echo(dim("\nWhat counts as a correction is a model's label."))


def _as_json(space: Workspace, found: Stats) -> dict[str, Any]:
    counts, now = found.counts, datetime.now(UTC)
    repeated = [
        {
            "id": habit,
            "quote": records.summary(records.records_of(space.store.db, habit), now).quote,
            "repeats": repeats,
        }
        for habit, repeats in found.repeated.most_common()
    ]
    return {
        "since": str(found.since),
        **total(list(found.weeks.values())).as_json(),
        "weeks": [{"week": str(week)} | rate.as_json() for week, rate in found.weeks.items()],
        "delivered": found.delivered,
        "repeatedAfterDelivery": repeated,
        "sentBack": {name: counts[name] for name in ("calls", "stops", "routing")}
        | {"overridden": counts["check.overridden"]},
        "prompts": counts["prompts"],
        "characters": counts["characters"],
        "judge": {
            "calls": counts["judge.called"],
            "failed": counts["judge.failed"],
            "tokens": counts["tokens"],
        },
    }


def _rows(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    rate = f", {data['per100']} per 100" if data["turns"] else ""
    yield "corrections", f"{data['corrections']:,} in {counted(data['turns'], 'turn')}{rate}"
    repeated = data["repeatedAfterDelivery"]
    yield "said again", f"{len(repeated):,} of {counted(data['delivered'], 'habit')} delivered"
    for habit in repeated[:REPEATED_SHOWN]:
        name = click.style(habit["id"], fg="cyan")
        yield (
            "",
            f"{name}  {quoted(habit['quote'], QUOTE_CHARS)} {dim('×' + str(habit['repeats']))}",
        )
    for number, rule in enumerate(data["mostBroken"][:REPEATED_SHOWN]):
        place = click.style(printable(f"{tilde(rule['file'])}:{rule['line']}"), fg="cyan")
        counts = {"you said it": rule["repeats"], "sent back": rule["sentBack"]}
        times = dim(", ".join(f"{what} ×{count}" for what, count in counts.items() if count))
        yield "most broken" * (not number), f"{place}  {quoted(rule['quote'], QUOTE_CHARS)} {times}"
    back = data["sentBack"]
    sent = f"{counted(back['calls'], 'call')} and {counted(back['stops'], 'stop')}"
    yield "sent back", f"{sent}; the agent went ahead after {back['overridden']:,}"
    if back["routing"]:
        yield "", f"{counted(back['routing'], 'subagent call')}, to choose a model"
    each = f", {data['characters'] // data['prompts']:,} a prompt" if data["prompts"] else ""
    yield "context added", f"{counted(data['characters'], 'character')}{each}"
    judge = data["judge"]
    calls = f"{counted(judge['calls'], 'call')}, {counted(judge['tokens'], 'token')}"
    yield "judge", calls + (f", {judge['failed']:,} failed" if judge["failed"] else "")
