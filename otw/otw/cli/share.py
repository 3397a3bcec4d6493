import os

import click

from otw.actions import sharing
from otw.actions.naming import named
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, Workspace, open_workspace
from otw.cli import options
from otw.cli.completion import habit_ids
from otw.cli.printing import print_json, warn
from otw.store.projections.places import Place
from otw_policies.recall.quoting import printable


@click.command()
@click.argument("names", nargs=-1, metavar="[ID_OR_WORDS]...", shell_complete=habit_ids)
@click.option("--remove", is_flag=True, help="Take it out of the repository. Your own habit stays.")
@click.option("--check", is_flag=True, help="Read the team's files, and fail if one is bad.")
@options.cwd
@options.as_json
def share(names: tuple[str, ...], remove: bool, check: bool, cwd: str, as_json: bool) -> None:
    """Write a habit to .otw-team, for your team to review and trust.

    The file has the quote, its check and where it applies, and nothing of the conversation.
    """
    if check == bool(names) or (check and remove):
        raise click.UsageError("Name the habits to share or remove, or give --check alone.")
    with open_workspace() as space:
        if check:
            _check(space, space.place(cwd), as_json=as_json)
            return
        space.require_valid_config()
        place, paths = space.place(cwd, remember=True), []
        for habit in named(space, names, place):
            done = (
                sharing.unshare(space, habit, place)
                if remove
                else [sharing.share(space, habit, place)]
            )
            paths += done
            for path in [] if as_json else done:
                click.echo(f"{'Removed' if remove else 'Wrote'} {printable(os.path.relpath(path))}")
        space.catch_up()
    if as_json:
        print_json({"files": list(map(os.fspath, paths))})
    elif not remove:
        click.echo("Read it and commit it. Your teammates get it once they run `otw trust`.")


def _check(space: Workspace, place: Place, *, as_json: bool) -> None:
    reading = sharing.team_rules(space, place)
    problems = reading.problems
    for problem in problems:
        warn(printable(str(problem)))
    if as_json:
        listed = [problem.as_json() for problem in problems]
        print_json({"rules": len(reading.rules), "problems": listed})
    if problems:
        raise Refusal(f"{counted(len(problems), 'file')} of the team's cannot be read.")
    if not as_json:
        click.echo(f"{counted(len(reading.rules), 'team rule')}, and no bad file.")
