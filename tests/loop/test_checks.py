import json
import sys
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from support.payloads import captured
from support.stories import NPM, correct, git, given, repository

PNPM = {"id": "pnpm", "quote": "pnpm here, not npm", "check": NPM}
TESTS = {
    "id": "tests",
    "quote": "run the tests before you say done",
    "check": {"on": "finish", "paths": ["*.py"], "unless": ["pytest"]},
}
PRINTS = {
    "quote": "use logging, never print",
    "check": {"on": "file", "paths": ["src/**/*.py"], "contains": ["print("]},
}
CHANGESET = {
    "quote": "add a changeset before the PR",
    "check": {"on": "command", "starts": ["gh pr create"], "first": ["pnpm changeset"]},
}


def write(sandbox, path, added="x = 1", **fields):
    changes = [{"path": str(sandbox.project / path), "added": added}]
    return sandbox.call("", action="write", changes=changes, **fields)


def refused_by_claude(sandbox, tool, cwd, **arguments):
    sandbox.env["CLAUDE_PROJECT_DIR"] = str(sandbox.project)
    call = {"tool_name": tool, "tool_input": arguments, "session_id": str(uuid4()), "cwd": str(cwd)}
    return "deny" in sandbox.hook("claude", captured("claude", "pre-tool-bash", **call))


def override(sandbox, turns):
    """Have the agent insist in each of these turns, and return the last notice."""
    for turn in turns:
        sandbox.prompt(f"add package {turn}")
        assert sandbox.call("npm install")
        fields = {"action": "command", "command": "npm install", "call": f"again-{turn}"}
        reply = sandbox.fire("tool.requested", **fields)
        assert reply.send_back == ""
    return reply.notice


def test_a_live_correction_brings_its_check(sandbox):
    correct(sandbox, "pnpm here, not npm")

    assert "pnpm here, not npm" in sandbox.call("cd app && npm install dayjs", session="later")


def test_a_call_is_sent_back_once_per_turn(sandbox):
    given(sandbox, PNPM)
    sandbox.prompt("add zod")

    assert sandbox.call('grep -rn "x; npm install" docs') == ""
    assert "pnpm here, not npm" in sandbox.call("npm install zod")
    assert sandbox.call("npm install zod") == ""
    sandbox.stop()
    sandbox.prompt("add dayjs")
    assert sandbox.call("npm install dayjs")


def test_of_parallel_copies_of_a_call_exactly_one_is_sent_back(sandbox):
    given(sandbox, PNPM)
    sandbox.prompt("add the packages")

    with ThreadPoolExecutor(4) as pool:
        reasons = list(pool.map(sandbox.call, ["npm install"] * 4))

    assert sum(map(bool, reasons)) == 1


def test_a_message_queued_in_mid_turn_starts_no_new_turn(sandbox):
    given(sandbox, PNPM)
    sandbox.prompt("add zod", turn="t1")
    assert sandbox.call("npm install zod", turn="t1")

    sandbox.prompt("and dayjs too", turn="t1")

    assert sandbox.call("npm install zod", turn="t1") == ""


@pytest.mark.parametrize("capture", [True, False])
def test_a_check_stays_quiet_when_the_prompt_asks_for_that_very_thing(sandbox, capture):
    given(sandbox, PNPM)
    sandbox.configure(capture=capture)

    sandbox.prompt("run npm install in the legacy folder")
    assert sandbox.call("npm install") == ""
    sandbox.prompt("don't use npm install")
    assert sandbox.call("npm install")


@pytest.mark.parametrize("capture", [True, False])
def test_a_later_refusal_in_the_turn_ends_a_waiver(sandbox, capture):
    given(sandbox, PNPM)
    sandbox.configure(capture=capture)

    for prompt in ("run npm install", "no, stop", "ok, run npm install", "also fix the README"):
        sandbox.prompt(prompt, turn="t1")
    assert sandbox.call("npm install", turn="t1") == ""

    sandbox.prompt("wait, don't run npm install", turn="t1")
    assert sandbox.call("npm install", turn="t1")


