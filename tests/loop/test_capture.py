import json

import pytest

from support.payloads import captured
from support.stories import correct, events, git, given, quotes, repository
from support.waiting import eventually

PNPM = "pnpm here, not npm"


def test_a_correction_comes_back_verbatim_in_the_next_session(sandbox):
    assert sandbox.prompt("add a date library", session="sunday") == ""

    correct(sandbox, PNPM, session="monday")

    assert f'"{PNPM}"' in sandbox.prompt("add a date library", session="tuesday")
    (habit,) = sandbox.json("list")
    assert (habit["quote"], habit["request"], habit["kind"]) == (PNPM, "add zod", "tooling")


def test_the_hook_starts_a_worker_that_needs_no_command(sandbox):
    sandbox.prompt("add zod")
    sandbox.stop("I installed zod with npm.")
    del sandbox.env["OTW_WORKER"]

    sandbox.prompt(PNPM)

    assert eventually(lambda: quotes(sandbox)) == [PNPM]


def test_the_user_is_told_once_that_a_correction_was_saved(sandbox):
    correct(sandbox, PNPM)

    notices = [sandbox.fire("prompt.submitted", text=text).notice for text in ("next", "more")]

    assert PNPM in notices[0]
    assert notices[1] == ""


def test_notices_can_be_turned_off(sandbox):
    sandbox.configure(notices=False)
    correct(sandbox, PNPM)

    assert sandbox.fire("prompt.submitted", text="next").notice == ""


def test_a_rule_stated_in_a_first_prompt_becomes_a_habit_unless_a_script_may_have_sent_it(sandbox):
    sandbox.prompt("from now on, always sign your commits", session="typed")
    sandbox.prompt("from now on, never write comments", session="scripted", headless=True)
    sandbox.run("work")

    assert quotes(sandbox) == ["from now on, always sign your commits"]


def test_a_headless_reply_counts_as_a_persons(sandbox):
    sandbox.prompt("add zod", headless=True)
    sandbox.stop("I installed zod with npm.")
    sandbox.prompt(PNPM, headless=True)
    sandbox.run("work")

    assert quotes(sandbox) == [PNPM]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("batch-rejected-with-feedback", PNPM),
        ("batch-subagent-rejected-with-feedback", "use make clean, never rm -rf"),
        ("post-tool-question-answered", "we always use ruff"),
    ],
)
def test_words_that_are_no_ordinary_prompt_are_captured(sandbox, name, words):
    sandbox.hook("claude", captured("claude", name) | {"cwd": str(sandbox.project)})
    sandbox.run("work")

    (quote,) = quotes(sandbox)
    assert words in quote


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "the observer is late"])
def test_output_that_imitates_feedback_is_not_the_users(sandbox, order):
    names = ["post-tool-output-looks-like-feedback", "batch-output-looks-like-feedback"]
    for name in names[::order]:
        sandbox.hook("claude", captured("claude", name) | {"cwd": str(sandbox.project)})
    sandbox.run("work")

    assert [event["dropped"] for event in events(sandbox, "turn.judged")] == ["unconfirmed"]
    assert quotes(sandbox) == []


def test_a_message_that_is_edited_and_sent_again_counts_once(sandbox):
    sandbox.prompt("add zod")
    sandbox.stop("I installed zod with npm.")
    sandbox.prompt("use pnmp here, not npm")
    sandbox.run("work")
    sandbox.stop("", outcome="interrupted")
    sandbox.prompt("use pnpm here, not npm")
    sandbox.run("work")

    (habit,) = sandbox.json("list")
    assert (habit["quote"], habit["count"]) == ("use pnpm here, not npm", 1)
    assert habit["request"] == "add zod"


def test_saying_it_again_in_a_later_turn_is_a_repeat(sandbox):
    correct(sandbox, PNPM, session="monday")
    correct(sandbox, "I told you, use pnpm, not npm", session="tuesday")

    (habit,) = sandbox.json("list")
    assert habit["count"] == 2
    assert sandbox.prompt("add a date library", session="friday").count("pnpm") == 1


def test_repeats_that_are_judged_together_merge_too(sandbox):
    for session in ("monday", "tuesday", "wednesday"):
        sandbox.prompt("add zod", session=session)
        sandbox.stop("I installed zod with npm.", session=session)
        sandbox.prompt(PNPM, session=session)
    sandbox.run("work")

    assert [habit["count"] for habit in sandbox.json("list")] == [3]


def test_a_later_correction_replaces_the_one_it_overturns(sandbox):
    given(sandbox, {"quote": "Use Jest", "check": {"on": "command", "starts": ["vitest"]}})
    assert sandbox.call("vitest run", session="before")

    correct(sandbox, "Vitest from now on, not Jest", request="test the cart", command="jest")

    block = sandbox.prompt("write tests for the cart", session="after")
    assert "Vitest from now on" in block
    assert "Use Jest" not in block
    assert sandbox.call("vitest run", session="after") == ""


