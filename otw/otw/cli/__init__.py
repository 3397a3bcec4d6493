"""`otw`: parse, call an action, print."""

import io
import os
import sys

import click

from otw.cli.table import Commands


@click.group("otw", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="off-the-wall", message="otw %(version)s")
@click.pass_context
def otw(ctx: click.Context) -> None:
    """Correct your coding agent once. otw keeps your words, and quotes them back in time."""
    if os.environ.get("NO_COLOR"):
        ctx.color = False


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe would get the local code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    otw(prog_name="otw", windows_expand_args=False)
