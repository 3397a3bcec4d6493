import random
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from otw.store import schema
from otw.store.db import StoreTooNew
from otw.store.log import Store
from otw.store.recover import MAX_DAMAGED, problems, recover
from otw.store.rows import GLOBAL, Where, entry
from otw_events.habits import CorrectionRecorded
from otw_events.host import TurnEnded
from support.stores import files_containing, held_open, id_of, query, quotes

HABITS = 200
PAGE = schema.PAGE_SIZE


def words(number):
    return f"rule {number} 한글 " + "long " * (2000 if number == 7 else 20)


@pytest.fixture
def database(sandbox):
    with Store.open(str(sandbox.home), create=True) as store, store.writing():
        for n in range(HABITS):
            record = CorrectionRecorded(
                id=f"c{n}", habit=f"c{n}", said=datetime.now(UTC), quote=words(n)
            )
            store.append(entry(record, Where(project=GLOBAL)), entry(TurnEnded(answer="Done.")))
    return sandbox.home / "otw.db"


def overwrite(path, offset, size):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(random.Random(offset).randbytes(size))


def page_with(path, text):
    return path.read_bytes().index(text) // PAGE * PAGE


def test_a_sound_or_missing_store_is_left_alone(sandbox, database, tmp_path):
    before = database.read_bytes()
    with Store.open(str(sandbox.home)) as store:
        assert problems(store) == []
    assert recover(str(sandbox.home)) is None
    assert recover(str(tmp_path / "nowhere")) is None
    assert database.read_bytes() == before
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize(("offset", "size"), [(0, 100), (0, PAGE), (60, 4), (2 * PAGE, PAGE)])
def test_damage_to_the_header_the_schema_or_a_root_loses_no_habit(sandbox, database, offset, size):
    sandbox.run("work")
    secret = query(sandbox.home, "SELECT secret FROM identity")
    overwrite(database, offset, size)
    damaged = database.read_bytes()

    done = recover(str(sandbox.home))

    assert (done.events, done.corrections, done.lost_events) == (2 * HABITS, HABITS, 0)
    assert Path(done.set_aside, "otw.db").read_bytes() == damaged
    assert quotes(sandbox) == sorted(map(words, range(HABITS)))
    assert query(sandbox.home, "SELECT secret FROM identity") == secret


def test_a_hook_leaves_a_damaged_store_as_it_is(sandbox, database):
    overwrite(database, 0, 100)
    damaged = database.read_bytes()
    assert sandbox.prompt("add a date library") == ""
    assert "otw doctor --fix" in sandbox.attempt("list").stderr
    assert database.read_bytes() == damaged


def test_habits_since_the_backup_are_read_from_a_store_that_was_cut_short(sandbox, database):
    sandbox.run("work")
    older = (sandbox.home / "backups/otw.db").read_bytes()
    sandbox.run("add", "quokkapm here, not npm", "--global")
    with Store.open(str(sandbox.home)) as store:
        store.append(entry(TurnEnded(answer="long " * 50_000)))
    (sandbox.home / "backups/otw.db").write_bytes(older)
    database.write_bytes(database.read_bytes()[: -20 * PAGE + 123])

    assert recover(str(sandbox.home)).corrections == HABITS + 1
    assert "quokkapm" in sandbox.prompt("should I use npm or quokkapm here?")


def test_a_backup_has_no_conversation_and_nothing_that_was_forgotten(box):
    box.stop("About the pangolin.")
    for words in ("quokkapm here, not npm", "answer in haiku"):
        box.run("add", words)
    box.run("work")
    assert files_containing(box.home / "backups", "quokkapm") == ["otw.db"]
    assert files_containing(box.home / "backups", "pangolin") == []

    box.run("forget", id_of(box, "quokkapm"), "--yes")
    assert files_containing(box.home, "quokkapm") == []
    (box.home / "otw.db").write_bytes(b"junk")
    box.attempt("doctor", "--fix")
    assert quotes(box) == ["answer in haiku"]


def test_records_whose_words_are_lost_are_counted_and_never_recalled(sandbox, database):
    overwrite(database, page_with(database, b"rule 100 "), PAGE)
    with Store.open(str(sandbox.home)) as store:
        assert problems(store)
    done = recover(str(sandbox.home))
    assert done.lost_corrections > 0
    assert done.corrections + done.lost_corrections == HABITS
    assert all(quotes(sandbox))


def test_quotes_whose_events_are_lost_are_quarantined(sandbox, database):
    overwrite(database, page_with(database, b'{"id":"c100"'), PAGE)
    done = recover(str(sandbox.home))
    assert done.lost_events > 0
    assert sandbox.json("status")["quarantined"] == done.quarantined > 0
    assert quotes(sandbox) == sorted(map(words, range(HABITS)))


def test_events_that_are_only_in_the_wal_are_saved(sandbox, database, tmp_path):
    with held_open(sandbox, "SELECT * FROM identity"):
        sandbox.run("add", "quokkapm here, not npm")
        crashed = shutil.copytree(sandbox.home, tmp_path / "crashed")
    assert b"quokkapm" not in (crashed / "otw.db").read_bytes()
    overwrite(crashed / "otw.db", page_with(crashed / "otw.db", b"rule 100 "), PAGE)

    recover(str(crashed))

    assert query(crashed, "SELECT 1 FROM texts WHERE body = 'quokkapm here, not npm'")


@pytest.mark.parametrize("seed", range(4))
def test_any_damage_ends_in_a_sound_store(sandbox, database, seed):
    chance = random.Random(seed)
    sandbox.run("work")
    overwrite(database, page_with(database, b"rule 100 "), PAGE)
    for _ in range(200):
        overwrite(
            database, chance.randrange(3 * PAGE, database.stat().st_size - 9), chance.randint(1, 9)
        )
    assert recover(str(sandbox.home)).corrections >= HABITS
    assert recover(str(sandbox.home)) is None
    assert sandbox.run("export")


def test_an_empty_file_becomes_an_empty_store_and_copies_are_bounded(sandbox, database):
    for _ in range(MAX_DAMAGED + 2):
        database.write_bytes(b"")
        assert recover(str(sandbox.home)).events == 0
    assert len(list((sandbox.home / "damaged").iterdir())) == MAX_DAMAGED
    assert quotes(sandbox) == []


def test_a_newer_store_is_not_taken_for_a_damaged_one(sandbox, database):
    query(sandbox.home, f"PRAGMA user_version = {schema.FORMAT + 1}")
    with pytest.raises(StoreTooNew):
        recover(str(sandbox.home))


def test_forgetting_reaches_the_damaged_copy(sandbox, database):
    overwrite(database, page_with(database, b"rule 10 "), PAGE)
    recover(str(sandbox.home))
    assert len(files_containing(sandbox.home, "rule 100 ")) == 2
    sandbox.run("forget", "--all", "--yes")
    assert files_containing(sandbox.home, "rule 100 ") == []
