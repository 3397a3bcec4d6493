from collections.abc import Iterable
from typing import Any

import click

from otw.actions import explain as explaining
from otw.actions.wording import describe_delivery
from otw.actions.workspace import Workspace, open_workspace
from otw.cli import options
from otw.cli.current import current_place
from otw.cli.printing import dim, heading, print_habit, print_json, warn
from otw.store import indexes
from otw.store.queries.records import Correction, habit_json, iso


@click.command()
@click.argument("prompt", nargs=-1, required=True)
@click.option("--block", is_flag=True, help="Print the text as the model would get it.")
@options.cwd
@options.as_json
def explain(prompt: tuple[str, ...], block: bool, cwd: str, as_json: bool) -> None:
    """Show what a new window would get for PROMPT.

    It calls no model and records nothing.
    """
    with open_workspace() as space:
        current_place(space, cwd)
        if space.config_problem:
            warn(space.config_problem)
        elif indexes.are_behind(space.store, space.plugins):
            space.catch_up()
        found = explaining.explain(space, cwd, " ".join(prompt))
        for fault in space.plugins.faults:
            warn(f"{fault}; `otw doctor` says more.")
        if as_json:
            print_json(
                {
                    "standing": _plain(space, found.standing),
                    "reminders": _scored(space, found.reminders),
                    "matches": _scored(space, found.matches),
                    "excluded": found.excluded,
                    "block": found.block,
                }
            )
        elif block:
            click.echo(found.block)
        else:
            _print(found)


def _print(found: explaining.Explanation) -> None:
    heading(f"The standing brief ({len(found.standing)})")
    for habit in found.standing:
        print_habit(habit, "  ")
    for title, scored in (("Reminders", found.reminders), ("Best matches", found.matches)):
        heading(f"{title} ({len(scored)})")
        for habit, score in scored:
            print_habit(habit, f"  {dim(f'{score:.2f}')}  ")
    if found.excluded:
        heading("Left out")
        click.echo(
            "  " + ", ".join(f"{count:,} {reason}" for reason, count in found.excluded.items())
        )


@click.command()
@options.cwd
@options.as_json
def why(cwd: str, as_json: bool) -> None:
    """Show what the last real prompt in this project got."""
    with open_workspace() as space:
        found = explaining.last_delivery(space, space.place(cwd))
        if not as_json:
            click.echo(describe_delivery(found))
            return
        print_json(
            {
                "time": found and iso(found.time),
                "host": found and found.host,
                "prompt": found and found.prompt,
                "standing": _plain(space, found.standing if found else ()),
                "reminders": _scored(space, found.reminders if found else []),
                "sentBack": _plain(space, found.sent_back if found else ()),
                "shownEarlier": found.earlier if found else 0,
            }
        )


def _plain(space: Workspace, habits: Iterable[Correction]) -> list[dict[str, Any]]:
    return [habit_json(space.store.db, habit) for habit in habits]


def _scored(space: Workspace, scored: explaining.Scored) -> list[dict[str, Any]]:
    return [habit_json(space.store.db, h) | {"score": round(score, 3)} for h, score in scored]
