"""Batches, the daily cap, oversized turns, and the local judge standing in."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from otw import config
from otw.api import Observed, TurnEnded, WindowOpened
from otw.plugin_host.registry import Plugins
from otw.plugin_host.time_limit import time_limit
from otw.processes.spawn import has_turns
from otw.store.log import HurriedStore, Store
from otw.store.rows import entry
from otw_events.judging import JudgeCalled
from support.plugins import install_plugin
from support.troubles import (
    QUOTE,
    FakeClaude,
    claude_payload,
    conversation,
    converse,
    doctor,
    fire_all,
    habits,
    otw,
    quotes,
    run_worker,
    status,
)

pytestmark = pytest.mark.usefixtures("within_one_day")

CORRECTIONS = [f"No, never use tool{number} in this project." for number in range(100)]
BY_FIRST_WORD = """
from otw_hostadapters.claude.judge import otw_judge

@hookimpl
def otw_triage(turns):
    return {turn.id: turn.reply.split()[0] for turn in turns}
"""


@pytest.fixture
def triaged(sandbox, cli):
    """The stand-in CLI, behind a triage that takes each reply's first word for its urgency."""
    install_plugin(sandbox, "judge", "sorted", BY_FIRST_WORD)
    return cli


def test_a_backlog_and_a_failing_cli_stay_under_the_cap_across_workers(sandbox, cli):
    sandbox.configure(judgeCallsPerDay=3)
    cli.does("sys.exit(1)")
    converse(sandbox, *CORRECTIONS)
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda _: sandbox.attempt("work"), range(5)))
    run_worker(sandbox)
    found = status(sandbox)
    assert len(cli.calls) == found["judge"]["calls"] == 3
    assert doctor(sandbox)["judge", "daily cap"]["status"] == "warn"


@pytest.mark.parametrize("cap", [0, 2])
def test_the_cap_holds_for_a_cli_that_works_and_outlasts_a_rebuild(sandbox, cli, cap):
    sandbox.configure(judgeCallsPerDay=cap)
    converse(sandbox, *CORRECTIONS[:50])
    run_worker(sandbox)
    otw(sandbox, "rebuild")
    outcome = json.loads(otw(sandbox, "work", "--json"))
    assert (outcome["capped"], outcome["queued"]) == (True, 50 - 20 * cap)
    assert [len(call["replies"]) for call in cli.calls] == [20] * cap


def test_unlikely_turns_wait_for_a_full_batch(sandbox, triaged):
    converse(sandbox, "never mind this one", *(f"later {n}" for n in range(19)), "ok")
    run_worker(sandbox)
    assert triaged.calls == []
    converse(sandbox, "later still", "ok")
    run_worker(sandbox)
    assert [len(call["replies"]) for call in triaged.calls] == [20]


@pytest.mark.parametrize(
    ("reply", "session", "sent"),
    [("now this", "s", ["later that", "now this"]), ("ok", "other", ["later that"])],
    ids=["a likely turn", "another session"],
)
def test_a_waiting_turn_goes_when_something_makes_it_due(sandbox, triaged, reply, session, sent):
    converse(sandbox, "later that", "ok")
    converse(sandbox, reply, session=session)
    run_worker(sandbox)
    assert [call["replies"] for call in triaged.calls] == [sent]


@pytest.mark.parametrize(("minutes", "calls"), [(20, 0), (31, 1)])
def test_a_turn_waits_for_half_an_hour_at_most(sandbox, triaged, minutes, calls):
    then = datetime.now(UTC) - timedelta(minutes=minutes)
    converse(sandbox, "later that", time=then.isoformat())
    run_worker(sandbox)
    assert len(triaged.calls) == calls


def test_a_huge_turn_is_cut_down_and_holds_up_no_other(sandbox, cli):
    huge = "spam and eggs " * 200_000
    first, ended, prompt, *rest = conversation(sandbox, [f"No, never do that. {huge}", QUOTE])
    call = {"type": "tool.requested", "action": "command", "command": huge, "session": "s"}
    fire_all(sandbox, [first, call, ended | {"answer": huge}, prompt, *rest])
    sandbox.run("work")
    assert max(call["size"] for call in cli.calls) < 20_000
    assert quotes(sandbox) == [QUOTE]


def test_local_stands_in_and_the_cli_has_the_last_word_when_it_is_back(sandbox):
    sandbox.configure(stages={"judge": "auto"})
    other = "No, never commit without running the tests first."
    for prompt in ("ok", QUOTE, other):
        sandbox.hook("claude", claude_payload(sandbox, prompt=prompt))
    run_worker(sandbox)
    assert len(quotes(sandbox)) == 2
    assert "local judge stands in" in doctor(sandbox)["judge", "claude judge"]["message"]

    cli = FakeClaude(sandbox)
    sandbox.hook("claude", claude_payload(sandbox, prompt="ok", session_id="next"))
    run_worker(sandbox)
    run_worker(sandbox)

    assert [call["replies"] for call in cli.calls] == [[QUOTE, other]]
    assert [(habit["quote"], habit["count"]) for habit in habits(sandbox)] == [(QUOTE, 1)]


def test_judging_again_leaves_half_of_the_days_calls_to_new_turns(sandbox):
    sandbox.configure(stages={"judge": "auto"}, judgeCallsPerDay=2)
    for prompt in ("ok", QUOTE):
        sandbox.hook("claude", claude_payload(sandbox, prompt=prompt))
    run_worker(sandbox)
    cli = FakeClaude(sandbox)
    with Store.open(str(sandbox.home)) as store:
        store.append(entry(JudgeCalled(judge="claude")))
    sandbox.hook("claude", claude_payload(sandbox, prompt="ok", session_id="next"))

    run_worker(sandbox)
    assert cli.calls == []
    otw(sandbox, "work")
    assert len(cli.calls) == 1


def test_turns_that_wait_only_for_a_cli_start_a_worker_once_a_window(sandbox):
    sandbox.configure(stages={"judge": "auto"})
    for prompt in ("ok", QUOTE):
        sandbox.hook("claude", claude_payload(sandbox, prompt=prompt))
    run_worker(sandbox)

    def wants_worker(event):
        with HurriedStore.open(home := str(sandbox.home)) as store:
            plugins = Plugins(home, config.load(home), time_limit)
            return has_turns(store, plugins, [Observed(event=event, session="s")])

    assert not wants_worker(TurnEnded())
    assert wants_worker(WindowOpened(source="startup"))


def test_a_judge_that_was_chosen_by_name_and_is_missing_has_no_stand_in(sandbox):
    sandbox.configure(stages={"judge": "claude"})
    converse(sandbox, QUOTE)
    run_worker(sandbox)
    found = status(sandbox)
    assert (found["queued"], found["habits"], found["judge"]["calls"]) == (1, 0, 0)
    assert doctor(sandbox)["judge", "claude judge"]["status"] == "fail"
