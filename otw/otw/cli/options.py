"""Options that many commands share."""

import os

import click

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
cwd = click.option(
    "--cwd",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    default=os.getcwd,
    metavar="DIR",
    help="Act on the project of DIR, not of the current directory.",
)
