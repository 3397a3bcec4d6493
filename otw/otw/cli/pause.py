import click

from otw.actions import pause as pausing
from otw.actions.workspace import Refusal, load_plugins
from otw.cli import options
from otw.plugin_host.registry import Plugins
from otw.store.log import Store
from otw.store.projections.places import Place

_project = click.option("--project", is_flag=True, help="Only in this project. --cwd implies it.")


@click.command()
@_project
@options.cwd
def pause(project: bool, cwd: str) -> None:
    """Stop capture, recall and checks until `otw resume`."""
    project = project or options.is_given("cwd")
    plugins = load_plugins()[0]
    with pausing.any_store(plugins.home, create=True) as store:
        pausing.pause(plugins.home, _place(store, plugins, cwd) if project else None)
    where, again = ("in this project", " --project") if project else ("everywhere", "")
    click.echo(f"otw is paused {where}. `otw resume{again}` restarts it.")


@click.command()
@_project
@options.cwd
def resume(project: bool, cwd: str) -> None:
    """Restart otw after `otw pause`."""
    project = project or options.is_given("cwd")
    plugins = load_plugins()[0]
    with pausing.any_store(plugins.home) as store:
        pausing.resume(store, _place(store, plugins, cwd) if project else None)
        if "" in store.pauses():
            click.echo("otw is still paused everywhere. `otw resume` restarts it.")
        elif store.is_paused(pausing.locate(store, plugins, cwd).ids):
            click.echo("otw is running, but not in this project: `otw resume --project`.")
        else:
            click.echo("otw is running.")


def _place(store: Store, plugins: Plugins, cwd: str) -> Place:
    place = pausing.locate(store, plugins, cwd, remember=True)
    if not place.id:
        raise Refusal("this directory belongs to no project.")
    return place
