import pytest

from support.stores import chat, held_open, query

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
