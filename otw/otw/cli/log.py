import attrs
import click

from otw.actions.workspace import open_workspace
from otw.cli import options
from otw.cli.printing import dim, to_json
from otw.store import reading
from otw.store.queries.records import iso
from otw_events.decode import EVENT_TYPES
from otw_events.encode import plain
from otw_events.extending import Record


@click.command()
@click.option("-n", "--last", type=click.IntRange(min=0), metavar="N", help="Only the last N.")
@click.option(
    "--after",
    type=click.IntRange(0, reading.END),
    default=0,
    metavar="SEQ",
    help="Only later events.",
)
@click.option(
    "--type",
    "types",
    multiple=True,
    type=click.Choice(sorted(EVENT_TYPES)),
    metavar="TYPE",
    help="Only events of this type, such as prompt.submitted.",
)
@click.option("--session", metavar="ID", help="Only one session's events.")
@options.as_json
def log(
    last: int | None, after: int, types: tuple[str, ...], session: str | None, as_json: bool
) -> None:
    """Print the event log, with whatever text it still has."""
    with open_workspace() as space:
        db, wanted = space.store.db, types or None
        if last is not None:
            after = max(after, reading.before_the_last(db, last, wanted, session))
        for record in reading.records(db, after=after, types=wanted, session=session):
            click.echo(to_json(_as_json(record)) if as_json else _as_text(record))


def _as_json(record: Record) -> dict[str, object]:
    where = {name: getattr(record, name) for name in ("host", "session", "agent", "project")}
    head = {"seq": record.seq, "type": record.event.type, "time": iso(record.time)}
    fields = {
        name: plain(value) for name, value in attrs.asdict(record.event, recurse=False).items()
    }
    return head | {name: value for name, value in where.items() if value} | fields


def _as_text(record: Record) -> str:
    fields = " ".join(f"{name}={to_json(value)}" for name, value in plain(record.event).items())
    head = dim(f"{record.seq:>6}  {record.time.astimezone():%Y-%m-%d %H:%M:%S}  {record.host:7}")
    return f"{head} {click.style(record.event.type, fg='cyan')}  {fields}"
