import shutil
import sqlite3
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from otw.store import projections, reading, replay
from otw.store.db import initialize
from otw.store.log import Store
from otw.store.rows import entry
from otw.store.survey import Survey
from otw_events import decode
from otw_events.admin import PauseChanged, TextErased
from otw_events.encode import without_text
from otw_events.habits import CorrectionRecorded, HabitEdited
from support.events import PLACES, events, of_type


def in_memory(home=""):
    initialize(db := sqlite3.connect(":memory:", isolation_level=None))
    return Store(home or tempfile.gettempdir() + "/otw-nowhere", db)


def projected(store):
    return {t: set(store.db.execute(f"SELECT * FROM {t}")) for t in projections.TABLES}


class AnyLog(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.store = in_memory(tempfile.mkdtemp())

    @rule(batch=st.lists(st.tuples(events(), PLACES), min_size=1, max_size=4))
    def append(self, batch):
        self.store.append(*(entry(event, where) for event, where in batch))

    @rule(event=of_type(CorrectionRecorded) | of_type(HabitEdited), where=PLACES)
    def change_habits(self, event, where):
        self.store.append(entry(event, where))

    @rule(erasure=of_type(TextErased))
    def erase(self, erasure):
        self.store.append(entry(erasure))
        survey = Survey(self.store.db, erasure, reading.last_seq(self.store.db))
        gone = [change[1:] for change in survey.changes() if not change.left]
        self.store.db.executemany("DELETE FROM texts WHERE seq = ? AND field = ?", gone)

    def teardown(self):
        live = projected(self.store)
        done = replay.rebuild(self.store)
        rebuilt = projected(self.store)
        self.store.close()
        shutil.rmtree(self.store.home)
        assert (rebuilt, done.unreadable) == (live, 0)


TestARebuildEqualsTheLiveProjections = AnyLog.TestCase
TestARebuildEqualsTheLiveProjections.settings = settings(max_examples=25, stateful_step_count=30)


@given(st.lists(events(st.text()), max_size=5))
def test_events_read_back_as_written_and_without_text_once_it_is_gone(written):
    with in_memory() as store:
        store.append(*map(entry, written))
        assert [record.event for record in reading.records(store.db)] == written
        store.db.execute("DELETE FROM texts")
        assert [r.event for r in reading.records(store.db)] == list(map(without_text, written))


@pytest.mark.parametrize("statement", ["UPDATE events SET time = 0", "DELETE FROM events"])
def test_the_log_refuses_to_change(statement):
    with in_memory() as store:
        store.append(entry(PauseChanged(paused=True)))
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            store.db.execute(statement)


def test_an_older_version_is_upcast_and_an_unreadable_row_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(CorrectionRecorded, "version", 3)
    upcasters = {
        ("correction.recorded", 1): lambda old: old | {"id": old["name"]},
        ("correction.recorded", 2): lambda old: old | {"habit": old["id"]},
    }
    monkeypatch.setattr(decode, "UPCASTERS", upcasters)
    with in_memory(str(tmp_path)) as store:
        store.db.executemany(
            "INSERT INTO events"
            " VALUES (NULL, 'correction.recorded', ?, 0, '', '', '', '', NULL, ?)",
            [(1, "{"), (4, "{}"), (1, '{"name": "c1", "said": "2026-01-01T00:00:00+00:00"}')],
        )
        assert [record.event.habit for record in reading.records(store.db)] == ["c1"]
        assert replay.rebuild(store).unreadable == 2
        assert store.db.execute("SELECT id FROM habits").fetchall() == [("c1",)]
