import pytest

from support.stores import chat, files_containing, held_open, query

LOCKS = {
    "a writer": ["BEGIN IMMEDIATE"],
    "everyone out": ["PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE"],
}


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize("command", ["pause", "pause --project"])
def test_a_pause_holds_at_once_under_any_lock(box, lock, command):
    box.run("add", "answer in haiku")
    with held_open(box, *LOCKS[lock]):
        assert "paused" in box.run(*command.split())

    assert box.prompt("about the pangolin") == ""
    assert query(box.home, "SELECT 1 FROM texts WHERE body LIKE '%pangolin%'") == []
    chat(box, "otw resume")
    assert "haiku" in box.prompt("add a date library")


@pytest.mark.parametrize("lock", LOCKS)
def test_so_does_a_pause_in_the_chat(box, lock):
    box.run("add", "answer in haiku")
    box.env["OTW_DEADLINE"] = "10"  # A hook waits half of it for a store that will not open.
    with held_open(box, *LOCKS[lock]):
        assert "paused" in chat(box, "otw pause")
        box.prompt("about the pangolin")
        assert files_containing(box.home / "aside", "pangolin") == []
    assert box.prompt("add a date library") == ""


def test_a_window_that_was_compacted_in_a_pause_gets_its_brief_again(box):
    box.run("add", "answer in haiku")
    assert "haiku" in box.prompt("add a date library")
    box.run("pause")
    assert box.fire("window.opened", source="compact").context == ""
    box.run("resume")
    assert "haiku" in box.prompt("add a parser")
