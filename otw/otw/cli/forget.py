import click

from otw.actions import forget as forgetting
from otw.actions.forget import OUT_OF_REACH, Plan, Target
from otw.actions.sharing import team_copies
from otw.actions.wording import counted
from otw.actions.workspace import Workspace, open_workspace, tilde
from otw.cli import options
from otw.cli.printing import dim, print_habit, print_json, warn
from otw.store.forgotten import Erased
from otw.store.queries import records
from otw.sync import schedule
from otw.sync.exchange import sync_if_on
from otw_policies.recall.quoting import printable

MAX_LISTED = 20


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID|WORDS]...")
@click.option("--project", is_flag=True, help="Erase all that was kept in this project.")
@click.option("--all", "everything", is_flag=True, help="Erase all text, in every project.")
@click.option("--yes", "-y", is_flag=True, help="Erase. Without it, only show what would go.")
@options.cwd
@options.as_json
def forget(
    ids: tuple[str, ...], project: bool, everything: bool, yes: bool, cwd: str, as_json: bool
) -> None:
    """Erase habits, and every copy of their words, for good."""
    if bool(ids) + project + everything != 1:
        raise click.UsageError(
            "Name what to forget: habits by ID or words, or --project, or --all."
        )
    if everything and options.is_given("cwd"):
        raise click.UsageError("--all erases every project. For that of --cwd, use --project.")
    with open_workspace() as space:
        resumed = yes and forgetting.resume(space)
        if resumed:  # It may have been this very command, whose habits are then gone.
            gone = Erased(space.store).ids
            ids = tuple(
                id_ for id_ in ids if id_ not in gone or records.habit_of(space.store.db, id_)
            )
        if not ids:  # Or it would miss the habits that other machines have left in the folder.
            sync_if_on(space.store)
        plan = forgetting.NOTHING
        if ids or project or everything:
            target = _target(space, ids, cwd, project=project)
            plan = (forgetting.forget if yes else forgetting.plan)(space, target)
        unsynced = sync_if_on(space.store) if yes else ""
        syncing = schedule.is_on(space.home)
        if yes and not space.config_problem:
            forgetting.refill(space)
        left = forgetting.foreign_files(space.home)
        shared = _shared(space, plan, cwd) if ids else []
        if as_json:
            facts = {"erased": yes, "otherMachines": syncing, "teamCopies": shared}
            print_json(facts | _as_json(space, plan, left))
        else:
            _print(plan, left, shared, erased=yes, resumed=resumed, syncing=syncing)
        if unsynced:
            warn(printable(f"the sync folder may still hold the words: {unsynced}"))


def _target(space: Workspace, ids: tuple[str, ...], cwd: str, *, project: bool) -> Target:
    if ids:
        return forgetting.habits_named(space, ids, cwd)
    return forgetting.project_at(space, cwd) if project else Target()


def _shared(space: Workspace, plan: Plan, cwd: str) -> list[str]:
    projects = [*space.place(cwd).ids, *(habit.project for habit in plan.habits)]
    return [row.habit for row in team_copies(space, projects, {each.id for each in plan.habits})]


def _as_json(space: Workspace, plan: Plan, left: list[str]) -> dict[str, object]:
    return {
        "habits": [records.habit_json(space.store.db, habit) for habit in plan.habits],
        "queued": plan.queued,
        "texts": plan.texts,
        "sharing": [habit.id for habit in plan.sharing],
        "outOfReach": OUT_OF_REACH,
        "left": left,
    }


def _print(
    plan: Plan, left: list[str], shared: list[str], *, erased: bool, resumed: bool, syncing: bool
) -> None:
    if resumed:
        click.echo("Finished an erasure that was cut short.")
    lasting = sum(habit.lasting for habit in plan.habits)
    counts = {
        "habit": lasting,
        "one-off": len(plan.habits) - lasting,
        "queued turn": plan.queued,
        "stored text": plan.texts,
    }
    if summary := ", ".join(counted(number, noun) for noun, number in counts.items() if number):
        click.echo(f"{'Erased' if erased else 'This would erase'} {summary}.")
    elif not resumed:
        click.echo("The log holds no such text.")
    for habit in plan.habits[:MAX_LISTED]:
        if erased:  # A transcript or a terminal's history would keep the words once more.
            click.echo(f"  {habit.id}")
        else:
            print_habit(habit, "  ")
    if plan.habits[MAX_LISTED:]:
        click.echo(f"  ... and {len(plan.habits) - MAX_LISTED:,} more")
    _print_copies(plan, shared)
    if syncing and erased:
        click.echo("Your other machines erase these habits at their next sync.")
    elif syncing:
        click.echo("Sync is on: this would erase these habits on your other machines too.")
    click.echo(dim(f"otw can't reach {', '.join(OUT_OF_REACH[:-1])}, or {OUT_OF_REACH[-1]}."))
    if left:
        click.echo(
            "It leaves the files of the JavaScript Off the Wall, and any others not its own:"
        )
        click.echo("\n".join(f"  {printable(tilde(path))}" for path in left))
    if not erased:
        click.echo("Nothing was erased. Add --yes to erase it, with otw's backups and logs.")


def _print_copies(plan: Plan, shared: list[str]) -> None:
    if shared:  # The file's name is made of the words, so it is not shown.
        click.echo(
            "The team's copy stays in force, and keeps the words."
            f" To take it out: `otw share --remove {' '.join(shared)}`"
        )
    if others := [habit.id for habit in plan.sharing if habit.id not in shared]:
        ids = " ".join(others[:MAX_LISTED])
        click.echo(f"These corrections have some of the same words, and keep them: {ids}")
