"""How `otw install` ends: with the two things that make otw useful on its first day."""

import sys
from collections.abc import Collection

import click

from otw.actions import habits
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, open_workspace
from otw.cli.printing import heading, print_habits, warn
from otw.cli.table import run_command
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault
from otw_policies.recall.quoting import printable

MAX_SHOWN = 8
_NEXT = """
Next, in a project:
  otw adopt          enforces the rules of your CLAUDE.md, AGENTS.md and the like
  otw report --seed  learns from what you have been correcting so far"""
_HISTORY = """
otw can learn from what you have corrected in your agents' history. Their own models read those
turns again, on your login. Do that now?"""


def welcome(hosts: Collection[str]) -> None:
    """The hosts are wired by now, so nothing here makes the command fail."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(_NEXT)
        return
    try:
        if click.confirm("\nLook for rules files, such as CLAUDE.md, to enforce?", default=True):
            run_command("adopt")
        if any(("history", host) in installed() for host in hosts) and click.confirm(_HISTORY):
            run_command("report", "--seed")
        _show_habits()
    except (Refusal, PluginFault, OSError, click.Abort, click.exceptions.Exit) as error:
        if not isinstance(error, click.Abort | click.exceptions.Exit):
            warn(printable(str(error), lines=True))
        click.echo(_NEXT)


def _show_habits() -> None:
    with open_workspace() as space:
        known = [habit for habit in habits.list_habits(space, space.place(".")) if not habit.held]
    if not known:
        click.echo("\notw knows nothing here yet. Correct your agent, and it will remember.")
        return
    enforced = sum(bool(habit.check) and not habit.check_off for habit in known)
    heading(f"\notw now knows {counted(len(known), 'habit')} here, and enforces {enforced:,}")
    print_habits(known[:MAX_SHOWN], "  ")
    click.echo("`otw list` and `otw ui` show them all.")
