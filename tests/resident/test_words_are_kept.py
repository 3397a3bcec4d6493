"""A deadline or a lock may cost the recall, never the user's words. Other trouble is said."""

import os
import signal

import pytest

from otw.processes.stopping import stop_residents
from support.residents import background, begin_prompt, context, prompts, the_resident
from support.stores import held_open
from support.troubles import logged, otw, posix_only, spawn
from support.waiting import eventually

CORRECTION = "No, always use wombatjs here, not lodash."
WITH_AND_WITHOUT = pytest.mark.parametrize("worker", ["on", "off"], ids=["resident", "alone"])


def locked(sandbox):
    stop_residents(str(sandbox.home))
    return held_open(sandbox, "PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE")


def on_disk(sandbox, word):
    files = (path for path in sandbox.home.rglob("*") if path.is_file())
    return any(word.encode() in path.read_bytes() for path in files)


@posix_only
@pytest.mark.parametrize("fate", ["SIGCONT", "SIGKILL"])
def test_words_outlast_a_resident_that_gets_no_time(sandbox, fate):
    context(sandbox, "warm", session="warm")
    resident = the_resident(sandbox)
    os.kill(resident, signal.SIGSTOP)
    try:
        assert begin_prompt(sandbox, CORRECTION, OTW_DEADLINE="0.5")() == {}
    finally:
        os.kill(resident, getattr(signal, fate))

    eventually(lambda: not background(sandbox, "courier"))
    assert prompts(sandbox) == ["warm", CORRECTION]
    assert sandbox.faults() == ["timed-out"]
    assert "quokkapm" in context(sandbox), "the brief that nobody got is still owed"


@WITH_AND_WITHOUT
def test_words_outlast_a_deadline_that_no_start_can_meet(sandbox, worker):
    assert begin_prompt(sandbox, CORRECTION, OTW_DEADLINE="0.01", OTW_WORKER=worker)() == {}

    if worker == "off":
        assert background(sandbox) == background(sandbox, "courier") == []
    eventually(lambda: not background(sandbox, "courier"))
    assert prompts(sandbox) == [CORRECTION]
    assert len(logged(sandbox, "turn.queued")) == 1


@WITH_AND_WITHOUT
def test_words_are_set_aside_redacted_while_another_program_locks_the_store(sandbox, worker):
    words = f"{CORRECTION} See postgres://app:not-a-real-one@db.example/x"
    env = {"OTW_DEADLINE": "8", "OTW_WORKER": worker}
    with locked(sandbox):
        assert "locks its store" in begin_prompt(sandbox, words, **env)()["notice"]
        assert on_disk(sandbox, "wombatjs")
        assert not on_disk(sandbox, "not-a-real-one")

    assert "quokkapm" in context(sandbox, "go on", OTW_WORKER=worker)
    assert [text[: len(CORRECTION)] for text in prompts(sandbox)] == [CORRECTION, "go on"]
    assert logged(sandbox, "turn.queued")
    assert list(sandbox.home.glob("aside/*")) == []


@pytest.mark.parametrize("why", ["paused in the chat", "paused here", "capture is off"])
def test_nothing_is_set_aside_that_would_not_be_kept(sandbox, why):
    sandbox.env["OTW_DEADLINE"] = "8"
    if why == "paused here":
        otw(sandbox, "pause", "--project")
    sandbox.configure(capture=why != "capture is off")
    with locked(sandbox):
        if why == "paused in the chat":
            assert "is paused" in begin_prompt(sandbox, "otw pause")()["answer"]
        begin_prompt(sandbox, CORRECTION)()
        assert not on_disk(sandbox, "wombatjs")


@WITH_AND_WITHOUT
@pytest.mark.parametrize("trouble", ["junk", "a file for a folder"])
def test_a_store_in_trouble_is_said_once_a_session_and_commands_are_answered(
    sandbox, trouble, worker
):
    sandbox.env |= {"OTW_WORKER": worker, "TMPDIR": str(sandbox.folder)}
    context(sandbox, "warm", session="warm")
    if trouble == "junk":
        (sandbox.home / "otw.db").write_bytes(b"not a database" * 500)
    else:
        sandbox.env["OTW_HOME"] = str(sandbox.home / "config.json")
    cause = "is damaged" if trouble == "junk" else "cannot be written"

    [line] = begin_prompt(sandbox, "one")()["notice"].splitlines()

    assert cause in line
    assert begin_prompt(sandbox, "two")() == {}
    assert begin_prompt(sandbox, "three", session="another")() == {"notice": line}
    assert line in begin_prompt(sandbox, "otw list")()["answer"]


@posix_only
def test_one_sessions_limit_on_file_size_is_said_and_reaches_no_other(sandbox):
    event = b'{"type": "prompt.submitted", "session": "small", "text": "one"}'
    limited = ["/bin/sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *sandbox.command("otw-hook")]

    assert b"cannot be written" in spawn(sandbox, [*limited, "plain"], event).stdout

    assert "quokkapm" in context(sandbox)
