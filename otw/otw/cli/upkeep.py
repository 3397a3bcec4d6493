import click

from otw.actions.wording import counted
from otw.actions.workspace import Refusal, load_plugins, open_workspace
from otw.cli import options
from otw.cli.printing import print_json, progress
from otw.processes import spawn
from otw.store import indexes, reading, replay
from otw.store.db import StoreMissing
from otw.store.locks import lock
from otw.store.migrate import open_store
from otw.store.projections import queue
from otw.worker import shift
from otw.worker.judging import Outcome


@click.command()
@click.option(
    "--index/--no-index", default=True, help="Also rebuild the search index and plugins' files."
)
@options.as_json
def rebuild(index: bool, as_json: bool) -> None:
    """Rebuild every projection from the log. It calls no judge."""
    plugins, problem = load_plugins()
    done = replay.Replayed()
    try:
        with open_store(plugins.home) as store:
            end = reading.last_seq(store.db)
            with progress("Replaying event") as show:
                done = replay.rebuild(store, lambda seq: show(seq, end))
            if index and not problem:
                with lock(store.home, indexes.LOCK):
                    indexes.discard(store.home)
                with progress("Indexing event") as show:
                    indexes.catch_up(store, plugins, lambda seq: show(seq, end))
    except StoreMissing:
        pass  # No log, so nothing to replay.
    if as_json:
        print_json({"events": done.events, "unreadable": done.unreadable})
    else:
        skipped = f" {done.unreadable:,} could not be read." if done.unreadable else ""
        click.echo(f"Replayed {counted(done.events, 'event')}.{skipped}")
    if plugins.faults:
        raise plugins.faults[0]


@click.command()
@options.as_json
def work(as_json: bool) -> None:
    """Judge every turn that waits, now and in the foreground."""
    with open_workspace() as space:
        space.require_valid_config()
        outcome, db = Outcome(seen=0), space.store.db
        if space.exists:
            with lock(space.home, "worker"), progress("Judging turn") as show:
                total = queue.count(db)
                outcome = shift.work(
                    space.home, everything=True, progress=lambda done: show(done, total)
                )
            if not outcome.stopped and shift.has_news(space.home, outcome.seen):
                spawn.start(space.home)
        queued, cap = queue.count(db), space.config.judge_calls_per_day
    if as_json:
        counts = {"judged": outcome.judged, "corrections": outcome.recorded, "queued": queued}
        print_json(counts | {"capped": outcome.capped, "failures": outcome.failures})
    else:
        found = counted(outcome.recorded, "correction")
        click.echo(f"Judged {counted(outcome.judged, 'turn')}, and found {found}.")
        if queued:
            reason = f": today's {cap} judge calls are spent" if outcome.capped else ""
            click.echo(f"{counted(queued, 'turn')} still queued{reason}.")
    if outcome.failures:
        failed = ", ".join(
            f"the {name} judge failed ({why})" for name, why in outcome.failures.items()
        )
        raise Refusal(f"{failed}. The turns stay queued; `otw doctor` has the fix.")
