import os
import stat
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from otw.store import clock
from otw.store.expiry import expire
from otw.store.log import Store
from otw.store.rows import GLOBAL, Where, entry, to_ms
from otw_events.checks import Check
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn
from otw_events.host import TurnEnded
from support.stores import (
    chat,
    correct,
    files_containing,
    held_open,
    id_of,
    query,
    quotes,
)
from support.waiting import eventually


def write(box, *events):
    """Each event comes with its age in days."""
    now = datetime.now(UTC)
    with Store.open(str(box.home), create=True) as store:
        store.append(*(entry(event, time=now - timedelta(days)) for days, event in events))


def test_old_text_leaves_every_file_and_corrections_stay(box):
    record = CorrectionRecorded(id="c1", habit="c1", said=datetime.now(UTC), quote="quokkapm")
    write(box, (40, record))
    with held_open(box, "SELECT * FROM texts"):
        write(box, (31, TurnEnded(answer="pangolin")), (29, TurnEnded(answer="axolotl")))
        assert files_containing(box.home, "pangolin") == ["otw.db-wal"]
        box.run("work")
        assert files_containing(box.home, "pangolin") == []
    assert files_containing(box.home, "axolotl") == ["otw.db"]
    assert quotes(box) == ["quokkapm"]
    assert len(query(box.home, "SELECT 1 FROM events WHERE type = 'turn.ended'")) == 2


def test_with_no_days_a_turn_is_still_judged_and_an_edit_stays(box):
    box.configure(keepDays=0)
    correct(box, "About the pangolin.\nno, use quokkapm here")
    box.run("work")
    box.run("edit", id_of(box, "quokkapm"), "--quote", "wombatpm here")
    box.run("work")
    assert quotes(box) == ["wombatpm here"]
    assert files_containing(box.home, "pangolin") == []


def test_an_event_from_a_clock_set_ahead_does_not_stop_expiry(box):
    write(box, (-900, TurnEnded()), (31, TurnEnded(answer="pangolin")))
    box.run("work")
    assert files_containing(box.home, "pangolin") == []


@contextmanager
def clock_off_by(monkeypatch, days):
    """The wall clock of this process. Yields what it reads."""
    wrong = datetime.now(UTC) + timedelta(days)
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: to_ms(wrong))
        yield wrong


@pytest.mark.parametrize(("written", "expired"), [(-400, 0), (0, 400), (400, 0)])
def test_a_clock_that_jumps_ages_nothing(box, monkeypatch, written, expired):
    with clock_off_by(monkeypatch, written) as now, Store.open(str(box.home), create=True) as store:
        store.append(entry(TurnEnded(answer="pangolin"), time=now - timedelta(31)))
        store.append(entry(TurnEnded(answer="axolotl"), time=now))
    with clock_off_by(monkeypatch, expired), Store.open(str(box.home)) as store:
        expire(store, keep_days=30)
    assert query(box.home, "SELECT body FROM texts") == [("axolotl",)]


def test_the_time_that_a_machine_was_off_counts(box, monkeypatch):
    with clock_off_by(monkeypatch, -40) as now, monkeypatch.context() as patch:
        patch.setattr(clock, "boot", lambda: "an earlier run")
        with Store.open(str(box.home), create=True) as store:
            store.append(entry(TurnEnded(answer="pangolin"), time=now))
    box.run("work")
    assert files_containing(box.home, "pangolin") == []


def test_a_habit_that_was_added_while_the_clock_was_ahead_holds_at_once(box, monkeypatch):
    with clock_off_by(monkeypatch, 1) as now, Store.open(str(box.home), create=True) as store:
        check = Check(on="command", starts=("npm",))
        record = CorrectionRecorded(id="c1", habit="c1", said=now, quote="quokkapm here, not npm")
        record = record.replace(source="add", check=check, checks_on="command")
        store.append(entry(record, Where(project=GLOBAL), time=now))
    assert "quokkapm" in box.prompt("add a date library")
    assert "quokkapm" in box.call("npm install")


def test_words_that_were_edited_away_or_withdrawn_expire(box):
    box.run("add", "never mention the pangolin")
    write(box, (0, CorrectionRecorded(id="c1", habit="", said=datetime.now(UTC), quote="axolotl")))
    box.configure(keepDays=0)
    box.run("work")
    write(box, (0, CorrectionWithdrawn(ids=("c1",))))
    for words in ("never mention the wombat", "never mention animals"):
        box.run("edit", id_of(box, "mention"), "--quote", words)
    box.run("work")
    assert quotes(box) == ["never mention animals"]
    assert query(box.home, "SELECT DISTINCT body FROM texts WHERE field = 'quote'") == [
        ("never mention animals",)
    ]
    assert files_containing(box.home, "axolotl") == []


