from typing import BinaryIO

import click

from otw.actions.importing import import_corrections
from otw.actions.rules_section import update_rules_file
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, open_workspace
from otw.cli import options
from otw.cli.printing import print_json, progress, to_json, warn
from otw.store import reading
from otw.store.files import private
from otw.store.queries import records
from otw_policies.importing import FIELDS
from otw_policies.saved_text import decode_saved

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
    help="The project of records that name none. Without it they are quarantined.",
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
def import_(file: BinaryIO, cwd: str | None, mapped: dict[str, str], as_json: bool) -> None:
    """Import corrections from JSON Lines. FILE may be - for stdin.

    Importing twice changes nothing. Bad lines are reported by number, and the rest are kept.
    """
    text = _decode(file.read())
    with open_workspace(create=True) as space:
        space.require_valid_config()
        with progress("Importing") as show:
            outcome = import_corrections(space, text, cwd=cwd, mapped=mapped, progress=show)
        with progress("Indexing event") as show:
            end = reading.last_seq(space.store.db)
            space.catch_up(lambda seq: show(seq, end))
    problems = outcome.problems
    for line, problem in problems[:MAX_PROBLEMS]:
        warn(f"line {line} {problem}")
    if as_json:
        errors = [{"line": line, "problem": problem} for line, problem in problems]
        counts = {"imported": outcome.imported, "unchanged": outcome.unchanged}
        print_json(counts | {"quarantined": outcome.quarantined, "errors": errors})
    else:
        had = f" {outcome.unchanged:,} were there already." if outcome.unchanged else ""
        click.echo(f"Imported {counted(outcome.imported, 'correction')}.{had}")
        if homeless := outcome.quarantined - outcome.not_human:
            click.echo(
                f"{homeless:,} are quarantined, with no project."
                " To give them one, import again with --cwd DIR."
            )
        if outcome.not_human:
            click.echo(
                f'{outcome.not_human:,} are quarantined, with an origin that is not "human".'
                " To make such words your own, use `otw add`."
            )
    if problems:
        raise Refusal(f"{counted(len(problems), 'line')} could not be imported.")


def _decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive as surrogates, so that only their own lines are refused."""
    try:
        return decode_saved(data, "surrogateescape")
    except UnicodeDecodeError:
        return decode_saved(data, "replace")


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
        db = space.store.db
        wanted = cwd and space.reach(space.place(cwd)).projects
        chosen = (r for r in records.every_record(db) if not wanted or r.project in wanted)
        lines = (to_json(records.as_json(db, record)) for record in chosen)
        if file == "-":
            for line in lines:
                click.echo(line)
        else:
            with open(file, "w", encoding="utf-8", newline="\n", opener=private) as target:
                target.writelines(f"{line}\n" for line in lines)
