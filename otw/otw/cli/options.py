"""Options that many commands share."""

import os

import click
from click.core import ParameterSource

from otw.actions.workspace import open_workspace
from otw.store.projections import places


class _ProjectFolder(click.Path):
    """A directory that exists, or a project's that the store still knows."""

    def convert(
        self,
        value: str | os.PathLike[str],
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> str | bytes | os.PathLike[str]:
        folder = os.path.realpath(value)
        if not os.path.exists(folder):
            with open_workspace() as space:
                place = space.place(folder)
                if place.root == folder and places.keys_of(space.store.db, place.id):
                    return folder
        return super().convert(value, param, ctx)


PROJECT_FOLDER = _ProjectFolder(exists=True, file_okay=False, resolve_path=True)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
cwd = click.option(
    "--cwd",
    type=PROJECT_FOLDER,
    default=os.getcwd,
    metavar="DIR",
    help="Act on the project of DIR, not of the current directory.",
)


def is_given(name: str) -> bool:
    """Whether the user typed this parameter of the running command."""
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT
