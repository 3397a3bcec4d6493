"""Give the habits of a large import the first reading that it put off."""

from collections.abc import Callable

from otw.learning.given import as_edit, first_reading
from otw.learning.judges import LOCAL
from otw.store.log import Store
from otw.store.projections import put_off
from otw.store.queries import records
from otw.store.rows import Where, entry
from otw_events.importing import ReadingMadeUp


def read_put_off(store: Store, should_stop: Callable[[], bool]) -> None:
    while (batch := put_off.newest(store.db)) and not should_stop():
        seq, habits = batch
        said = (each[-1] for habit in habits if (each := records.records_of(store.db, habit)))
        readings = [(record, first_reading(record.quote, record.time)) for record in said]
        with store.writing():
            # One that was forgotten or reworded meanwhile must not get the old words' reading.
            edits = [
                entry(as_edit(reading, record.habit, LOCAL), Where(project=record.project))
                for record, reading in readings
                if records.records_of(store.db, record.habit)[-1:] == [record]
            ]
            store.append(*edits, entry(ReadingMadeUp(of=seq)))
