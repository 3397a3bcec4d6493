import click

from otw.actions.workspace import load_plugins
from otw.cli import options
from otw.cli.printing import dim, print_json
from otw.plugin_host.discovery import installed
from otw.plugin_host.specs import SPECS


@click.command()
@options.as_json
def plugins(as_json: bool) -> None:
    """List every plugin, its stage and package, and which are active."""
    registry = load_plugins()[0]
    rows = [
        {
            "stage": stage,
            "name": name,
            "package": package,
            "module": module,
            "active": registry.is_selected(stage, name),
        }
        for wanted in SPECS
        for (stage, name), (module, package) in sorted(installed().items())
        if stage == wanted
    ]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        chosen = registry.config.stages.get(str(row["stage"]))
        state = "auto" if chosen == "auto" and row["active"] else "active" * bool(row["active"])
        click.echo(f"{row['stage']:11} {row['name']:18} {state:7} {dim(str(row['package']))}")
