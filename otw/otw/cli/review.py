import shlex
import sys
from collections.abc import Callable
from functools import partial

import click

from otw.actions import review as reviewing
from otw.actions.edit import edit
from otw.actions.review import Item, Topic
from otw.actions.wording import ago, counted, describe_check, describe_offer, quoted
from otw.actions.workspace import Workspace, open_workspace, tilde
from otw.cli import options
from otw.cli.printing import dim, heading, print_json
from otw.store.queries.records import habit_json
from otw_events.encode import plain
from otw_policies.recall.quoting import printable

Choices = dict[str, Callable[[], object]]

_TITLES: dict[Topic, str] = {
    "guesses": "Guessed by an earlier release's local judge, and mostly meant for one task",
    "held": "Held, and not recalled until you accept it",
    "global": "Said in several projects, or meant for all",
    "stricter": "A stricter check is on offer",
    "checkOff": "Its check is switched off",
    "unused": "Not used for a long time",
    "retyped": "You keep typing this",
}
_COMMANDS: dict[Topic, str] = {
    "guesses": "otw review --clear-guesses",
    "held": "otw edit {id} --accept",
    "global": "otw edit {id} --global",
    "stricter": "otw edit {id} --stricter",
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
@click.option(
    "--clear-guesses",
    is_flag=True,
    help="Erase what an earlier release's local judge guessed, and do nothing else.",
)
@options.as_json
def review(ask: bool | None, cwd: str | None, clear_guesses: bool, as_json: bool) -> None:
    """Walk through what needs your say.

    Suggested and held habits, ones that could be global, switched-off checks, long-unused habits,
    and instructions that you have typed in three or more sessions.
    """
    with open_workspace() as space:
        items = reviewing.gather(space, space.place(cwd) if cwd else None)
        if clear_guesses:
            _clear(space, [item for item in items if item.topic == "guesses"], as_json)
        elif as_json:
            print_json({t: _json_of(space, items, t) for t in reviewing.TOPICS})
        elif not items:
            click.echo("Nothing needs your review.")
        elif sys.stdin.isatty() if ask is None else ask:
            _walk(space, items)
        else:
            for item in items:
                _describe(item, "")
                id_, words = item.habit and item.habit.id, shlex.quote(printable(item.quote))
                click.echo(f"  {_COMMANDS[item.topic].format(id=id_, words=words)}\n")


def _clear(space: Workspace, items: list[Item], as_json: bool) -> None:
    for item in items:
        reviewing.discard(space, item)
    space.catch_up()
    erased = sum(1 + len(item.twins) for item in items)
    if as_json:
        print_json({"erased": erased})
    else:
        click.echo(f"Erased {counted(erased, 'guessed habit')}.")


def _json_of(space: Workspace, items: list[Item], topic: Topic) -> list[dict[str, object]]:
    chosen = [item for item in items if item.topic == topic]
    if topic == "guesses":
        habits = (habit for item in chosen for habit in (item.habit, *item.twins) if habit)
        return [habit_json(space.store.db, habit) for habit in habits]
    return [_json(space, item) for item in chosen]


def _json(space: Workspace, item: Item) -> dict[str, object]:
    if item.habit is None:
        return {"quote": item.quote, "sessions": item.sessions}
    twins = {"alsoIn": [habit_json(space.store.db, twin) for twin in item.twins]}
    said = {"quote": item.quote, "evidence": [each.quote for each in item.evidence]}
    offer = item.offer and item.offer._asdict() | {"check": plain(item.offer.check)}
    return habit_json(space.store.db, item.habit) | said | twins | {"offer": offer}


def _describe(item: Item, position: str) -> None:
    heading(f"{position}{'Suggested as a habit' if item.evidence else _TITLES[item.topic]}")
    if item.topic == "guesses":
        for habit in filter(None, (item.habit, *item.twins)):
            click.echo(f"  {habit.id}  {quoted(habit.quote, 80)}")
        return
    click.echo(f"  {quoted(item.quote, 1000)}")
    for habit in filter(None, (item.habit, *item.twins)):
        click.echo(dim(f"  {habit.id}, {ago(habit.time)}  {printable(tilde(habit.cwd))}"))
    for said in (each for each in item.evidence if each.quote != item.quote):
        click.echo(dim(f"  also {quoted(said.quote)}, {ago(said.time)}"))
    if item.habit and item.habit.check:
        click.echo(dim(f"  {describe_check(item.habit.check)}"))
    if item.offer:
        click.echo(f"  {describe_offer(item.offer)}")
    if item.sessions:
        click.echo(dim(f"  in {item.sessions} sessions"))


def _walk(space: Workspace, items: list[Item]) -> None:
    settled: set[Topic] = set()

    def settle_rest(number: int, *, keep: bool) -> None:
        settled.add("held")
        rest = [i for i in items[number:] if i.topic == "held" and reviewing.still_stands(space, i)]
        if not keep:
            for item in rest:
                reviewing.drop(space, item)
        elif left := reviewing.keep_all(space, rest):
            click.echo(f"  {left} would switch off a safeguard, so `otw review` will ask again.")

    try:
        for number, item in enumerate(items):
            if item.topic in settled or not reviewing.still_stands(space, item):
                continue
            _describe(item, f"{number + 1} of {len(items)}. ")
            choices = _choices(space, item)
            if item.topic == "held" and any(each.topic == "held" for each in items[number + 1 :]):
                choices["Keep the rest"] = partial(settle_rest, number, keep=True)
                choices["Drop the rest"] = partial(settle_rest, number, keep=False)
            if not _ask(choices):
                return
    finally:
        space.catch_up()


def _ask(choices: Choices) -> bool:
    """Act on one key. Returns `False` for quit."""
    choices = choices | {"skip": lambda: None}
    keys = {name[0]: act for name, act in choices.items()}
    keys = {key.upper(): act for key, act in keys.items() if key != "d"} | keys
    question = "  " + ", ".join(f"[{name[0]}]{name[1:]}" for name in (*choices, "quit"))
    kind = click.Choice([*keys, "q", "Q"])
    answer = click.prompt(question, type=kind, default="s", show_choices=False)
    if answer in keys:
        keys[answer]()
        click.echo()
    return answer in keys


def _choices(space: Workspace, item: Item) -> Choices:
    def reword() -> None:
        reviewing.keep(space, item, click.prompt("  In other words", default=printable(item.quote)))

    habit = item.habit
    leave: Choices = {"keep as it is": partial(reviewing.leave, space, item)}
    accept = partial(reviewing.keep, space, item)
    if habit is None:
        return {"add as a habit": accept, "reword": reword, **leave}
    forget = partial(reviewing.discard, space, item)
    drop: Choices = {"drop": partial(reviewing.drop, space, item)} if item.evidence else {}
    by_topic: dict[Topic, Choices] = {
        "guesses": {"clear them all": forget, **leave},
        "held": {"accept": accept, "reword": reword, **drop, "forget": forget},
        "global": {"global": lambda: reviewing.make_global(space, habit, item.twins), **leave},
        "stricter": {"accept": lambda: edit(space, habit, stricter=True), **leave},
        "checkOff": {
            "on again": lambda: edit(space, habit, check_off=False),
            "make it firm": lambda: edit(space, habit, firm=True),
            **leave,
        },
        "unused": {**leave, "forget": forget},
    }
    return by_topic[item.topic]
