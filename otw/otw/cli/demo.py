import shutil
import textwrap

import click

from otw.actions.demo import demo as play
from otw.cli.printing import dim, heading

_COLOURS = {"you": "green", "agent": "blue", "otw": "yellow"}
_INDENT = " " * 9


@click.command()
def demo() -> None:
    """Watch the whole loop, in a throwaway store.

    It runs the real hook and the local judge. It needs no coding agent, and changes nothing.
    """
    width = min(shutil.get_terminal_size().columns, 100) - len(_INDENT) - 2
    for who, text in play():
        if who == "scene":
            click.echo()
            heading(text)
        elif who == "context":
            click.echo(f"  {_name('otw')}  adds for the model:")
            for line in (part for row in text.splitlines() for part in textwrap.wrap(row, width)):
                click.echo(f"{_INDENT}{dim('|')} {line if line.startswith('-') else dim(line)}")
        else:
            click.echo(f"  {_name(who)}  " + f"\n{_INDENT}".join(textwrap.wrap(text, width)))
    click.echo("\nThe agent was scripted, and the rest was real. `otw install` wires in your own.")


def _name(who: str) -> str:
    return click.style(who.ljust(5), fg=_COLOURS[who])
