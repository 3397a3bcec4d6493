from collections.abc import Mapping
from typing import Any

import click

from otw.actions.wording import counted
from otw.actions.workspace import Refusal, load_plugins
from otw.cli import options
from otw.cli.printing import dim, heading, print_json, print_rows, progress, warn
from otw.lab.bench import running
from otw.lab.bench.journal import Journal
from otw.lab.bench.plan import DOLLARS_PER_MILLION, RUNS, Plan, choose_host, choose_tasks
from otw.lab.bench.summary import summarize
from otw_policies.recall.quoting import printable

INTERRUPTED = 130
_ARMS = {"off": "recall off", "on": "recall on", "rules": "rules file"}
_COLUMN = 12
_FIXES = {
    "logged-out": "Log in to `{host}`.",
    "login-in-keyring": "`{host}` keeps its login in the keyring, where a bench cannot use it.",
    "no-credit": "Add credit to the account that `{host}` uses.",
    "rate-limited": "Wait until the account's limit resets.",
    "unknown-model": "Give --model one that your account has.",
    "unreachable": "See that `{host}` can reach its provider.",
    "not-installed": "Put `{host}` on the PATH.",
    running.HOOK_SILENT: "otw's hook did not run or did not finish. A policy may forbid hooks.",
}


@click.command()
@click.option("--host", metavar="HOST", help="The coding agent to run. Default: one that is here.")
@click.option("--model", metavar="NAME", help="The model to test. Default: the host's.")
@click.option("--rules", is_flag=True, help="Add an arm with the habits in a plain rules file.")
@click.option("--harm", is_flag=True, help="Add tasks to which no habit applies.")
@click.option("--task", "names", multiple=True, metavar="NAME", help="Only this task. Repeatable.")
@click.option("--runs", type=click.IntRange(1, 100), default=RUNS, help="Runs of each task.")
@click.option("--fresh", is_flag=True, help="Discard earlier results for this host and model.")
@click.option("--yes", is_flag=True, help="Make the calls. Without it, only the plan is shown.")
@options.as_json
def bench(
    host: str | None,
    model: str | None,
    rules: bool,
    harm: bool,
    names: tuple[str, ...],
    runs: int,
    fresh: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Measure whether recall changes what your model does.

    Each task needs a habit that no model can know, and runs with recall off and on, through your
    own CLI and login, in a throwaway store. Your habits and settings play no part. A bench that
    was stopped goes on where it left off.
    """
    plugins = load_plugins()[0]
    tasks = choose_tasks(names, harm=harm)
    plan = Plan(choose_host(plugins, host), model or None, tasks, runs, rules)
    journal = Journal(plugins.home, plan)
    found = summarize(plan, [] if fresh else journal.read())
    if not as_json:
        _print_plan(plan, found)
    interrupted = False
    if yes:
        try:
            with journal.writing(fresh=fresh), progress("Call") as show:
                running.run(plugins, plan, journal, show)
        except KeyboardInterrupt:
            interrupted = True
        found = summarize(plan, journal.read())
    if as_json:
        print_json(found)
    elif found["trials"]:
        _print_results(found)
    resume = f"Run the same command again{' without --fresh' * fresh} to go on."
    if interrupted:
        warn(f"interrupted, with {counted(found['remaining'], 'call')} to go. {resume}")
        raise SystemExit(INTERRUPTED)
    if yes and found["remaining"]:
        raise Refusal(f"{_describe_errors(found)}\n{resume}")
    if found["remaining"] and not as_json:
        click.echo("\nNothing was run. Add --yes to make these calls on your account.")


def _print_plan(plan: Plan, found: Mapping[str, Any]) -> None:
    habits = sum(task.habit is not None for task in plan.tasks)
    harmless = len(plan.tasks) - habits
    done, guess = found["calls"] - found["remaining"], found["estimate"]
    price = "${} and ${} a million".format(*DOLLARS_PER_MILLION)
    rows = {
        "host": f"{plan.host}, with {printable(plan.model or 'its default model')}",
        "tasks": f"{habits}, each with a habit among {found['corrections']} stored corrections",
        "harm check": f"{counted(harmless, 'task')} with no habit" if harmless else "",
        "arms": ", ".join(_ARMS[arm] for arm in plan.arms(plan.tasks[0])),
        "calls": f"{found['calls']}, for {counted(plan.runs, 'run')} of each",
        "done before": f"{done}; --fresh discards them" if done else "",
        "rough cost": f"{_tokens(guess)}: ${guess['dollars']:.2f} if they cost {price}"
        if found["remaining"]
        else "",
    }
    print_rows(rows.items())


def _print_results(found: Mapping[str, Any]) -> None:
    for key, title in (("habits", "Habit followed"), ("harm", "Right, where no habit applies")):
        if group := found[key]:
            heading(f"\n{title}")
            _print_group(group)
    click.echo()
    tasks = found["habits"]["tasks"] if found["habits"] else {}
    on = [it for it in found["trials"] if it["arm"] == "on" and it["task"] in tasks]
    recalled, cost = sum(it["recalled"] for it in on), found["cost"]
    price = "" if cost["dollars"] is None else f", ${cost['dollars']:.2f} at the host's list prices"
    rows = {
        "recalled": f"the task's habit in {recalled} of {counted(len(on), 'call')}" if on else "",
        "model": printable(", ".join(found["modelsUsed"])),
        "cost": _tokens(cost) + price,
    }
    print_rows(rows.items())


def _print_group(group: Mapping[str, Any]) -> None:
    def line(*cells: str) -> str:
        return "".join(cell.ljust(_COLUMN) for cell in cells).rstrip()

    click.echo(dim(line("", *(_ARMS[arm] for arm in group["total"]))))
    for name, arms in (*group["tasks"].items(), ("all", group["total"])):
        click.echo(line(name, *(f"{it['passed']} of {it['scored']}" for it in arms.values())))
    for arm, test in group["onAgainst"].items():
        click.echo(
            f"Recall on against {_ARMS[arm]}: better on {counted(test['better'], 'task')}, worse "
            f"on {test['worse']}, the same on {test['same']}. Sign test: p = {test['p']:.2g}."
        )


def _tokens(cost: Mapping[str, Any]) -> str:
    return f"{cost['inputTokens']:,} tokens in and {cost['outputTokens']:,} out"


def _describe_errors(found: Mapping[str, Any]) -> str:
    lines = [f"the bench is unfinished, with {counted(found['remaining'], 'call')} to go."]
    for reason, count in found["errors"].items():
        fix = _FIXES.get(reason, "Run `{host}` to see what stops it.").format(host=found["host"])
        lines.append(f"{counted(count, 'call')} failed ({reason}) and did not count. {fix}")
    return "\n".join(lines)
