import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from otw.pipeline.memory import LOCK_WAIT_SECONDS
from otw.store import erase, replay
from otw.store.log import Store
from support.stores import held_open, query

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "store.py"
HABIT = "pnpm here, not npm"


def prompts(box):
    box.run("work")
    return [body for (body,) in query(box.home, "SELECT body FROM texts WHERE field = 'text'")]


def test_a_hook_that_meets_a_long_lock_answers_and_loses_nothing(box):
    box.run("add", HABIT)
    with held_open(box, "BEGIN IMMEDIATE"):
        assert HABIT in box.prompt("add a date library")
        assert HABIT in box.call("npm install dayjs")
        box.prompt("and a test")
    assert prompts(box) == ["add a date library", "and a test"]


def test_a_hook_outwaits_a_lock_that_keeps_even_readers_out(box):
    """The last connection to close takes such a lock, and on a slow disk it lasts."""
    box.run("add", HABIT)
    with ThreadPoolExecutor() as pool:
        with held_open(box, "PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE"):
            reply = pool.submit(box.prompt, "add a date library")
            wait([reply], timeout=5 * LOCK_WAIT_SECONDS)
        assert HABIT in reply.result()
    assert prompts(box) == ["add a date library"]


def test_the_hook_after_a_long_lock_knows_what_happened_during_it(box):
    box.run("add", HABIT)
    with held_open(box, "BEGIN IMMEDIATE"):
        box.prompt("add a date library")
    assert HABIT in box.call("npm install dayjs")
    assert box.call("npm install dayjs") == ""


def test_a_reply_to_a_turn_that_was_played_during_a_long_lock_is_judged(box):
    box.stop(session="earlier")
    with held_open(box, "BEGIN IMMEDIATE"):
        box.turn("add zod", answer="I installed zod with npm.")
    box.prompt("no, don't use npm here")
    box.run("work")
    assert [habit["request"] for habit in box.json("list")] == ["add zod"]


def test_hooks_during_each_phase_of_a_rebuild_answer_and_lose_nothing(box):
    box.run("add", HABIT)
    fired = []

    def fire(seq):
        if len(fired) < 2 or (store.db.in_transaction and len(fired) < 3):
            fired.append(f"add library {len(fired)}")
            assert HABIT in box.prompt(fired[-1], session=fired[-1])

    with Store.open(str(box.home)) as store:
        replay.rebuild(store, fire)
    assert prompts(box) == fired != []


def test_hooks_during_each_phase_of_an_erasure_answer_and_lose_nothing(box):
    box.run("add", HABIT)
    replies = {}

    def fire(statement):
        phase = statement.split()[0]
        if phase in {"DELETE", "VACUUM", "COMMIT"} and phase not in replies:
            replies[phase] = box.prompt(f"add library {phase}", session=phase)

    with Store.open(str(box.home)) as store:
        erase.begin(store, erase.describe(store, turns=["some turn"]))
        store.db.set_trace_callback(fire)
        assert erase.finish(store)
    assert [HABIT in reply for reply in replies.values()] == [True] * 3
    assert sorted(prompts(box)) == sorted(f"add library {phase}" for phase in replies)


@pytest.mark.parametrize(
    "measure", ["crowd --processes 1 --hooks 2", "crowd --processes 8 --hooks 2", "kills --kills 4"]
)
def test_no_event_is_lost_or_doubled(measure):
    subprocess.run([sys.executable, BENCHMARK, *measure.split()], check=True)
