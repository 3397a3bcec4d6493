"""`otw`: parse, call an action, print. Errors from every command end here."""

import io
import os
import sqlite3
import sys
from importlib import import_module

import click

from otw import config
from otw.actions.advice import advice
from otw.actions.workspace import Refusal, tilde
from otw.plugin_host.registry import PluginFault
from otw.store.db import StoreError, fault_code
from otw_policies.recall.quoting import printable

# Each command's module is imported only when it runs, so that the quick ones stay quick.
SECTIONS = {
    "Set up": {
        "demo": "demo",
        "install": "install",
        "uninstall": "install",
        "status": "status",
        "doctor": "doctor",
        "completion": "completion",
    },
    "Habits": {
        "list": "habits",
        "show": "habits",
        "add": "changes",
        "edit": "changes",
        "review": "review",
        "forget": "forget",
        "pause": "pause",
        "resume": "pause",
        "import": "transfer",
        "export": "transfer",
    },
    "Insight": {
        "report": "report",
        "stats": "stats",
        "explain": "explain",
        "why": "explain",
        "compare": "compare",
        "bench": "bench",
    },
    "Machinery": {"log": "log", "rebuild": "upkeep", "work": "upkeep", "plugins": "plugins"},
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"otw.cli.{_MODULES[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(66)) for c in commands])


@click.group("otw", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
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
    try:
        otw(prog_name="otw", windows_expand_args=False)
    except (Refusal, PluginFault, StoreError, sqlite3.Error, OSError) as error:
        if config.debugging():
            raise
        sys.exit(f"otw: {printable(_describe(error), lines=True)}")


def _describe(error: Exception) -> str:
    if isinstance(error, PluginFault):
        return " ".join(advice(error.code, error.owner))
    if isinstance(error, OSError):
        return ": ".join(filter(None, (str(error.filename or ""), error.strerror or str(error))))
    if code := fault_code(error):
        return f"{tilde(config.home())}: {' '.join(advice(code))}"
    return str(error)
