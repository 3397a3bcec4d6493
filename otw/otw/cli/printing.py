"""What commands share in how they print."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

import click

from otw.actions.wording import quoted, tags
from otw.store.queries.records import Correction
from otw_events.extending import Finding
from otw_policies.recall.quoting import printable

REDRAW_SECONDS = 0.1
LINES_AT_ONCE = 1000
_MARKS = {"ok": ("ok", "green"), "warn": ("!!", "yellow"), "fail": ("no", "red")}
# JSON escapes the C0 controls. These would also act on a terminal, or end a line for some readers.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_json(data: object, indent: int | None = None) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(data: object) -> None:
    click.echo(to_json(data, indent=2))


def print_json_list(items: Iterable[object]) -> None:
    """An item a line, which is several times quicker than indenting them."""
    lines = ",\n".join(f"  {to_json(item)}" for item in items)
    click.echo(f"[\n{lines}\n]" if lines else "[]")


def dim(text: str) -> str:
    return click.style(text, dim=True)


def heading(text: str) -> None:
    click.secho(text, bold=True)


def warn(text: str) -> None:
    click.echo(f"otw: {text}", err=True)


def print_habit(habit: Correction, before: str = "") -> None:
    print_habits([habit], before)


def print_habits(habits: Iterable[Correction], before: str = "") -> None:
    layout = f"{{}}{click.style('{}', fg='cyan')}  {{}}  {dim('{}')}"
    lines = (layout.format(before, h.id, quoted(h.quote), ", ".join(tags(h))) for h in habits)
    while batch := list(islice(lines, LINES_AT_ONCE)):
        click.echo("\n".join(batch))


def print_rows(rows: Iterable[tuple[str, str]]) -> None:
    """Print labelled values, leaving out the empty ones."""
    shown = [(label, value) for label, value in rows if value]
    width = max((len(label) for label, _ in shown), default=0)
    for label, value in shown:
        click.echo(f"{dim(label.ljust(width))}  {value}")


def print_findings(findings: Iterable[Finding], *, named: bool = True) -> None:
    # A subject names what was checked. After an uninstall, "ok wired" would read as the result.
    for finding in findings:
        mark, colour = _MARKS.get(finding.status, _MARKS["fail"])
        said = printable(f"{finding.subject}: " * named + finding.message)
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
