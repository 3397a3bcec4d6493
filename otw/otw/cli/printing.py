"""What commands share in how they print."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from otw.actions.wording import quoted, tags
from otw.store.queries.records import Correction
from otw_events.extending import Finding
from otw_policies.recall.quoting import printable

REDRAW_SECONDS = 0.1
_MARKS = {"ok": ("ok", "green"), "warn": ("!!", "yellow"), "fail": ("no", "red")}
# JSON escapes the C0 controls. These would also act on a terminal, or end a line for some readers.
_UNSAFE = (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\u{code:04x}" for code in _UNSAFE}


def to_json(data: object, indent: int | None = None) -> str:
    return json.dumps(data, ensure_ascii=False, indent=indent).translate(_ESCAPES)


def print_json(data: object) -> None:
    click.echo(to_json(data, indent=2))


def dim(text: str) -> str:
    return click.style(text, dim=True)


def heading(text: str) -> None:
    click.secho(text, bold=True)


def warn(text: str) -> None:
    click.echo(f"otw: {text}", err=True)


def print_habit(habit: Correction, before: str = "") -> None:
    name = click.style(habit.id, fg="cyan")
    click.echo(f"{before}{name}  {quoted(habit.quote)}  {dim(', '.join(tags(habit)))}")


def print_rows(rows: Iterable[tuple[str, str]]) -> None:
    """Print labelled values, leaving out the empty ones."""
    shown = [(label, value) for label, value in rows if value]
    width = max((len(label) for label, _ in shown), default=0)
    for label, value in shown:
        click.echo(f"{dim(label.ljust(width))}  {value}")


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        mark, colour = _MARKS.get(finding.status, _MARKS["fail"])
        said = printable(f"{finding.subject}: {finding.message}")
        click.echo(f"  {click.style(mark, fg=colour, bold=True)}  {said}")
        if finding.fix:
            click.echo(f"      {printable(finding.fix)}")


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of work done and work in all, which shows a line on a terminal only."""
    drawn = time.monotonic()
    terminal = sys.stderr.isatty()

    def show(done: int, total: int) -> None:
        nonlocal drawn
        if terminal and time.monotonic() - drawn >= REDRAW_SECONDS:
            drawn = time.monotonic()
            of_total = f" of {total:,}" if total else ""
            click.echo(f"\r{label} {done:,}{of_total}\033[K", nl=False, err=True)

    try:
        yield show
    finally:
        if terminal:
            click.echo("\r\033[K", nl=False, err=True)
