"""The report, for a terminal. Users' text is made printable here."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click
import wcwidth

from otw.actions.wording import counted
from otw.cli import charts
from otw.cli.printing import dim
from otw.lab.report.opening import Request
from otw.lab.report.seeding import Seeded
from otw.lab.report.summary import MEANINGS, Said, Summary, merged
from otw_policies.recall.quoting import printable, shorten
from otw_policies.weeks import Rate

QUOTES_PER_KIND = 3
ROWS = 5
QUOTE_CHARS = 200
KIND_WIDTH = 12
NAME_WIDTH = 24
BAR_WIDTH = 16
MARGIN = 7

Lines = Iterator[str]


def print_report(
    summary: Summary, request: Request, seeded: Seeded | None, *, html: Path | None
) -> None:
    width = charts.page_width()
    sections = {
        "What you correct most": _kinds(summary, width),
        "Said again and again": _quotes(summary.repeated[:ROWS], width, projects=True),
        "Steps that you keep having to ask for": _quotes(
            summary.routines[:ROWS], width, projects=True
        ),
        "Rules that you stated": _quotes(merged(summary.rules, summary.project_of)[:ROWS], width),
        "Instructions that you keep retyping (in how many sessions)": _retyped(summary, width),
        "Corrections per 100 turns, by week": _trend(summary, width),
        "By project": _rates(summary.projects, width),
        "By host": _rates(summary.hosts, width),
    }
    lines = list(_opening(summary, request, width))
    for title, section in sections.items():
        if rows := list(section):
            lines += ["", *(click.style(t, bold=True) for t in wcwidth.wrap(title, width)), *rows]
    lines.append("")
    if summary.judges:
        judges = printable(", ".join(summary.judges))
        note = f"The labels are a model's (judge: {judges}), and some will be wrong."
        lines += map(dim, wcwidth.wrap(note, width))
    for step in _next_steps(summary, request, seeded, html):
        lines += wcwidth.wrap(step, width, break_on_hyphens=False)
    click.echo("\n".join(lines))


def _opening(summary: Summary, request: Request, width: int) -> Lines:
    if not summary.period:
        yield "Found no prompts in your agents' history."
        return
    found = f"{counted(len(summary.corrections), 'correction')} in {counted(summary.turns, 'turn')}"
    yield click.style(found, bold=True)
    first, last = summary.period
    facts = [
        counted(summary.sessions, "session"),
        f"{charts.day(first)} {first.year} to {charts.day(last)} {last.year}",
        f"{summary.unjudged:,} not judged yet" * bool(summary.unjudged),
        "an invented example" * request.example,
    ]
    yield from map(dim, wcwidth.wrap(", ".join(filter(None, facts)), width))


def _kinds(summary: Summary, width: int) -> Lines:
    most = max(summary.kinds.values(), default=0)
    for kind, count in summary.kinds.items():
        name = click.style(kind.ljust(KIND_WIDTH), fg="cyan", bold=True)
        row = f"{count:>5}  {name} {charts.bar(count / most, BAR_WIDTH)}"
        explained = f"{row}  {dim(MEANINGS[kind])}"
        yield ""
        yield explained if wcwidth.width(explained) <= width else row
        said = merged(
            [f for f in summary.corrections if f.verdict.kind == kind], summary.project_of
        )
        for each in said[:QUOTES_PER_KIND]:
            times = f"×{each.times}" * (each.times > 1)
            yield from _quote("", each.shown.verdict.quote, times, width)
        if rest := sum(each.times for each in said[QUOTES_PER_KIND:]):
            yield dim(f"{'':{MARGIN}}and {rest:,} more")


def _quotes(said: Sequence[Said], width: int, *, projects: bool = False) -> Lines:
    for each in said:
        names = each.projects
        where = _name(names[0], NAME_WIDTH) if len(names) == 1 else counted(len(names), "project")
        yield from _quote(f"{each.times}×", each.shown.verdict.quote, where * projects, width)


def _retyped(summary: Summary, width: int) -> Lines:
    for text, sessions in summary.retyped[:ROWS]:
        yield from _quote(str(sessions), text, "", width)


def _quote(before: str, text: str, after: str, width: int) -> Lines:
    room = width - MARGIN
    first, *rest = wcwidth.wrap(f"“{shorten(printable(text), QUOTE_CHARS)}”", room)
    lines = [f"{before:>{MARGIN - 2}}  {first}", *(" " * MARGIN + line for line in rest)]
    if after and wcwidth.width(f"{lines[-1]}  {after}") <= width:
        lines[-1] += f"  {dim(after)}"
    elif after:
        lines.append(" " * MARGIN + dim(after))
    yield from lines


def _trend(summary: Summary, width: int) -> Lines:
    if summary.corrections and len(summary.weeks) > 1:
        yield from charts.trend(summary.weeks, width)
        indent = " " * charts.AXIS_WIDTH
        change = wcwidth.wrap(charts.change(summary.weeks), width - len(indent))
        yield from (indent + line for line in change)


def _rates(rates: Mapping[str, Rate], width: int) -> Lines:
    shown = [(_name(name, width // 3), rate) for name, rate in rates.items()][:ROWS]
    if len(shown) < 2 or not (most := shown[0][1].corrections):
        return
    widest = max(wcwidth.width(name) for name, _ in shown)
    for name, rate in shown:
        row = f"{rate.corrections:>5}  {wcwidth.ljust(name, max(widest, KIND_WIDTH))} "
        row += charts.bar(rate.corrections / most, BAR_WIDTH)
        explained = f"{row}  {dim(f'{rate.per_100} per 100 turns')}"
        yield explained if wcwidth.width(explained) <= width else row
    if len(rates) > ROWS:
        yield dim(f"{'':{MARGIN}}and {len(rates) - ROWS:,} more")


def _name(name: str, room: int) -> str:
    name = printable(name)
    return name if wcwidth.width(name) <= room else wcwidth.clip(name, 0, room - 1) + "…"


def _next_steps(
    summary: Summary, request: Request, seeded: Seeded | None, html: Path | None
) -> Lines:
    if seeded:
        yield from _seeding(seeded)
    if not summary.period:
        yield "Next: name a folder with --claude-dir or --codex-dir, or try `otw report --example`."
    elif request.example:
        yield "Next: `otw report` reads your own history."
    elif seeded and seeded.held:
        yield f"Next: `otw review` goes through the {seeded.held:,} held for your approval."
    elif seeded:
        yield "Next: `otw list --all` shows your habits, and `otw install` wires in recall."
    elif summary.corrections or summary.rules or summary.routines:
        page = "" if html else " Add --html FILE to see every quote in its context."
        yield f"Next: run this again with --seed, and your agents will remember these.{page}"
    else:
        yield "Next: `otw install` starts keeping your corrections as you make them."


def _seeding(seeded: Seeded) -> Lines:
    made = f"{counted(seeded.corrections, 'quote')}, as {counted(seeded.habits, 'new habit')}"
    yield f"Seeded {made}." if seeded.corrections else "Seeded nothing new."
    skipped = {
        "that the store already had": seeded.known,
        "with no known directory": seeded.homeless,
        "in paused projects": seeded.paused,
    }
    yield from (f"Skipped {counted(n, 'turn')} {why}." for why, n in skipped.items() if n)
