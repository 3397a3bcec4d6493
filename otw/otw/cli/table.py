"""The commands in `commands.toml`. Each one's module is imported only when it runs."""

import tomllib
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any

import click

SECTIONS = tomllib.loads(Path(__file__).with_name("commands.toml").read_text("utf-8"))
_ROWS = {name: row for section in SECTIONS.values() for name, row in section.items()}
_OTHER_NAMES = {
    "list": "ls habits search",
    "add": "remember new",
    "forget": "rm remove delete erase",
    "config": "set get settings",
    "install": "init setup",
}
_CHAT_ONLY = {"undo": "forget", "keep": "review", "drop": "review"}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_ROWS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (row := _ROWS.get(cmd_name)) is None:
            return None
        members = vars(import_module(f"otw.cli.{row['module']}")).values()
        command = next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)
        command.epilog = examples(*row["examples"])
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":
            if not args[1:]:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"]
        if args[0] in _CHAT_ONLY and not ctx.resilient_parsing:
            ctx.fail(f"`otw {args[0]}` is for the chat. Did you mean {_CHAT_ONLY[args[0]]!r}?")
        if args[0] not in _ROWS and not ctx.resilient_parsing and (meant := _meant(args[0])):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {meant!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with import_module("otw.cli.errors").reported():
            return super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rows in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", row["summary"]) for name, row in rows.items()])


def run_command(name: str, *arguments: str) -> None:
    """Run another command from within one, which need not pay for importing it otherwise."""
    parent = click.get_current_context()
    if command := Commands().get_command(parent, name):
        with command.make_context(name, list(arguments), parent) as context:
            command.invoke(context)


def examples(*lines: str) -> str:
    """An epilog that click does not rewrap."""
    return "\n".join(["\b", "For example:", *(f"  {line}" for line in lines)])


def _meant(typed: str) -> str | None:
    known = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
    known |= {name: name for name in _ROWS}
    return next((known[close] for close in get_close_matches(typed.lower(), known, n=1)), None)
