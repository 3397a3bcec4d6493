import click

from otw.actions import pause as pausing
from otw.actions.workspace import Refusal, Workspace, open_workspace
from otw.cli import options
from otw.store.projections.places import Place

_project = click.option("--project", is_flag=True, help="Only in this project. --cwd implies it.")


@click.command()
@_project
@options.cwd
def pause(project: bool, cwd: str) -> None:
    """Stop capture, recall and checks until `otw resume`."""
    project = project or options.is_given("cwd")
    with open_workspace(create=True) as space:
        pausing.pause(space.store, _place(space, cwd) if project else None)
    where, again = ("in this project", " --project") if project else ("everywhere", "")
    click.echo(f"otw is paused {where}. `otw resume{again}` restarts it.")


@click.command()
@_project
@options.cwd
def resume(project: bool, cwd: str) -> None:
    """Restart otw after `otw pause`."""
    project = project or options.is_given("cwd")
    with open_workspace() as space:
        pausing.resume(space.store, _place(space, cwd) if project else None)
        if "" in space.store.pauses():
            click.echo("otw is still paused everywhere. `otw resume` restarts it.")
        elif space.store.is_paused(space.place(cwd).ids):
            click.echo("otw is running, but not in this project: `otw resume --project`.")
        else:
            click.echo("otw is running.")


def _place(space: Workspace, cwd: str) -> Place:
    place = space.place(cwd, remember=True)
    if not place.id:
        raise Refusal("this directory belongs to no project.")
    return place
