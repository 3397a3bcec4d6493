from itertools import groupby

import click

from otw.actions import habits
from otw.actions.naming import one_named
from otw.actions.wording import ago, counted, enforcement, quoted, tags
from otw.actions.workspace import Workspace, open_workspace, tilde
from otw.cli import options
from otw.cli.completion import habit_ids
from otw.cli.current import current_place
from otw.cli.printing import dim, heading, print_habits, print_json, print_json_list, print_rows
from otw.store.projections import places
from otw.store.queries import records
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL
from otw_policies.recall.quoting import printable


@click.command("list")
@click.argument("query", nargs=-1)
@click.option("--all", "everywhere", is_flag=True, help="List the habits of every project.")
@options.cwd
@options.as_json
def list_(query: tuple[str, ...], everywhere: bool, cwd: str, as_json: bool) -> None:
    """List this project's habits, or those that match QUERY."""
    with open_workspace() as space:
        found = habits.list_habits(
            space, None if everywhere else current_place(space, cwd), " ".join(query)
        )
        if as_json:
            print_json_list(records.habit_json(space.store.db, habit) for habit in found)
        elif not found:
            hint = "" if query else " Correct your agent, or try `otw add` or `otw report --seed`."
            click.echo(f"No habits{' match' if query else ' yet'}.{hint}")
        elif everywhere:
            _print_by_project(space, found)
        else:
            print_habits(found)


def _print_by_project(space: Workspace, found: list[Correction]) -> None:
    for _, group in groupby(found, lambda h: places.with_keys(space.store.db, [h.project]).id):
        listed = list(group)
        heading(_scope(space, max(listed, key=lambda h: (bool(h.cwd) and not h.moved, h.time))))
        print_habits(listed, "  ")


def _scope(space: Workspace, habit: Correction) -> str:
    if habit.project in {GLOBAL, ""}:
        return "everywhere" if habit.project else "quarantined: no project"
    root = places.known_root(space.store.db, habit.project) if habit.moved else habit.cwd
    return printable(tilde(root)) or f"project {habit.project}"


@click.command()
@click.argument("name", nargs=-1, required=True, metavar="ID_OR_WORDS", shell_complete=habit_ids)
@options.cwd
@options.as_json
def show(name: tuple[str, ...], cwd: str, as_json: bool) -> None:
    """Show one habit: its origin, repeats, cues, check and deliveries."""
    with open_workspace() as space:
        habit = one_named(space, " ".join(name), current_place(space, cwd))
        db, found = space.store.db, habits.details(space, habit.id)
        if not as_json:
            _print_details(space, found)
            return
        said = [
            records.as_json(db, r) | {"source": r.source, "host": r.host} for r in found.records
        ]
        print_json(
            records.habit_json(db, found.habit)
            | {
                "records": said,
                "replacedBy": found.replaced_by,
                "deliveries": len(found.deliveries),
                "lastDelivered": records.iso(found.deliveries[-1]) if found.deliveries else None,
                "sentBack": found.sent_back,
                "overridden": found.overridden,
            }
        )


def _print_details(space: Workspace, found: habits.Details) -> None:
    habit, deliveries = found.habit, found.deliveries
    heading(f'"{printable(habit.quote, lines=True)}"')
    last = f", last {ago(deliveries[-1])}" if deliveries else ""
    sent = f"{counted(found.sent_back, 'time')}, {found.overridden} overridden"
    print_rows(
        [
            ("id", f"{habit.id}  {dim(', '.join(tags(habit)))}"),
            ("applies", _scope(space, habit)),
            ("request", habit.request and quoted(habit.request)),
            ("cues", printable(", ".join(habit.cues))),
            ("check", enforcement(habit) if habit.lasting else ""),
            ("replaces", habit.replaces or ""),
            ("replaced by", found.replaced_by or "a newer habit" * habit.superseded),
            ("delivered", counted(len(deliveries), "time") + last),
            ("sent back", sent if habit.check else ""),
        ]
    )
    heading("\nSaid")
    for record in found.records:
        source = ", ".join(
            filter(None, (record.id, record.source, record.host, "held" * record.held))
        )
        click.echo(f"  {record.time.astimezone():%Y-%m-%d}  {quoted(record.quote)}  {dim(source)}")
