import json
import sys

import click

from otw.actions import habits
from otw.actions.add import EVERYWHERE, QUOTE_CHARS
from otw.actions.add import add as add_habit
from otw.actions.edit import edit as edit_habit
from otw.actions.wording import describe_check
from otw.actions.workspace import Refusal, Workspace, open_workspace
from otw.cli import options
from otw.cli.completion import habit_ids
from otw.cli.printing import print_habit, print_json
from otw.store.queries.records import habit_json
from otw.store.rows import GLOBAL
from otw_events.checks import Check
from otw_policies.checking.vetting import parse_check
from otw_policies.saved_text import decode_saved

MAX_STDIN_BYTES = 8 * QUOTE_CHARS


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--global", "everywhere", is_flag=True, help="Apply it in every project.")
@options.cwd
@options.as_json
def add(text: tuple[str, ...], everywhere: bool, cwd: str, as_json: bool) -> None:
    """Add a habit in your own words. TEXT may be - for stdin."""
    words = _from_stdin() if text == ("-",) else " ".join(text)
    with open_workspace(create=True) as space:
        space.require_valid_config()
        place = EVERYWHERE if everywhere else space.place(cwd, remember=True)
        recorded = add_habit(space, words, place)
        _show(
            space,
            recorded.habit,
            "Saved " if recorded.habit == recorded.id else "Repeats ",
            as_json,
        )
        if recorded.replaces and not as_json:
            print_habit(habits.find(space, recorded.replaces), "  replaces ")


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


def _read_check(ctx: click.Context, option: click.Parameter, value: str | None) -> Check | None:
    try:
        return None if value is None else parse_check(json.loads(value))
    except (ValueError, RecursionError) as error:
        example = '{"on": "command", "starts": ["npm install"]}'
        raise click.BadParameter(f"{error}. A check looks like {example}") from error


@click.command()
@click.argument("id_", metavar="ID", shell_complete=habit_ids)
@click.option("--quote", metavar="TEXT", help="Change its words.")
@click.option(
    "--global/--project", "everywhere", default=None, help="Apply it everywhere, or in one project."
)
@click.option("--pin/--unpin", "pinned", default=None, help="Put it early in the brief.")
@click.option("--always/--not-always", default=None, help="It bears on nearly every answer.")
@click.option("--lasting/--one-off", default=None, help="A one-off is never recalled.")
@click.option("--hold/--accept", "held", default=None, help="A held habit is not recalled.")
@click.option("--check", metavar="JSON", callback=_read_check, help="Give it this check.")
@click.option("--no-check", is_flag=True, help="Remove its check.")
@click.option("--check-off/--check-on", default=None, help="Switch its check off or on.")
@click.option("--firm/--no-firm", default=None, help="A firm check sends a call back every time.")
@options.cwd
@options.as_json
def edit(
    id_: str,
    quote: str | None,
    everywhere: bool | None,
    check: Check | None,
    no_check: bool,
    cwd: str,
    as_json: bool,
    **flags: bool | None,
) -> None:
    """Change a habit's words, scope, pin, lasting flag or check.

    With no option, its words open in your editor. --cwd moves it to another project.
    """
    if check and no_check:
        raise click.UsageError("--check and --no-check contradict each other.")
    moved = everywhere is False or options.is_given("cwd")
    with open_workspace() as space:
        habit = habits.find(space, id_)
        project = GLOBAL if everywhere else space.place(cwd, remember=True).id if moved else None
        if not no_check and all(v is None for v in (quote, project, check, *flags.values())):
            quote = _ask_for_words(habit.quote)
        edit_habit(
            space,
            habit,
            quote=quote,
            project=project,
            check=check,
            no_check=no_check,
            reviewed=False,
            **flags,
        )
        _show(space, habit.id, "Changed ", as_json)


def _ask_for_words(quote: str) -> str:
    if not sys.stdin.isatty():
        raise click.UsageError("Say what to change, such as --quote TEXT or --pin.")
    words = click.edit(quote)
    if words is None or words.strip() == quote:
        raise Refusal("the words were not changed.")
    return words


def _show(space: Workspace, id_: str, verb: str, as_json: bool) -> None:
    space.catch_up()
    habit = habits.find(space, id_)
    if as_json:
        print_json(habit_json(space.store.db, habit))
        return
    print_habit(habit, verb)
    if habit.check and not habit.check_off:
        click.echo(f"  {describe_check(habit.check)}")
