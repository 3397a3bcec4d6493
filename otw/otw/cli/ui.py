import json
import signal
import threading
import webbrowser
from contextlib import ExitStack

import click

from otw.cli import options
from otw.page.access import Gate
from otw.page.example import example_store
from otw.page.server import serve


@click.command()
@click.option("--open/--no-open", "opens", default=True, help="Open it in your browser.")
@click.option("--example", is_flag=True, help="Show an invented store, and leave yours alone.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Listen on this port, as for an SSH tunnel. By default, any free one.",
)
@options.cwd
@options.as_json
def ui(opens: bool, example: bool, port: int, cwd: str, as_json: bool) -> None:
    """See and tend your habits in a browser, until Ctrl-C.

    The page is served to this machine alone, and only to someone who has its link.
    """

    def ready(gate: Gate) -> None:
        told = f"otw is at {gate.url}\nThe link is private. Ctrl-C ends it."
        click.echo(json.dumps({"url": gate.url}) if as_json else told)
        if opens:  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[gate.ticket()], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        serve(
            stack.enter_context(example_store()) if example else cwd, port, ready, example=example
        )
