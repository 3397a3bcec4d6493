import sys
from pathlib import Path

import click

from otw import config
from otw.actions.sync import describe_machines, sync_status
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, open_workspace, tilde
from otw.cli import options
from otw.cli.printing import print_json, warn
from otw.processes import spawn
from otw.sync import exchange, joining, schedule
from otw.sync.exchange import Outcome
from otw.sync.parcels import Key
from otw.sync.schedule import SyncFailed
from otw_launch.request import starts_workers
from otw_policies.recall.quoting import printable

MAX_INDEXED_AT_ONCE = 1000
"""The worker adds more changes than this to the search index, so that nobody waits for it."""


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--key", metavar="KEY", help="The first machine's key. Without it, otw asks.")
@click.option("--show-key", is_flag=True, help="Print the key, for another machine to join.")
@click.option("--off", is_flag=True, help="Stop syncing on this machine. Its habits stay.")
@options.as_json
def sync(folder: Path | None, key: str | None, show_key: bool, off: bool, as_json: bool) -> None:
    """Keep the same habits on every machine.

    FOLDER is one that you already sync or mount. Name it once on each machine. From then on otw
    syncs in the background, and this command does it now.
    """
    if bool(folder) + show_key + off > 1:
        raise click.UsageError("Give only one of FOLDER, --show-key and --off.")
    if key is not None and not folder:
        raise click.UsageError("--key needs the folder to join: otw sync FOLDER --key KEY")
    try:
        if off:
            _leave(config.home(), as_json=as_json)
        elif show_key:
            text = schedule.settings(config.home()).key
            print_json({"key": text}) if as_json else click.echo(text)
        else:
            _sync(folder, key, as_json=as_json)
    except SyncFailed as error:
        raise Refusal(str(error)) from error


def _sync(folder: Path | None, typed: str | None, *, as_json: bool) -> None:
    if not folder:
        schedule.settings(config.home())
    with open_workspace(create=True) as space:
        space.require_valid_config()
        new = joining.join(space.store, folder.resolve(), typed, _ask_key) if folder else None
        if new and not as_json:
            _welcome(new)
        outcome = exchange.sync(space.store, remake=True)
        if outcome.received > MAX_INDEXED_AT_ONCE and starts_workers():
            spawn.start(space.home)
        elif outcome.changed:
            space.catch_up()
        _report(space.home, outcome, new, as_json=as_json)
    if problems := outcome.state.problems:
        raise Refusal("\n".join(problems))


def _ask_key() -> str:
    try:
        question = "Another machine syncs here. Its key"
        return str(click.prompt(question, hide_input=sys.stdin.isatty(), err=True))
    except click.Abort:
        raise Refusal("joining needs the first machine's key: otw sync FOLDER --key KEY") from None


def _welcome(key: Key) -> None:
    click.echo(
        f"Sync is on. Keep this key: the folder can't be read without it.\n\n  {key.text}\n"
        "\nOn each other machine, run `otw sync FOLDER`, and enter the key.\n"
    )


def _report(home: str, outcome: Outcome, new: Key | None, *, as_json: bool) -> None:
    found = sync_status(home) or {}
    if as_json:
        counts = {"received": outcome.received, "sent": outcome.sent}
        print_json(found | counts | ({"key": new.text} if new else {}))
        return
    done = f"Took in {counted(outcome.received, 'change')}, and sent {outcome.sent:,}."
    click.echo(done if outcome.received or outcome.sent else "Nothing new.")
    for line in describe_machines(found):
        click.echo(f"  {line}")
    if len(found["machines"]) == 1 and not new:
        click.echo(printable(f"No other machine's files are in {tilde(found['folder'])} yet."))
    for note in found["notes"]:
        warn(printable(note))


def _leave(home: str, *, as_json: bool) -> None:
    if was_on := schedule.is_on(home):
        joining.leave(home)
    if as_json:
        print_json({"wasOn": was_on})
    elif was_on:
        click.echo(
            "Sync is off. This machine keeps its habits, and `otw forget` no longer reaches the"
            " others.\nThe folder is left to them. If there are none, delete its otw-sync."
        )
    else:
        click.echo("Sync was not on.")