def test_backups_and_logs_expire_too(box):
    box.stop()
    for name, days in {"backups/a.db": 31, "backups/b.db": 29, "diagnostics/otw.log": 31}.items():
        (box.home / name).parent.mkdir(exist_ok=True)
        (box.home / name).write_text("pangolin")
        os.utime(box.home / name, ((datetime.now(UTC) - timedelta(days)).timestamp(),) * 2)
    box.run("work")
    assert files_containing(box.home, "pangolin") == ["backups/b.db"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_every_file_is_the_users_alone_whatever_the_umask(box):
    home = box.folder / "new" / "otw"
    box.env["OTW_HOME"] = str(home)
    box.home = home
    usual = os.umask(0)
    try:
        chat(box, "otw remember: quokkapm here, not npm")
        (home / "otw.db").write_bytes(b"")
        box.stop()
        box.attempt("doctor", "--fix")
        box.run("add", "answer in haiku")
        box.run("rebuild")
        with held_open(box, "BEGIN IMMEDIATE"):
            box.stop()
            paths = [home.parent, home, *home.rglob("*")]
            modes = {path: stat.S_IMODE(path.stat().st_mode) for path in paths}
    finally:
        os.umask(usual)
    assert {"damaged", "diagnostics", "faults", "projections", "spool"} < {p.name for p in modes}
    assert [p for p, mode in modes.items() if mode != (0o700 if p.is_dir() else 0o600)] == []


@pytest.mark.skipif("sys.platform == 'win32'", reason="POSIX modes")
def test_a_home_folder_that_the_user_made_is_closed_to_others_with_the_store(sandbox):
    sandbox.home.chmod(0o755)

    sandbox.prompt("add zod")

    assert sandbox.home.stat().st_mode & 0o777 == 0o700


def test_a_damaged_store_expires_too(box):
    box.stop()
    for name, days in {"old": 31, "new": 29}.items():
        (folder := box.home / "damaged" / name).mkdir(parents=True)
        (folder / "otw.db").write_text("pangolin")
        os.utime(folder, ((datetime.now(UTC) - timedelta(days)).timestamp(),) * 2)
    box.run("work")
    assert files_containing(box.home, "pangolin") == ["damaged/new/otw.db"]


def test_text_expires_while_otw_is_paused(box):
    write(box, (60, TurnEnded(answer="pangolin")))
    box.run("pause")
    del box.env["OTW_WORKER"]
    box.prompt("add zod")
    eventually(lambda: not query(box.home, "SELECT 1 FROM texts WHERE body = 'pangolin'"))
    assert query(box.home, "SELECT 1 FROM events WHERE type = 'prompt.submitted'") == []


def test_a_turn_is_not_judged_once_its_folder_is_excluded(box):
    correct(box, "no, use quokkapm here")
    box.configure(exclude=[str(box.project)])
    box.run("work")
    assert not (box.folder / "judge-input").exists()
    assert box.json("status")["queued"] == 0


def test_erasure_leaves_the_users_own_folders(box):
    box.stop()
    (box.home / "reports").mkdir()
    (box.home / "reports" / "mine.html").write_text("pangolin")
    assert box.json("forget", "--all", "--yes")["left"] == [str(box.home / "reports")]
    assert files_containing(box.home, "pangolin") == ["reports/mine.html"]


def test_removing_the_last_host_erases_conversations_and_keeps_habits(box):
    for host in ("claude", "gemini"):
        box.run("install", host)
    box.run("add", "answer in haiku")
    correct(box, "about the pangolin")
    box.run("uninstall", "gemini")
    assert files_containing(box.home, "pangolin")

    box.run("uninstall", "claude")
    assert files_containing(box.home, "pangolin") == []
    assert quotes(box) == ["answer in haiku"]


def test_a_correction_that_waits_at_the_uninstall_is_saved_and_sent_to_no_one(box):
    box.run("install", "claude")
    correct(box, "No, never use lodash here.")
    box.run("uninstall")
    assert quotes(box) == ["No, never use lodash here."]
    assert not (box.folder / "judge-input").exists()
