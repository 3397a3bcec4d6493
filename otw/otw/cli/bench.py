import click

from otw.actions.workspace import Refusal


@click.command()
def bench() -> None:
    """Measure whether recall changes what your model does."""
    raise Refusal("this build has no bench yet.")
