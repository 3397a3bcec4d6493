import io
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from otw.actions.add import QUOTE_CHARS
from otw.actions.exporting import exported, is_export
from otw.actions.importing import import_corrections
from otw.actions.importing.outcome import Outcome, Stray
from otw.actions.output import require_own, write_whole
from otw.actions.rules_section import own_folder, update_rules_file
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, open_workspace
from otw.cli import options
from otw.cli.printing import print_json, progress, to_json, warn
from otw.store import reading
from otw_policies.importing import FIELDS
from otw_policies.recall.quoting import printable

MAX_PROBLEMS = 50


def _read_map(
    ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    mapped = {}
    for pair in (pair for group in pairs for pair in group.split(",")):
        ours, _, theirs = map(str.strip, pair.partition("="))
        if ours not in FIELDS or not theirs:
            raise click.BadParameter(f"write it like quote=text, for {', '.join(sorted(FIELDS))}.")
        mapped[ours] = theirs
    return mapped


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--cwd",
    type=options.PROJECT_FOLDER,
    metavar="DIR",
    help="The project for records that name none, and for an exported one that has no remote.",
)
@click.option(
    "--from",
    "origin",
    metavar="FOLDER",
    help="Which exported project --cwd takes in, where the file has several with no remote.",
)
@click.option(
    "--map",
    "mapped",
    multiple=True,
    metavar="FIELD=THEIRS",
    callback=_read_map,
    help="Read one of otw's fields from another name, as in quote=text.",
)
@options.as_json
def import_(
    file: io.BufferedReader,
    cwd: str | None,
    origin: str | None,
    mapped: dict[str, str],
    as_json: bool,
) -> None:
    """Import corrections from JSON Lines. FILE may be - for stdin.

    Importing twice changes nothing. Bad lines are reported by number, and the rest are kept.
    """
    if origin and not cwd:
        raise click.UsageError("--from needs --cwd DIR, to say where that project is now.")
    name = str(getattr(file, "name", ""))
    with open_workspace(create=True) as space:
        space.require_valid_config()
        cwd = cwd or own_folder(space, name)
        with progress("Importing") as show:
            choose = partial(_choose, origin, may_ask=sys.stdin.isatty() and not as_json)
            outcome = import_corrections(
                space, file, cwd=cwd, mapped=mapped, choose=choose, progress=show
            )
        with progress("Indexing event") as show:
            end = reading.last_seq(space.store.db)
            space.catch_up(lambda seq: show(seq, end))
    for line, problem in outcome.problems[:MAX_PROBLEMS]:
        warn(printable(f"line {line} {problem}"))
    if as_json:
        names = ("imported", "unchanged", "held", "unread", "cut", "quarantined")
        errors = [{"line": line, "problem": problem} for line, problem in outcome.problems]
        print_json({name: getattr(outcome, name) for name in names} | {"errors": errors})
    else:
        _print_outcome(outcome)
    _conclude(outcome, name)


def _choose(origin: str | None, strays: Sequence[Stray], *, may_ask: bool) -> Stray | None:
    if origin:
        named = [stray for stray in strays if Path(origin) == Path(stray.folder)]
        named = named or [stray for stray in strays if origin == Path(stray.folder).name]
        if len(named) != 1:
            raise Refusal(f"--from must name one of these folders:\n{_listed(strays)}")
        return named[0]
    if not may_ask:
        return None
    click.echo(f"\rThese projects of the file are not on this machine:\n{_listed(strays)}")
    numbers = click.IntRange(0, len(strays))
    number: int = click.prompt("Which one is this directory? (0 for none)", type=numbers)
    return strays[number - 1] if number else None


def _listed(strays: Sequence[Stray]) -> str:
    return "\n".join(
        f"  {number}. {printable(stray.folder)}  ({counted(stray.records, 'correction')})"
        for number, stray in enumerate(strays[:MAX_PROBLEMS], 1)
    )


def _print_outcome(outcome: Outcome) -> None:
    had = f" {outcome.unchanged:,} were there already." if outcome.unchanged else ""
    click.echo(f"Imported {counted(outcome.imported, 'correction')}.{had}")
    remarks = {
        "Held until you accept them in `otw review`": outcome.held,
        "Recalled at once, and read for checks in the background": outcome.unread,
        f"Shortened, since a quote has at most {QUOTE_CHARS:,} characters": outcome.cut,
        "Quarantined with no project, until you import again with --cwd DIR": (
            outcome.quarantined - outcome.not_human
        ),
        'Quarantined, as their origin is not "human" (`otw add` makes words your own)': (
            outcome.not_human
        ),
    }
    for remark, count in remarks.items():
        if count:
            click.echo(f"{remark}: {count:,}.")


def _conclude(outcome: Outcome, name: str) -> None:
    if outcome.strays:
        warn(
            "none of these projects was taken into the directory. To take one, import again"
            f" with --from FOLDER.\n{_listed(outcome.strays)}"
        )
    if outcome.bad:
        rest = " None was good, so the rest was not read." if outcome.gave_up else ""
        hint = " For a rules file, use `otw adopt`." if name.endswith((".md", ".mdc")) else ""
        raise Refusal(f"{counted(outcome.bad, 'line')} could not be imported.{rest}{hint}")


@click.command()
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--agents-md",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Keep one project's habits in a marked section of FILE instead, for a team.",
)
@click.option(
    "--cwd",
    type=options.PROJECT_FOLDER,
    metavar="DIR",
    help="Only the project of DIR, with the global habits if it is JSON Lines.",
)
@click.option("--json", is_flag=True, expose_value=False, help="JSON Lines, as without it.")
def export(file: str, agents_md: str | None, cwd: str | None) -> None:
    """Write every correction as JSON Lines, to FILE or stdout."""
    if agents_md and options.is_given("file"):
        raise click.UsageError("Give FILE or --agents-md, since each is an export of its own.")
    with open_workspace() as space:
        if agents_md:
            space.require_valid_config()
            count = update_rules_file(space, space.place(cwd or "."), agents_md)
            click.echo(
                f"{agents_md} holds {counted(count, 'habit')}. Read it before you commit it."
            )
            return
        lines = map(to_json, exported(space, space.place(cwd) if cwd else None))
        if file == "-":
            for line in lines:
                click.echo(line)
        else:
            require_own(Path(file), is_export, "an export")
            write_whole(Path(file), (f"{line}\n".encode() for line in lines), private=True)
