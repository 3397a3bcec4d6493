import os
import sys
from typing import Any

import click

from otw.actions import habits
from otw.actions.add import EVERYWHERE, QUOTE_CHARS
from otw.actions.add import add as add_habit
from otw.actions.edit import edit as edit_habit
from otw.actions.edit import require_own_words
from otw.actions.naming import named
from otw.actions.wording import enforcement
from otw.actions.workspace import Refusal, Workspace, open_workspace
from otw.cli import options
from otw.cli.check_options import changes, check_options
from otw.cli.completion import habit_ids
from otw.cli.printing import print_habit, print_json
from otw.store.queries.guards import ceded
from otw.store.queries.records import habit_json
from otw.store.rows import GLOBAL
from otw_policies.saved_text import decode_saved

MAX_STDIN_BYTES = 8 * QUOTE_CHARS
_FLAGS = ("pinned", "always", "lasting", "held", "check_off", "firm", "stricter")


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--global", "everywhere", is_flag=True, help="Apply it in every project.")
@check_options
@options.cwd
@options.as_json
def add(text: tuple[str, ...], everywhere: bool, cwd: str, as_json: bool, **given: Any) -> None:
    """Add a habit in your own words. TEXT may be - for stdin."""
    words = _from_stdin() if text == ("-",) else " ".join(text)
    with open_workspace(create=True) as space:
        space.require_valid_config()
        place = EVERYWHERE if everywhere else space.place(cwd, remember=True)
        with space.store.writing():  # A wrong option leaves no habit behind.
            recorded = add_habit(space, words, place)
            habit = habits.find(space, recorded.habit)
            if changed := changes(given, habit.check, habit.near):
                edit_habit(space, habit, **changed)
        _show(space, [habit.id], "Saved " if habit.id == recorded.id else "Repeats ", as_json)
        if recorded.everywhere and not (everywhere or as_json):
            click.echo(f"  To make it hold in every project: `otw edit {habit.id} --global`.")
        if recorded.replaces and not as_json:
            there = "there " * (recorded.replaces in ceded(space.store.db, space.reach(place)))
            print_habit(habits.find(space, recorded.replaces), f"  {there}replaces ")


def _from_stdin() -> str:
    data = sys.stdin.buffer.read(MAX_STDIN_BYTES + 1)
    if len(data) > MAX_STDIN_BYTES:
        raise Refusal(
            f"a habit has at most {QUOTE_CHARS:,} characters. For a file of rules, use `otw adopt`."
        )
    try:
        return decode_saved(data)
    except UnicodeDecodeError:
        raise Refusal("stdin is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


@click.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True, shell_complete=habit_ids)
@click.option("--quote", metavar="TEXT", help="Change its words.")
@click.option(
    "--global/--project", "everywhere", default=None, help="Apply it everywhere, or in one project."
)
@click.option("--pin/--unpin", "pinned", default=None, help="Put it early in the brief.")
@click.option("--always/--not-always", default=None, help="It bears on nearly every answer.")
@click.option("--lasting/--one-off", default=None, help="A one-off is never recalled.")
@click.option("--hold/--accept", "held", default=None, help="A held habit is not recalled.")
@check_options
@click.option("--stricter", flag_value=True, default=None, help="Accept the check on offer.")
@click.option("--no-check", is_flag=True, help="Remove its check.")
@click.option("--check-off/--check-on", default=None, help="Switch its check off or on.")
@click.option("--firm/--no-firm", default=None, help="A firm check sends a call back every time.")
@options.cwd
@options.as_json
def edit(
    names: tuple[str, ...],
    quote: str | None,
    everywhere: bool | None,
    no_check: bool,
    cwd: str,
    as_json: bool,
    **given: Any,
) -> None:
    """Change the words, scope, flags or check of habits, named by their ids or a few words.

    With no option, a habit's words open in your editor. --cwd moves it to another project.
    An option for a list may be repeated. It replaces that list, and an empty value removes it.
    """
    moved = everywhere is False or options.is_given("cwd")
    flags = {name: given[name] for name in _FLAGS if given[name] is not None}
    with open_workspace() as space:
        chosen = named(space, names, space.place(os.getcwd()))
        project = GLOBAL if everywhere else space.place(cwd, remember=True).id if moved else None
        changed = [flags | changes(given, habit.check, habit.near) for habit in chosen]
        if no_check and "check" in changed[0]:
            raise click.UsageError("--no-check contradicts the options that give it a check.")
        rewords = quote is not None or not (no_check or project is not None or changed[0])
        if rewords and chosen[1:]:
            raise click.UsageError("Only one habit at a time can get new words.")
        if rewords and quote is None:
            require_own_words(chosen[0])
            quote = _ask_for_words(chosen[0].quote)
        with space.store.writing():
            for habit, fields in zip(chosen, changed, strict=True):
                edit_habit(space, habit, quote=quote, project=project, no_check=no_check, **fields)
        _show(space, [habit.id for habit in chosen], "Changed ", as_json)


def _ask_for_words(quote: str) -> str:
    if not sys.stdin.isatty():
        raise click.UsageError("Say what to change, such as --quote TEXT or --pin.")
    words = click.edit(quote)
    if words is None or words.strip() == quote:
        raise Refusal("the words were not changed.")
    return words


def _show(space: Workspace, ids: list[str], verb: str, as_json: bool) -> None:
    space.catch_up()
    shown = [habits.find(space, id_) for id_ in ids]
    if as_json:
        found = [habit_json(space.store.db, habit) for habit in shown]
        print_json(found if found[1:] else found[0])
        return
    for habit in shown:
        print_habit(habit, verb)
        if habit.lasting:
            click.echo(f"  {enforcement(habit)}")
