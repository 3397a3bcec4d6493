"""What happens to a verdict when the user acts while the judge is still thinking."""

import os
import shutil
import subprocess
import sys

import pytest

from support.stores import (
    chat,
    correct,
    files_containing,
    id_of,
    quotes,
    verdict_in_flight,
    worker_command,
)

QUOTE = "no, use quokkapm here"
posix = pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")


@pytest.fixture(autouse=True)
def _queued(box):
    correct(box, QUOTE)


def test_left_alone_it_is_recorded(box):
    with verdict_in_flight(box):
        pass
    assert quotes(box) == [QUOTE]


def test_turning_capture_off_drops_it_for_good(box):
    with verdict_in_flight(box):
        box.configure(capture=False)
    box.configure(capture=True)
    box.run("work")
    assert quotes(box) == []


@pytest.mark.parametrize("change", ["approve", "invalid", "pause"])
def test_another_change_drops_it_and_the_turn_waits(box, change):
    with verdict_in_flight(box):
        if change == "invalid":
            (box.home / "config.json").write_text("{")
        elif change == "pause":
            box.run("pause")
        else:
            box.configure(approve=True)
    assert (quotes(box), box.json("status")["queued"]) == ([], 1)


@pytest.mark.parametrize("how", ["--all", "--project", "habit", "undo"])
def test_forgetting_its_turn_drops_it(box, how):
    if how == "habit":
        box.run("add", "use quokkapm here")
        how = id_of(box, "quokkapm")
    with verdict_in_flight(box):
        if how == "undo":
            chat(box, "otw undo")
        else:
            box.run("forget", how, "--yes")
    assert quotes(box) == files_containing(box.home, "quokkapm") == []


def test_it_does_not_write_back_a_request_that_was_forgotten(box):
    box.run("work")
    correct(box, "no, answer in haiku")
    with verdict_in_flight(box):
        box.run("forget", id_of(box, "quokkapm"), "--yes")
    assert quotes(box) == ["no, answer in haiku"]
    assert files_containing(box.home, "quokkapm") == []


@posix
def test_a_deleted_folder_is_not_made_again(box):
    with verdict_in_flight(box):
        shutil.rmtree(box.home)
    subprocess.run(worker_command(box), env=box.env, check=True)
    assert not box.home.exists()


@posix
def test_a_deleted_store_is_not_made_again(box):
    with verdict_in_flight(box):
        (box.home / "otw.db").unlink()
    subprocess.run(worker_command(box), env=box.env, check=True)
    assert not (box.home / "otw.db").exists()


@posix
def test_a_new_store_gets_neither_the_verdict_nor_the_old_wal(box):
    with verdict_in_flight(box):
        assert os.path.getsize(box.home / "otw.db-wal")
        (box.home / "otw.db").unlink()
        box.run("add", "answer in haiku")
    assert quotes(box) == ["answer in haiku"]
    assert files_containing(box.home, "quokkapm") == []
