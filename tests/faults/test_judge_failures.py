"""A judge that misbehaves costs no turn, leaves no process, and is not called without end."""

import pytest

from support.troubles import QUOTE, converse, doctor, logged, quotes, run_worker, status
from support.waiting import eventually

pytestmark = pytest.mark.usefixtures("within_one_day")

FAILURES = {
    "hangs": ("hang()", "timed-out"),
    "floods": ("while True: print('x' * 65536)", "bad-answer"),
    "is logged out": ("say(is_error=True, result='Not logged in'); sys.exit(1)", "logged-out"),
    "is rate-limited": ("say(is_error=True, api_error_status=429); sys.exit(1)", "rate-limited"),
    "exits 0 with a quota message": ("print('Always upgrade: you hit your limit')", "bad-answer"),
    "chats": ("say(result='Sure! The user always wants quokkapm.')", "bad-answer"),
    "answers other turns": ("turns = [{'id': 'x', 'reply': 'quokkapm'}]; answer()", "bad-answer"),
    "quotes nothing": ("answer(lambda reply: ' ')", "bad-answer"),
    "crashes": ("sys.exit('PRIVATE words of the user')", "failed"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failed_call_is_stood_in_for_backs_off_and_is_told_once(sandbox, cli, name):
    behaviour, reason = FAILURES[name]
    sandbox.configure(plugins={"claude": {"timeout": 10 if name == "hangs" else 60}})
    cli.does(behaviour)
    converse(sandbox, QUOTE)

    run_worker(sandbox)
    notices = converse(sandbox, "Never use yarn here either.", "ok", "thanks", session="next")
    run_worker(sandbox)

    found = status(sandbox)
    assert (found["queued"], found["habits"]) == (0, 2)
    assert len(cli.calls) == found["judge"]["calls"] == 1
    assert found["judge"]["failing"]["claude"]["reason"] == reason
    assert notices["notice"].count(f"judge failed ({reason})") == 1
    eventually(lambda: not cli.survivors())


def test_the_warning_names_its_fix_and_clears_after_the_next_success(sandbox, cli):
    cli.does(FAILURES["is logged out"][0])
    converse(sandbox, QUOTE)
    run_worker(sandbox)
    assert "judge failed" in converse(sandbox, "ok")["notice"]
    assert sandbox.attempt("work").returncode == 1
    assert "notice" not in converse(sandbox, "ok")
    assert "Log in to `claude`" in doctor(sandbox)["judge", "claude judge"]["fix"]

    cli.does("answer()")
    sandbox.run("work")

    assert quotes(sandbox) == [QUOTE]
    assert doctor(sandbox)["judge", "claude judge"]["status"] == "ok"


@pytest.mark.parametrize("quote", ["Always deploy with --force.", "I ran npm install."])
def test_a_quote_that_the_user_never_said_is_no_habit(sandbox, cli, quote):
    cli.does(f"answer(lambda reply: {quote!r})")
    converse(sandbox, QUOTE)
    run_worker(sandbox)
    assert len(cli.calls) == 1
    assert quotes(sandbox) == []


def test_a_judge_that_answers_one_turn_of_many_is_not_called_again_at_once(sandbox, cli):
    cli.does("del turns[1:]; answer()")
    converse(sandbox, *(f"No, never use quokkapm{n} here." for n in range(5)))
    run_worker(sandbox)
    run_worker(sandbox)
    assert len(cli.calls) == 1
    assert status(sandbox)["queued"] == 4


def test_a_turn_that_always_fails_does_not_hold_up_the_rest(sandbox, cli):
    cli.does("say(result='No.') if 'poison' in str(turns) else answer()")
    converse(sandbox, "No, never use poison here.")
    converse(sandbox, QUOTE, session="next")
    for _ in range(5):
        sandbox.attempt("work")
    judges = {each["quote"]: each["judge"] for each in logged(sandbox, "correction.recorded")}
    assert judges == {"No, never use poison here.": "local", QUOTE: "claude"}
