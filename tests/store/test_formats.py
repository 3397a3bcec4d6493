import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from otw.store import migrate, reading, schema
from otw.store.log import Store
from otw.store.recover import problems
from otw_events.decode import EVENT_TYPES
from otw_events.encode import plain
from support.plugins import install_plugin
from support.reports import files_holding, past
from support.stores import held_open, query, quotes

STORES = Path(__file__).parents[1] / "stores"
FORMAT = schema.FORMAT


def written(number):
    return list(map(json.loads, (STORES / f"format-{number}.jsonl").read_text().splitlines()))


def less_dropped_fields(event):
    """What a turn's checks were waiting for is not carried into format 2."""
    dropped = {"owing", "met"} if event["type"] == "check.tracked" else ()
    return {name: value for name, value in event.items() if name not in dropped}


def next_format(monkeypatch, step=lambda db, home: None):
    monkeypatch.setattr(migrate, "STEPS", {**migrate.STEPS, schema.FORMAT: step})
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)


@pytest.fixture
def home(sandbox):
    sandbox.run("add", "answer in haiku")
    return str(sandbox.home)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_every_format_opens_whole(sandbox, number):
    shutil.copyfile(STORES / f"format-{number}.db", sandbox.home / "otw.db")
    migrate.upgrade(str(sandbox.home))
    with Store.open(str(sandbox.home)) as store:
        assert problems(store) == []
        read = [{"type": r.event.type, **plain(r.event)} for r in reading.records(store.db)]
    assert read[: len(written(number))] == list(map(less_dropped_fields, written(number)))
    assert sandbox.json("rebuild") == {"events": len(read), "unreadable": 0}
    assert "pnpm here, not npm" in sandbox.prompt("add a date library")


def test_a_store_that_the_first_release_wrote_keeps_every_habit_as_it_was(sandbox):
    shutil.copytree(STORES / "released-1", sandbox.home, dirs_exist_ok=True)
    before = json.loads((sandbox.home / "shown.json").read_text())

    now = sandbox.json("list", "--all"), map(json.loads, sandbox.run("export").splitlines())
    for old, new in zip((before["list"], map(json.loads, before["export"])), now, strict=True):
        for was, is_ in zip(old, new, strict=True):
            assert was.items() <= is_.items()
    assert "limericks" in sandbox.prompt("add a date library", session="new")
    assert not sandbox.json("status")["paused"]
    sandbox.run("work")
    assert "No, use ruff here, not flake8." in quotes(sandbox)


def test_a_new_event_type_needs_a_new_format_with_its_step_and_its_store():
    assert {event["type"] for event in written(FORMAT)} == set(EVENT_TYPES)
    assert sorted(migrate.STEPS) == list(range(1, FORMAT))


def test_a_step_that_fails_changes_nothing(home, monkeypatch):
    next_format(monkeypatch, lambda db, home: [db.execute("DROP TABLE texts") for _ in range(2)])
    with pytest.raises(sqlite3.OperationalError):
        migrate.open_store(home)
    monkeypatch.undo()
    with Store.open(home) as store:
        assert store.db.execute("SELECT * FROM texts").fetchall()


def upgrade_otw(box):
    site = install_plugin(box, "routing", "unused", "").parent
    box.configure(stages={"routing": "classes"})
    (site / "sitecustomize.py").write_text(
        "from otw.store import migrate, schema\n"
        "migrate.STEPS = {**migrate.STEPS, schema.FORMAT: lambda db, home: None}\n"
        "schema.FORMAT += 1\n"
    )


def test_status_upgrades_an_older_store(box):
    box.run("add", "answer in haiku")
    upgrade_otw(box)
    found = box.json("status")
    assert (found["store"], found["habits"]) == ("ok", 1)


def test_doctor_warns_of_an_older_store_and_upgrades_it_when_asked_to_fix(box):
    box.run("add", "answer in haiku")
    upgrade_otw(box)
    assert "!!  store-outdated" in box.run("doctor")
    assert query(box.home, "PRAGMA user_version") == [(FORMAT,)]
    assert "store-outdated" not in box.run("doctor", "--fix")
    assert query(box.home, "PRAGMA user_version") == [(FORMAT + 1,)]


def test_a_newer_otws_hook_upgrades_the_store_and_recalls_at_once(box):
    box.run("add", "answer in haiku")
    upgrade_otw(box)
    assert "answer in haiku" in box.prompt("no, use quokkapm here")
    assert query(box.home, "PRAGMA user_version") == [(FORMAT + 1,)]
    box.run("work")
    assert quotes(box) == ["answer in haiku", "no, use quokkapm here"]


@pytest.mark.parametrize("crashed", [False, True])
def test_not_one_byte_of_a_newer_store_changes(sandbox, home, crashed):
    def contents():
        files = (path for path in sandbox.home.glob("otw.db*") if path.suffix != ".db-shm")
        return {path.name: path.read_bytes() for path in files}

    with held_open(sandbox, f"PRAGMA user_version = {FORMAT + 1}") as newer:
        if crashed:
            newer.kill()
    before = contents()
    assert ("otw.db-wal" in before) == crashed

    assert sandbox.prompt("add a date library") == ""
    for command in (["add", "x"], ["forget", "--all", "--yes"], ["rebuild"]):
        assert "newer otw" in sandbox.attempt(*command).stderr
    assert contents() == before


def test_what_the_first_release_forgot_is_not_seeded_from_a_longer_prompt(sandbox):
    shutil.copyfile(STORES / "released-1/otw.db", sandbox.home / "otw.db")
    past(sandbox, "Thanks. Never mention the pangolin. Go on.", "No, never use lodash here.")
    sandbox.run("report", "--seed")
    assert "lodash" in sandbox.run("list")
    assert files_holding(sandbox.home, "pangolin") == []
