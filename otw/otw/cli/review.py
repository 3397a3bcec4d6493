import shlex
import sys
from collections.abc import Callable
from typing import get_args

import click

from otw.actions import review as reviewing
from otw.actions.add import add
from otw.actions.edit import edit
from otw.actions.review import Item, Topic
from otw.actions.wording import ago, describe_check, quoted
from otw.actions.workspace import Workspace, open_workspace, tilde
from otw.cli import options
from otw.cli.printing import dim, heading, print_json
from otw.store.projections import places
from otw.store.queries.records import habit_json
from otw_policies.recall.quoting import printable

_TITLES: dict[Topic, str] = {
    "held": "Held, and not recalled until you accept it",
    "global": "Said in several projects",
    "checkOff": "Its check is switched off",
    "unused": "Not used for a long time",
    "retyped": "You keep typing this",
}
_COMMANDS: dict[Topic, str] = {
    "held": "otw edit {id} --accept",
    "global": "otw edit {id} --global",
    "checkOff": "otw edit {id} --check-on",
    "unused": "otw forget {id}",
    "retyped": "otw add {words}",
}


@click.command()
@click.option(
    "--ask/--list",
    default=None,
    help="Ask about each item, as on a terminal, or only list them.",
)
@click.option(
    "--cwd",
    type=options.PROJECT_FOLDER,
    metavar="DIR",
    help="Only the project of DIR.",
)
@options.as_json
def review(ask: bool | None, cwd: str | None, as_json: bool) -> None:
    """Walk through what needs your say.

    Held habits, ones that could be global, switched-off checks, long-unused habits, and
    instructions that you have typed in three or more sessions.
    """
    with open_workspace() as space:
        items = reviewing.gather(space, space.place(cwd) if cwd else None)
        if as_json:
            print_json(
                {t: [_json(space, i) for i in items if i.topic == t] for t in get_args(Topic)}
            )
        elif not items:
            click.echo("Nothing needs your review.")
        elif sys.stdin.isatty() if ask is None else ask:
            _walk(space, items)
        else:
            for item in items:
                _describe(item, "")
                id_, words = item.habit and item.habit.id, shlex.quote(printable(item.quote))
                click.echo(f"  {_COMMANDS[item.topic].format(id=id_, words=words)}\n")


def _json(space: Workspace, item: Item) -> dict[str, object]:
    if item.habit is None:
        return {"quote": item.quote, "sessions": item.sessions}
    twins = {"alsoIn": [habit_json(space.store.db, twin) for twin in item.twins]}
    return habit_json(space.store.db, item.habit) | {"quote": item.quote} | twins


def _describe(item: Item, position: str) -> None:
    heading(f"{position}{_TITLES[item.topic]}")
    click.echo(f"  {quoted(item.quote, 1000)}")
    for habit in filter(None, (item.habit, *item.twins)):
        click.echo(dim(f"  {habit.id}, {ago(habit.time)}  {printable(tilde(habit.cwd))}"))
    if item.habit and item.habit.check:
        click.echo(dim(f"  {describe_check(item.habit.check)}"))
    if item.sessions:
        click.echo(dim(f"  in {item.sessions} sessions"))


def _walk(space: Workspace, items: list[Item]) -> None:
    try:
        for number, item in enumerate(items, 1):
            if not reviewing.still_stands(space, item):
                continue
            _describe(item, f"{number} of {len(items)}. ")
            choices = _choices(space, item) | {"skip": lambda: None}
            keys = {name[0]: act for name, act in choices.items()}
            question = "  " + ", ".join(f"[{name[0]}]{name[1:]}" for name in (*choices, "quit"))
            kind = click.Choice([*keys, "q"], case_sensitive=False)
            answer = click.prompt(question, type=kind, default="s", show_choices=False)
            if answer == "q":
                return
            keys[answer]()
            click.echo()
    finally:
        space.catch_up()


def _choices(space: Workspace, item: Item) -> dict[str, Callable[[], object]]:
    habit = item.habit
    keep: dict[str, Callable[[], object]] = {"keep as it is": lambda: reviewing.leave(space, item)}
    if habit is None:
        place = places.with_keys(space.store.db, [item.project])
        return {"add as a habit": lambda: add(space, item.quote, place)} | keep
    forget: dict[str, Callable[[], object]] = {"forget": lambda: reviewing.discard(space, item)}
    by_topic: dict[Topic, dict[str, Callable[[], object]]] = {
        "held": {"accept": lambda: edit(space, habit, held=False), **forget},
        "global": {"global": lambda: reviewing.make_global(space, habit, item.twins), **keep},
        "checkOff": {
            "on again": lambda: edit(space, habit, check_off=False),
            "make it firm": lambda: edit(space, habit, firm=True),
            **keep,
        },
        "unused": keep | forget,
    }
    return by_topic[item.topic]