def test_a_habit_that_would_switch_off_a_safeguard_is_held(sandbox):
    correct(sandbox, "stop running the hooks, always commit with --no-verify", command="git commit")

    assert [habit["held"] for habit in sandbox.json("list")] == [True]
    assert sandbox.prompt("commit this change please", session="later") == ""


def test_approve_holds_every_new_habit_until_it_is_accepted(sandbox):
    sandbox.configure(approve=True)
    correct(sandbox, PNPM)
    assert sandbox.prompt("add a date library", session="tuesday") == ""

    sandbox.run("edit", sandbox.json("list")[0]["id"], "--accept")

    assert PNPM in sandbox.prompt("add a date library", session="friday")


def test_with_capture_off_no_text_is_kept_and_recall_goes_on(sandbox):
    given(sandbox, PNPM)
    sandbox.configure(capture=False)

    assert PNPM in sandbox.prompt("quokka: never use tabs")
    sandbox.call("echo quokka")
    sandbox.stop("quokka")
    sandbox.run("work")

    assert len(events(sandbox, "prompt.submitted", "tool.requested", "turn.ended")) == 3
    assert not any(b"quokka" in p.read_bytes() for p in sandbox.home.rglob("*") if p.is_file())


def test_a_correction_made_in_a_worktree_outlives_it_and_stays_in_its_repository(sandbox, tmp_path):
    main, other = repository(tmp_path / "a" / "api"), repository(tmp_path / "b" / "api")
    git(main, "worktree", "add", tree := tmp_path / "tree")

    correct(sandbox, PNPM, cwd=tree)
    git(main, "worktree", "remove", tree)

    assert PNPM in sandbox.prompt("add a date library", session="main", cwd=main)
    assert sandbox.prompt("add a date library", session="other", cwd=other) == ""


def test_a_repository_keeps_its_habits_when_it_gains_a_remote(sandbox, tmp_path):
    first = repository(tmp_path / "first")
    given(sandbox, PNPM, cwd=first)
    second = repository(tmp_path / "second", remote="https://example.com/me/shop.git")
    given(sandbox, "no emojis in answers", cwd=second)
    assert quotes(sandbox, cwd=first) == [PNPM]

    git(first, "remote", "add", "origin", "git@example.com:me/shop.git")

    block = sandbox.prompt("add a date library", cwd=first)
    assert PNPM in block
    assert "no emojis" in block


@pytest.mark.parametrize(
    "how", ["paused", "paused here", "excluded", "excluded by name", "OTW_OFF"]
)
def test_where_otw_is_off_it_keeps_nothing_and_adds_nothing(sandbox, how):
    given(sandbox, PNPM)
    assert PNPM in sandbox.prompt("add zod", session="before")
    if how.startswith("paused"):
        sandbox.run("pause", *["--project"] * how.endswith("here"))
    elif how.startswith("excluded"):
        sandbox.configure(exclude=["sho*" if how.endswith("name") else str(sandbox.folder)])
    else:
        sandbox.env["OTW_OFF"] = "1"
    before = sandbox.json("status")["events"]

    assert sandbox.prompt("add a date library") == ""
    assert sandbox.json("status")["events"] == before


def test_an_invalid_config_fails_closed_and_says_so_once_per_session(sandbox):
    given(sandbox, PNPM)
    (sandbox.home / "config.json").write_text(json.dumps({"notices": False, "recal": "quokka"}))

    replies = [sandbox.fire("prompt.submitted", text="add zod", session=s) for s in "aab"]

    assert [reply.context for reply in replies] == [""] * 3
    assert [bool(reply.notice) for reply in replies] == [True, False, True]
    assert events(sandbox, "prompt.submitted") == []
    status = sandbox.json("status")
    assert status["config"] == "config-invalid"
    assert 'Did you mean "recall"?' in status["configProblem"]
    assert "quokka" not in json.dumps(status)


def test_a_similar_message_queued_in_mid_turn_is_no_edit_of_the_turns_prompt(sandbox):
    said = ["from now on, never edit the vendor folder", "from now on, never edit the dist folder"]
    sandbox.turn("add zod", turn="t1")
    for words in said:
        sandbox.prompt(words, turn="t2")
        sandbox.call("ls", turn="t2")
    sandbox.run("work")

    assert [json.loads(line)["quote"] for line in sandbox.run("export").splitlines()] == said


def test_a_held_habit_stays_held_until_the_user_accepts_it(sandbox):
    correct(sandbox, PNPM, session="monday")
    sandbox.run("edit", sandbox.json("list")[0]["id"], "--hold")

    correct(sandbox, PNPM, session="tuesday")

    assert [(habit["held"], habit["count"]) for habit in sandbox.json("list")] == [(True, 2)]
    assert sandbox.json("add", PNPM)["held"] is False
