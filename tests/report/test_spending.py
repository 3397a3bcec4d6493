import json
import os
import subprocess
import sys

import pytest

from support.reports import PaidJudge, files_holding, past, tasks

pytestmark = pytest.mark.usefixtures("within_one_day")

FAIL = "raise Unavailable('rate-limited')"


def test_the_calls_announced_are_the_calls_made_and_logged(sandbox):
    judge = PaidJudge(sandbox)
    past(sandbox, *tasks(45), *tasks(30, "chore"))

    assert sandbox.json("report", "--dry-run")["calls"] == 3
    assert "To judge: 45, in 3 calls to paid" in sandbox.attempt("report").stderr
    assert [reply for call in judge.calls for reply in call] == tasks(45)
    spent = sandbox.json("status")["judge"]
    assert (spent["calls"], spent["tokens"]) == (3, 21)


def test_no_turn_is_paid_for_twice(sandbox):
    judge = PaidJudge(sandbox)
    past(sandbox, "tooling: quokkapm here, not npm", "a new task")

    first = sandbox.json("report")
    assert sandbox.json("report", "--dry-run")["calls"] == 0
    again = sandbox.json("report", "--seed")

    assert len(judge.calls) == 1
    assert again["corrections"] == first["corrections"] != []
    assert sandbox.json("list")[0]["cues"] == ["numbat cue"]


def test_with_capture_off_verdicts_are_reused_and_no_text_is_kept(sandbox):
    judge = PaidJudge(sandbox)
    sandbox.configure(capture=False)
    past(sandbox, "tooling: quokkapm here, not npm")

    for _ in range(2):
        [correction] = sandbox.json("report")["corrections"]
        assert correction["quote"] == "quokkapm here, not npm"

    assert len(judge.calls) == 1
    for word in ("quokkapm", "numbat", str(sandbox.project)):
        assert files_holding(sandbox.home, word) == []
    assert "capture" in sandbox.attempt("report", "--seed").stderr


def test_the_cap_is_shared_with_the_worker_and_the_newest_turns_get_it(sandbox):
    judge = PaidJudge(sandbox)
    sandbox.configure(judgeCallsPerDay=2)
    sandbox.prompt("tooling: a live rule")
    sandbox.run("work")
    past(sandbox, *tasks(50))

    assert sandbox.json("report", "--dry-run")["calls"] == 1
    report = sandbox.json("report")
    sandbox.prompt("tooling: another live rule", session="later")
    sandbox.run("work")

    assert (report["capped"], report["unjudged"]) == (True, 30)
    assert judge.calls[1:] == [tasks(50)[30:]]


def test_a_failed_batch_costs_only_its_own_turns(sandbox):
    judge = PaidJudge(sandbox, before={"1": FAIL})
    past(sandbox, "scope: the first thing", *tasks(20), "tooling: the last thing")

    done = sandbox.attempt("report", "--json")

    assert "failed (rate-limited)" in done.stderr
    assert json.loads(done.stdout)["kinds"] == {"tooling": 1}
    assert sandbox.json("report")["kinds"] == {"scope": 1, "tooling": 1}
    assert judge.calls[2:] == judge.calls[:1]


def test_a_judge_that_keeps_failing_is_given_up_on(sandbox):
    judge = PaidJudge(sandbox, before={str(number): FAIL for number in range(9)})
    past(sandbox, *tasks(120))
    done = sandbox.attempt("report")
    assert (done.returncode, len(judge.calls)) == (1, 3)
    assert "120 turns not judged" in done.stderr


def test_ctrl_c_shows_what_was_found_and_the_next_run_goes_on(sandbox):
    judge = PaidJudge(sandbox, before={"2": "import signal; signal.raise_signal(signal.SIGINT)"})
    past(sandbox, "scope: the first thing", *tasks(58), "tooling: the last thing")

    done = sandbox.attempt("report")

    assert (done.returncode, len(judge.calls)) == (130, 2)
    assert "the first thing" in done.stdout
    assert sandbox.json("report")["kinds"] == {"scope": 1, "tooling": 1}
    assert len(judge.calls) == 4


def test_a_verdict_in_flight_is_dropped_when_capture_is_turned_off(sandbox):
    config = "pathlib.Path(os.environ['OTW_HOME'], 'config.json')"
    PaidJudge(sandbox, before={"1": f"{config}.write_text(json.dumps(dict(capture=False)))"})
    past(sandbox, "tooling: quokkapm here")

    assert "changed while the report ran" in sandbox.attempt("report", "--seed").stderr
    assert files_holding(sandbox.home, "numbat") == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("flags", "calls"), [([], 0), (["--yes"], 4)])
def test_on_a_terminal_a_costly_run_asks_first(sandbox, flags, calls):
    judge = PaidJudge(sandbox)
    past(sandbox, *tasks(80))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.DEVNULL}
    command = [*sandbox.command("otw"), "report", *flags]
    subprocess.run(command, env=sandbox.env, check=False, timeout=120, **streams)
    screen = os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)

    assert "in 4 calls" in screen
    assert ("Go ahead?" in screen) == (calls == 0)
    assert len(judge.calls) == calls