def test_new_words_replace_the_check_that_came_from_the_old_ones(sandbox):
    habit = sandbox.json("add", "never run cargo update")["id"]

    sandbox.run("edit", habit, "--quote", "never run cargo publish")

    assert sandbox.call("cargo update") == ""
    assert sandbox.call("cargo publish")


def test_new_words_keep_the_check_that_the_user_gave(sandbox):
    habit = sandbox.json("add", "pnpm here, not npm")["id"]
    sandbox.run("edit", habit, "--check", json.dumps(NPM))

    assert sandbox.json("edit", habit, "--quote", "pnpm here, not yarn")["check"] == NPM


@pytest.mark.parametrize("setting", ["checks", "recall"])
def test_checks_can_be_turned_off(sandbox, setting):
    given(sandbox, PNPM)
    sandbox.configure(**{setting: False})

    assert sandbox.call("npm install") == ""


def test_file_paths_match_from_the_projects_root_wherever_the_agent_is(sandbox):
    (sandbox.project / "src").mkdir()
    given(sandbox, PRINTS)

    assert write(sandbox, "tools/a.py", "print(1)") == ""
    assert write(sandbox, "src/a.py", "log(1)") == ""
    assert "never print" in write(sandbox, "src/cart/a.py", "print(1)")


def test_an_mcp_call_is_checked_by_name(sandbox):
    name = "mcp__github__merge_pull_request"
    given(sandbox, {"quote": "never merge a PR yourself", "check": {"on": "tool", "names": [name]}})

    assert sandbox.call("", action="mcp", tool="mcp__github__get_pull_request") == ""
    assert "never merge" in sandbox.call("", action="mcp", tool=name)


@pytest.mark.parametrize("capture", [True, False])
def test_a_stop_is_sent_back_once_if_no_test_ran_after_the_last_edit(sandbox, capture):
    given(sandbox, TESTS)
    sandbox.configure(capture=capture)

    sandbox.prompt("fix the cart")
    write(sandbox, "cart.py")
    sandbox.call("uv run pytest -q")
    assert sandbox.stop("Fixed.") == ""

    sandbox.prompt("now the total")
    sandbox.call("pytest")
    write(sandbox, "total.py")
    assert "run the tests before" in sandbox.stop("Done.")
    assert sandbox.stop("No need.", continued=True) == ""

    sandbox.prompt("and the readme")
    write(sandbox, "README.md")
    assert sandbox.stop("Written.") == ""


def test_an_interrupted_turn_is_not_sent_back(sandbox):
    given(sandbox, TESTS)
    sandbox.prompt("fix the cart")
    write(sandbox, "cart.py")

    assert sandbox.stop("", outcome="interrupted") == ""


def test_first_is_met_by_an_earlier_command_of_the_session(sandbox):
    sandbox.call("pnpm changeset", session="before the habit")
    given(sandbox, CHANGESET)
    sandbox.call("pnpm changeset", session="after the habit")

    assert sandbox.call("gh pr create", session="before the habit") == ""
    assert sandbox.call("gh pr create", session="after the habit") == ""
    assert sandbox.call("gh pr create", session="without")


def test_a_check_that_is_overridden_three_turns_running_is_switched_off(sandbox):
    given(sandbox, PNPM)

    assert "switched off" in override(sandbox, "abc")

    sandbox.prompt("add one more")
    assert sandbox.call("npm install") == ""
    assert [item["id"] for item in sandbox.json("review")["checkOff"]] == ["pnpm"]

    given(sandbox, {"quote": "npm again? use pnpm", "repeats": "pnpm"})
    sandbox.prompt("add the last one")
    assert sandbox.call("npm install")


