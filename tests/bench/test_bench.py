"""The command, with a stand-in for `claude` that fires the hook it is given and echoes a script."""

import json
import os
import signal
import subprocess
import sys

import pytest

from otw.lab.bench import running, suite
from support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a POSIX script")

STAND_IN = """
import json, os, subprocess, sys, time, uuid
with open(os.environ["CALLS"], "a") as calls:
    calls.write("call\\n")
step = os.environ["STEPS"].split()[len(open(os.environ["CALLS"]).readlines()) - 1]
with open(sys.argv[sys.argv.index("--settings") + 1]) as file:
    [hook] = json.load(file)["hooks"]["UserPromptSubmit"][0]["hooks"]
event = {"hook_event_name": "UserPromptSubmit", "session_id": uuid.uuid4().hex, "cwd": os.getcwd()}
if step != "no-hook":
    payload = json.dumps(event | {"prompt": sys.stdin.read()}).encode()
    subprocess.run([hook["command"], *hook["args"]], input=payload, capture_output=True)
if step == "hang":
    time.sleep(600)
answer = {"wrong": "git branch x", "empty": "", "sum": "7140"}.get(step, "git branch dock/x")
usage = {"input_tokens": 7, "cache_read_input_tokens": 3, "output_tokens": 2}
print(json.dumps({"type": "result", "result": answer, "usage": usage, "total_cost_usd": 0.25}))
"""
BRANCH = ("bench", "--task", "branch", "--yes", "--runs")


@pytest.fixture
def calls(sandbox):
    """Put the stand-in on the PATH, and return a function that counts its calls."""
    (program := sandbox.folder / "bin" / "claude").parent.mkdir()
    program.write_text(f"#!{sys.executable}{STAND_IN}")
    program.chmod(0o755)
    (log := sandbox.folder / "calls").touch()
    sandbox.env.update(PATH=f"{program.parent}{os.pathsep}{sandbox.env['PATH']}", CALLS=str(log))
    return lambda: len(log.read_text().split())


def test_without_yes_it_shows_the_plan_and_calls_nothing(sandbox, calls):
    shown = sandbox.run("bench")
    larger = sandbox.json("bench", "--rules", "--harm")

    assert "66, for 3 runs of each" in shown
    assert "rough cost" in shown
    assert "--yes" in shown
    assert larger["calls"] == larger["remaining"] == 11 * 3 * 3 + 6 * 3 * 2
    assert calls() == 0
    assert [path.name for path in sandbox.home.iterdir()] == ["config.json"]


def test_it_reports_each_arm_the_sign_test_the_harm_check_and_the_cost(sandbox, calls):
    sandbox.env["STEPS"] = "wrong right sum wrong"

    shown = sandbox.run(*BRANCH, "1", "--task", "arithmetic")

    rows = [line.split() for line in shown.splitlines()]
    assert "branch 0 of 1 1 of 1".split() in rows
    assert "arithmetic 1 of 1 0 of 1".split() in rows
    assert "better on 1 task, worse on 0, the same on 0. Sign test: p = 1." in shown
    assert "better on 0 tasks, worse on 1" in shown
    assert "40 tokens in and 8 out, $1.00" in shown


@pytest.mark.parametrize(("step", "error"), [("no-hook", "hook-silent"), ("empty", "bad-answer")])
def test_a_call_without_the_hook_or_an_answer_is_paid_for_but_not_scored(
    sandbox, calls, step, error
):
    sandbox.env["STEPS"] = f"right {step}"

    done = sandbox.attempt(*BRANCH, "1", "--json")

    found = json.loads(done.stdout)
    assert (done.returncode, found["errors"]) == (1, {error: 1})
    assert found["habits"]["total"]["on"] == {"passed": 0, "scored": 0}
    assert found["habits"]["onAgainst"]["off"]["worse"] == 0
    assert found["cost"]["dollars"] == 0.5


def test_it_stops_spending_after_three_failures_running(sandbox, calls):
    sandbox.env["STEPS"] = "no-hook " * 6

    assert "A policy may forbid hooks" in sandbox.attempt(*BRANCH, "3").stderr
    assert calls() == 3


def test_the_advice_to_go_on_never_discards_what_was_paid_for(sandbox, calls):
    sandbox.env["STEPS"] = "right empty"

    assert "again without --fresh" in sandbox.attempt(*BRANCH, "1", "--fresh").stderr


def test_after_ctrl_c_it_goes_on_where_it_stopped_unless_asked_to_start_afresh(sandbox, calls):
    sandbox.env["STEPS"] = "wrong hang right right right"
    command = [*sandbox.command("otw"), *BRANCH, "1"]
    with subprocess.Popen(
        command,
        env=sandbox.env,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as first:
        eventually(lambda: calls() == 2)
        second = sandbox.attempt(*BRANCH, "1")
        first.send_signal(signal.SIGINT)
    assert first.returncode == 130
    assert "already running" in second.stderr
    [journal] = sandbox.home.glob("cache/bench/*.jsonl")
    journal.write_text(journal.read_text() + '\n{"task": "bra')

    assert [trial["passed"] for trial in sandbox.json(*BRANCH, "1")["trials"]] == [False, True]
    assert calls() == 3
    assert [it["passed"] for it in sandbox.json(*BRANCH, "1", "--fresh")["trials"]] == [True, True]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--host", "vim"], "cannot run on vim"), (["--task", "comit"], "comit is not a task")],
)
def test_an_unknown_name_is_refused_with_the_known_ones(sandbox, flags, cause):
    done = sandbox.attempt("bench", *flags)

    assert done.returncode == 1
    assert cause in done.stderr


def test_only_search_can_bring_a_tasks_habit_from_among_two_hundred_others():
    habits = {task.habit.quote for task in suite.tasks() if task.habit}
    with running.stocked() as store:
        stored = {habit["quote"] for habit in store.json("list")}
        brief = {habit["quote"] for habit in store.json("explain", "hello")["standing"]}

    assert len(habits & stored) == 11
    assert len(stored - habits) >= 200
    assert brief
    assert not habits & brief
