import sys
from pathlib import Path
from typing import Any

import attrs
import click

from otw.actions.wording import quoted
from otw.actions.workspace import Refusal, Workspace
from otw.cli import options, report_notes, report_text
from otw.cli.printing import dim, print_json, progress, warn
from otw.lab.report import page, sharing
from otw.lab.report.judging import Outcome, judge_plan
from otw.lab.report.opening import DEFAULT_DAYS, MOST_DAYS, Request, open_report, survey
from otw.lab.report.planning import Plan
from otw.lab.report.seeding import Seeded, seed
from otw.lab.report.summary import Summary, as_json, summarize

ASK_FROM_CALLS = 4
LONG_FROM_TURNS = 1000
INTERRUPTED = 130

_FOLDER = click.Path(exists=True, path_type=Path, resolve_path=True)


@click.command()
@click.option("--host", "hosts", multiple=True, metavar="NAME", help="Read only this host.")
@click.option("--claude-dir", type=_FOLDER, metavar="DIR", help="Claude Code's folder or history.")
@click.option("--codex-dir", type=_FOLDER, metavar="DIR", help="Codex's folder or history.")
@click.option(
    "--days",
    type=click.IntRange(0, MOST_DAYS),
    default=DEFAULT_DAYS,
    metavar="N",
    help=f"How far back to look: {DEFAULT_DAYS} by default, and 0 is all.",
)
@click.option("--judge", metavar="NAME", help="Use this judge. `local` sends nothing anywhere.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Also write a page with every quote in its context.",
)
@click.option(
    "--share",
    is_flag=False,
    flag_value="",
    metavar="[URL]",
    help="Print a post with none of your words, and a link for a GitHub Discussions URL.",
)
@click.option("--dry-run", is_flag=True, help="List the turns and count the calls. Send nothing.")
@click.option("--seed", is_flag=True, help="Store what is found, so that recall starts now.")
@click.option("--example", is_flag=True, help="Report on an invented history.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask before making many calls.")
@options.as_json
def report(
    claude_dir: Path | None,
    codex_dir: Path | None,
    html: Path | None,
    share: str | None,
    yes: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """Show what you correct most, from your agents' history."""
    named = {"claude": claude_dir, "codex": codex_dir}
    request = Request(folders={host: path for host, path in named.items() if path}, **asked)
    forum = sharing.forum_at(share) if share else None
    if request.dry_run and (html or share is not None):
        raise Refusal("--dry-run judges nothing, so it has nothing for --html or --share.")
    if html and not html.parent.is_dir():
        raise Refusal(f"{html.parent} is not a folder, so the page cannot be written there.")
    if html:
        page.require_page(html)
    with open_report(request, warn) as space:
        with progress("Reading prompt") as show:
            plan = survey(space, request, lambda done: show(done, 0))
        for note in report_notes.on_reading(plan, request):
            warn(note)
        if request.dry_run:
            _print_plan(space, plan, json=as_json)
            return
        _announce(space, plan, ask=not yes)
        summary, outcome, seeded = _carry_out(space, plan, seeding=request.seed)

    post = sharing.post(summary.turns, summary.kinds, example=request.example)
    shared = {"text": post, "url": forum and forum.link(post)}
    if as_json:
        extras = {"seeded": seeded and attrs.asdict(seeded), "share": share is not None and shared}
        _print_data(summary, plan, outcome, {key: value for key, value in extras.items() if value})
    elif share is not None:
        click.echo("\n\n".join(filter(None, shared.values())))
    else:
        report_text.print_report(summary, request, seeded, html=html)
    if html:
        page.write(html, summary, example=request.example)
        click.echo(f"Wrote {click.format_filename(html)}. It holds your own words.", err=True)
    _conclude(space, plan, outcome)


def _announce(space: Workspace, plan: Plan, *, ask: bool) -> None:
    turns = sum(len(batch.prompts) for batch in plan.batches)
    if plan.paid or plan.over_cap or turns >= LONG_FROM_TURNS:
        click.echo(report_notes.cost(plan, space.config.judge_calls_per_day), err=True)
    if ask and len(plan.paid) >= ASK_FROM_CALLS and sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm("Go ahead?", default=True, abort=True, err=True)


def _carry_out(
    space: Workspace, plan: Plan, *, seeding: bool
) -> tuple[Summary, Outcome, Seeded | None]:
    with progress("Judging turn") as show:
        outcome = judge_plan(space, plan, show)
    with progress("Seeding turn") as show:
        seeded = seed(space, plan, outcome.findings, show) if seeding else None
    return summarize(plan, outcome), outcome, seeded


def _print_plan(space: Workspace, plan: Plan, *, json: bool) -> None:
    replies = plan.replies
    if json:
        counts = {"turns": len(replies), "calls": len(plan.paid), "overCap": len(plan.over_cap)}
        texts = [prompt.text for prompt in replies]
        print_json(counts | {"replies": texts} | report_notes.left_out_json(plan))
        return
    sent = {prompt for batch in plan.batches for prompt in batch.prompts}
    lines = [
        f"{'*' if each in sent else ' '} {dim(f'{each.time.date()} {each.host:6}')}"
        f" {quoted(each.text)}"
        for each in plan.prompts
        if each in sent or not each.turn.first
    ]
    click.echo("\n".join([*lines, ""]), nl=bool(lines))
    click.echo(report_notes.cost(plan, space.config.judge_calls_per_day))
    click.echo("Those to judge are marked *. " * bool(sent) + "Nothing was sent.")


def _print_data(summary: Summary, plan: Plan, outcome: Outcome, extras: dict[str, Any]) -> None:
    run = {"calls": outcome.calls, "capped": outcome.capped, "failures": outcome.failures}
    print_json(as_json(summary) | run | report_notes.left_out_json(plan) | extras)


def _conclude(space: Workspace, plan: Plan, outcome: Outcome) -> None:
    for note in report_notes.on_judging(plan, outcome, space.config.judge_calls_per_day):
        warn(note)
    if outcome.interrupted:
        sys.exit(INTERRUPTED)
    if outcome.failures and not outcome.judged:
        sys.exit(1)
