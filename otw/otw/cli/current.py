"""Let a command see the rules files as they are now, as a hook would."""

from otw.actions.workspace import Workspace
from otw.cli.table import run_command
from otw.rules.files import files_of
from otw.store.projections.places import Place


def current_place(space: Workspace, cwd: str) -> Place:
    """What reads the files is slow to import, so it is a command, run only after a change."""
    place = space.place(cwd)
    every = files_of(space.store, space.plugins, place)
    if space.exists and not space.config_problem and any(files.are_stale() for files in every):
        run_command("reread", "--cwd", cwd)
    return place
