"""Put habits back as they were before a change.

A snapshot holds where each text is and never the text, so keeping one defeats no erasure.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import attrs

from otw.actions import forget
from otw.actions.undo import take_back
from otw.actions.workspace import Refusal, Workspace
from otw.learning.given import READ_FIELDS, as_edit
from otw.learning.judges import LOCAL
from otw.store.projections.habits import fixed_fields
from otw.store.queries import moments, records
from otw.store.queries.records import Correction, Snapshot
from otw.store.rows import NOWHERE, Entry, Where, entry
from otw_events.habits import CorrectionRecorded
from otw_events.judging import Verdict

_FLAGS = ("lasting", "held", "pinned", "firm", "check_off", "superseded")


@attrs.define
class Change:
    before: Sequence[Snapshot] = ()
    after: Sequence[Snapshot] = ()


@contextmanager
def recorded(space: Workspace, ids: Sequence[str]) -> Iterator[Change]:
    """Make the edits in this block one transaction, and note what `revert` needs."""
    with space.store.writing():
        change = Change(before=[records.snapshot(space.store.db, id_) for id_ in ids])
        yield change
        change.after = [records.snapshot(space.store.db, id_) for id_ in ids]


def revert(space: Workspace, change: Change) -> None:
    """All or nothing. Other fields stay as they now are. The caller catches the index up."""
    db, now = space.store.db, datetime.now(UTC)
    with space.store.writing():
        for before, after in zip(change.before, change.after, strict=True):
            if not (said := records.records_of(db, after.habit)):
                continue  # It has been forgotten.
            was, became = (
                records.summary(records.as_at(db, each), now) for each in (before, after)
            )
            space.store.append(*_back(space, was, became, records.summary(said, now)))


def unsay(space: Workspace, id_: str) -> None:
    """Erase a record that was added by mistake, and bring back the habit that it replaced."""
    with space.store.writing():
        take_back(space.store, (id_,), NOWHERE)
    forget.resume(space)


def reinstate(space: Workspace, seqs: Sequence[int]) -> None:
    """Record again what was withdrawn, from its place in the log."""
    with space.store.writing():
        for record in (moments.at(space.store.db, seq) for seq in seqs):
            if not (record and isinstance(record.event, CorrectionRecorded) and record.event.quote):
                raise Refusal("its words have been erased since, so nothing was undone.")
            where = Where(record.host, record.session, record.agent, record.project)
            space.store.append(entry(record.event, where))


def _back(
    space: Workspace, was: Correction, became: Correction, present: Correction
) -> list[Entry]:
    fields = ("quote", "project", *_FLAGS, *READ_FIELDS)
    changed = {name for name in fields if getattr(was, name) != getattr(became, name)}
    # What a reading filled in goes back as a reading, so that it stays open to the next one.
    read = changed.intersection(READ_FIELDS) - fixed_fields(space.store.db, was.id)
    moved_on = (getattr(present, name) != getattr(became, name) for name in changed - read)
    if any(moved_on) or not was.quote:
        raise Refusal("the habit has been changed again since, so nothing was undone.")
    reading = Verdict(quote=was.quote, **{name: getattr(was, name) for name in READ_FIELDS})
    by_hand = as_edit(reading, was.id, "", keep=set(READ_FIELDS) - (changed - read))
    by_hand = by_hand.replace(**{name: getattr(was, name) for name in changed.intersection(_FLAGS)})
    if "quote" in changed:
        by_hand = by_hand.replace(quote=was.quote, reworded=True, digest=was.digest)
    reread = [as_edit(reading, was.id, LOCAL, keep=set(READ_FIELDS) - read)] if read else []
    where = Where(project=(was if "project" in changed else present).project)
    return [entry(event, where) for event in (by_hand, *reread)] if changed else []
