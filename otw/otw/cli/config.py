import sys

import click

from otw.actions import settings
from otw.actions.workspace import Refusal
from otw.cli import options
from otw.cli.printing import print_json, to_json, warn
from otw.cli.table import examples
from otw.config import DEFAULTS, home
from otw_policies.recall.quoting import printable
from otw_policies.saved_text import decode_saved


def _keys(ctx: click.Context, argument: click.Parameter, typed: str) -> list[str]:
    keys = [*DEFAULTS, *(f"stages.{stage}" for stage in DEFAULTS["stages"])]
    return [key for key in keys if key.startswith(typed)]


@click.group()
def config() -> None:
    """Show or change a setting.

    A bad value is refused, and the file is left as it was.
    """


@config.command(epilog=examples("otw config get", "otw config get stages.judge"))
@click.argument("key", default="", shell_complete=_keys)
@options.as_json
def get(key: str, as_json: bool) -> None:
    """Print a setting, or with no KEY all."""
    value = settings.get(home(), key)
    if isinstance(value, str) and not as_json:
        click.echo(printable(value))
    else:
        print_json(value)


@config.command(
    "set",
    epilog=examples("otw config set stages.judge local", "otw config set exclude ~/clients"),
    context_settings={"ignore_unknown_options": True},  # So that -1 is a value.
)
@click.argument("key", shell_complete=_keys)
@click.argument("value")
@options.as_json
def set_(key: str, value: str, as_json: bool) -> None:
    """Change a setting.

    One entry is added to a list. A list in JSON, such as [], takes its place.
    """
    parsed = settings.from_text(home(), key, value)
    settings.change(home(), {key: parsed})
    click.echo(to_json({key: parsed}) if as_json else f"{printable(key)} is {to_json(parsed)}.")


@config.command(epilog=examples("EDITOR=nano otw config edit"))
def edit() -> None:
    """Open the settings in your editor."""
    before = settings.read(home())
    text: str | None = decode_saved(before, "replace")
    while text := click.edit(text, extension=".json", require_save=False):
        try:
            settings.rewrite(home(), before, text.encode())
        except Refusal as refusal:
            if not sys.stdin.isatty():
                raise
            warn(printable(str(refusal)))
            click.confirm("Edit it again?", default=True, abort=True)
        else:
            click.echo("Saved.")
            return
    raise Refusal("nothing was changed, since the file was empty. For the defaults, write {}.")