def test_a_turn_in_which_the_agent_obeys_ends_the_run_of_overrides(sandbox):
    given(sandbox, PNPM)
    override(sandbox, "ab")
    sandbox.prompt("add zod")
    assert sandbox.call("npm install zod")

    assert override(sandbox, "cd") == ""


def test_a_call_made_beside_the_one_that_was_sent_back_is_no_override(sandbox):
    given(sandbox, PNPM)

    for turn in "abcd":
        sandbox.prompt(f"add two packages for {turn}")
        assert [bool(sandbox.call(f"npm install {name}")) for name in "xy"] == [True, True]


def test_a_safety_habits_check_is_never_switched_off(sandbox):
    given(sandbox, PNPM | {"kind": "safety"})

    assert override(sandbox, "abcd") == ""


def test_a_firm_check_sends_a_call_back_every_time_and_a_stop_once(sandbox):
    given(sandbox, PNPM, TESTS)
    for habit in ("pnpm", "tests"):
        sandbox.run("edit", habit, "--firm")
    sandbox.prompt("add zod")
    write(sandbox, "cart.py")

    assert all(sandbox.call("npm install zod") for _ in range(3))
    assert [bool(sandbox.stop(answer)) for answer in ("Done.", "Really.")] == [True, False]


@pytest.mark.parametrize(
    ("host", "bare", "passing"),
    [
        ("claude", "pre-tool-agent-no-model", ["with-model", "named-type", "fork"]),
        ("codex", "pre-tool-spawn", ["with-model", "agent-type"]),
    ],
)
def test_a_subagent_call_with_no_model_is_sent_back_once(sandbox, host, bare, passing):
    def decision(name, **fields):
        reply = sandbox.hook(host, captured(host, name) | {"cwd": str(sandbox.project)} | fields)
        return json.loads(reply or "{}").get("hookSpecificOutput", {}).get("permissionDecision")

    prefix = bare.removesuffix("-no-model")
    assert {decision(f"{prefix}-{name}", session_id=name) for name in passing} == {None}
    assert [decision(bare, tool_use_id=id_) for id_ in "12"] == ["deny", None]


def test_a_firm_habit_stays_firm_when_a_repeat_brings_another_check(sandbox):
    wider = {"on": "command", "starts": ["npm install", "npm ci"]}
    given(sandbox, PNPM | {"firm": True}, {"quote": "no npm", "repeats": "pnpm", "check": wider})

    sandbox.prompt("run npm install")

    assert all(map(sandbox.call, ["npm install", "npm ci", "npm ci"]))


def test_paths_match_from_the_root_of_a_worktree_that_the_agent_entered(sandbox):
    tree = repository(sandbox.project) / ".claude" / "worktrees" / "cart"
    git(sandbox.project, "worktree", "add", tree)
    given(sandbox, PRINTS)

    assert refused_by_claude(sandbox, "Write", tree, file_path="src/a.py", content="print(1)")


def test_a_shells_relative_path_is_taken_from_where_the_agent_stands(sandbox):
    root = repository(sandbox.project)
    given(sandbox, PRINTS)

    assert refused_by_claude(sandbox, "Bash", root / "src", command="echo 'print(1)' > a.py")
    assert not refused_by_claude(sandbox, "Bash", root / "x", command="echo 'print(1)' > src/a.py")
    assert sandbox.call("echo 'print(1)' > a.py", cwd=root / "src")


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_paths_match_in_a_project_that_is_reached_through_a_link(sandbox, tmp_path):
    (link := tmp_path / "link").symlink_to(sandbox.project)
    given(sandbox, PRINTS)

    assert write(sandbox, link / "src" / "a.py", "print(1)", cwd=link)


def test_two_habits_with_the_same_words_are_quoted_once(sandbox):
    given(sandbox, PNPM, PNPM | {"id": "everywhere", "global": True})

    assert sandbox.call("npm install").count(PNPM["quote"]) == 1
