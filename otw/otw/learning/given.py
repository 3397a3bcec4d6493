"""Words that are a habit because the user says so: added, reworded, imported or adopted.

The grammar reads them at once, and the host's model is asked to read them again in the background.
"""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import attrs

from otw.learning.judges import LOCAL
from otw.store.rows import Entry, Where, entry
from otw_events.checks import Near
from otw_events.habits import CorrectionRecorded, HabitEdited
from otw_events.judging import ReadingQueued, Verdict
from otw_policies.grammar import read_rule
from otw_policies.privacy.scrubbing import scrub_texts

READ_FIELDS = ("kind", "always", "cues", "check", "paths", "near", "ask", "until")


def first_reading(words: str, said: datetime, *, from_a_file: bool = False) -> Verdict:
    """What the grammar makes of words that have had their secrets replaced."""
    reading = read_rule(words, said.astimezone(), from_a_file=from_a_file)
    reading = scrub_texts(reading.replace(quote=""))
    return reading.replace(quote=words, lasting=True, stated=True)


def take_words(
    event: CorrectionRecorded | HabitEdited,
    where: Where,
    *,
    approve: bool = False,
    key: str | None = None,
    keep: Collection[str] = (),
) -> list[Entry]:
    """The entries that record a new record's, or an edit's, words together with their reading.

    A reading fills only the fields that are unset and not `fixed`. Words from a file are held if
    they switch off a safeguard, or with `approve`. Typed ones never are. An edit's reading takes
    the place of the old words' one, but for the fields to `keep`.
    """
    if isinstance(event, HabitEdited):
        reading = first_reading(event.quote, datetime.now(UTC))
        edit = as_edit(reading, event.habit, LOCAL, keep if reading.cues else {*keep, "cues"})
        return [entry(each, where) for each in (event, edit, ReadingQueued(habit=event.habit))]
    record = with_reading(event, approve=approve)
    entries = [entry(record, where, key=key)]
    # Only a reading has cues, so a record that came with some has had one.
    if record.habit and not (event.cues or event.superseded):
        entries.append(entry(ReadingQueued(habit=record.habit, bulk=record.source != "add"), where))
    return entries


def with_reading(event: CorrectionRecorded, *, approve: bool = False) -> CorrectionRecorded:
    """The record as `take_words` would store it."""
    if not event.habit:
        return event
    reading = first_reading(event.quote, event.said, from_a_file=event.source in ("adopt", "team"))
    filled = event.replace(**{name: getattr(reading, name) for name in _open_fields(event)})
    return filled.replace(
        checks_on=filled.check.on if filled.check else None,
        everywhere=event.everywhere or reading.everywhere,
        held=event.held or (event.source != "add" and (approve or reading.held)),
    )


def as_edit(reading: Verdict, habit: str, judge: str, keep: Collection[str] = ()) -> HabitEdited:
    """The edit that puts a reading in place of the one before it, but for the fields to `keep`."""
    changes: dict[str, dict[str, Any]] = {
        "kind": {"kind": reading.kind},
        "always": {"always": reading.always},
        "cues": {"cues": reading.cues},
        "check": {
            "check": reading.check,
            "checks_on": reading.check.on if reading.check else "nothing",
        },
        "paths": {"paths": reading.paths},
        "near": {"near": reading.near or Near()},
        "ask": {"ask": reading.ask},
        "until": {"until": reading.until, "endless": reading.until is None},
    }
    made = (change for name, change in changes.items() if name not in keep)
    return HabitEdited(habit=habit, judge=judge).replace(
        **{field: value for change in made for field, value in change.items()}
    )


def _open_fields(event: CorrectionRecorded) -> list[str]:
    defaults = attrs.fields_dict(CorrectionRecorded)
    unset = (name for name in READ_FIELDS if getattr(event, name) == defaults[name].default)
    # A place that is only read from the words must not narrow a check that was given.
    taken = {*event.fixed, *["paths"] * bool(event.check)}
    return [name for name in unset if name not in taken]
