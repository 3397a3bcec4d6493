"""Checks that ask git, the user or the past, and habits that come at a call."""

import sys

import pytest

from support.stories import NPM, correct, git, given, repository

PNPM = {"id": "pnpm", "quote": "pnpm here, not npm", "check": NPM}
CHANGELOG = {
    "quote": "keep the changelog up",
    "check": {"on": "finish", "paths": ["src/**"], "also": ["CHANGELOG.md"]},
}


def ban(*starts, **fields):
    return {"quote": f"no {starts[0]}", "check": {"on": "command", "starts": starts, **fields}}


def request(sandbox, command="", **fields):
    return sandbox.fire("tool.requested", **{"action": "command", "command": command} | fields)


def write(sandbox, path, **fields):
    return request(sandbox, action="write", changes=[{"path": path, "added": "x"}], **fields)


def insist(sandbox, turn, line="npm install", **fields):
    sandbox.prompt(f"add package {turn}")
    assert sandbox.call(line)
    return request(sandbox, line, call=f"again-{turn}", **fields)


def test_each_agent_and_each_call_is_sent_back_once(sandbox):
    given(sandbox, PNPM)

    for turn in "abcd":
        sandbox.prompt(f"add package {turn}")
        assert all(sandbox.call("npm install", agent=agent) for agent in ("one", "two"))
        assert sandbox.call("npm install zod", agent="one")
    assert sandbox.call("npm install", agent="two") == ""


def test_a_retry_that_never_ran_is_no_override(sandbox):
    given(sandbox, PNPM, ban("git push") | {"firm": True})

    for turn in "abc":
        assert insist(sandbox, turn, "npm install && git push").send_back
    for turn in "defg":
        assert insist(sandbox, turn).notice == ""
        sandbox.fire("tool.finished", call=f"again-{turn}", failed=True)


def test_the_user_is_told_of_a_check_that_goes_off_even_with_notices_off(sandbox):
    given(sandbox, PNPM)
    sandbox.configure(notices=False)

    assert [bool(insist(sandbox, turn).notice) for turn in "abc"] == [False, False, True]


def test_a_habit_that_asks_is_put_to_the_user_or_sent_back_until_they_ask(sandbox):
    given(sandbox, ban("git push") | {"ask": True})
    sandbox.prompt("fix the cart")

    asked = request(sandbox, "git push", accepts=["ask", "send_back"])
    assert ("no git push" in asked.ask, asked.send_back) == (True, "")
    assert all(sandbox.call("git push") for _ in range(3))
    sandbox.prompt("run git push")
    assert sandbox.call("git push") == ""


@pytest.mark.parametrize("capture", [True, False])
def test_a_step_that_failed_does_not_count(sandbox, capture):
    given(sandbox, ban("git push", paths=["*.ts"], first=["pnpm lint"]))
    sandbox.configure(capture=capture)
    write(sandbox, "a.ts")

    sandbox.call("pnpm lint", call="failing")
    sandbox.fire("tool.finished", call="failing", failed=True)
    assert sandbox.call("git push")
    sandbox.call("pnpm lint")
    assert sandbox.call("git push origin") == ""


def test_an_answer_is_sent_back_once(sandbox):
    given(sandbox, {"quote": "no emoji", "check": {"on": "answer", "contains": [":emoji:"]}})
    sandbox.prompt("fix the cart")

    assert [bool(sandbox.stop(each)) for each in ("Done.", "Done 🎉", "Yes 🎉")] == [0, 1, 0]


def test_a_habit_with_paths_arrives_there_and_a_near_one_every_ten_turns(sandbox):
    near = {"quote": "migrations must be reversible", "near": {"commands": ["alembic"]}}
    given(sandbox, {"quote": "money is in cents", "paths": ["billing/**"]}, near)

    assert "cents" not in sandbox.prompt("change the money code")
    assert write(sandbox, "cart/a.py").context == ""
    assert "cents" in request(sandbox, "sed -n 1,9p billing/a.py").context
    assert write(sandbox, "billing/a.py").context == ""
    assert "cents" in request(sandbox, action="other", reads=["billing/a"], agent="one").context

    shown = []
    for turn in range(11):
        sandbox.prompt(f"step {turn}")
        shown.append("reversible" in request(sandbox, f"uv run alembic upgrade {turn}").context)
    assert shown == [True, *[False] * 9, True]


def test_context_comes_after_the_call_where_the_host_takes_it_only_then(sandbox):
    given(sandbox, {"quote": "money is in cents", "paths": ["billing/**"]})
    read = {"action": "other", "reads": ["billing/a.py"]}

    assert "cents" in sandbox.fire("tool.finished", request=read, accepts=["context"]).context


def test_a_directorys_habit_replaces_the_projects_only_there(sandbox):
    there = ban("pnpm") | {"paths": ["legacy/"], "replaces": "pnpm"}
    given(sandbox, PNPM, there)

    lines = ("npm install", "cd legacy && npm install", "pnpm i", "cd legacy && pnpm i")
    assert [bool(sandbox.call(line)) for line in lines] == [True, False, False, True]


def test_git_gives_the_branch_the_aliases_and_whose_repository_it_is(sandbox, tmp_path):
    root, other = repository(sandbox.project), repository(tmp_path / "other")
    git(root, "switch", "-c", "trunk")
    git(root, "config", "alias.ship", "push -u")
    git(root, "worktree", "add", tmp_path / "tree")
    given(sandbox, ban("git push", branches=["trunk"]), ban("git commit"))

    assert sandbox.call("git ship")
    assert sandbox.call(f"git -C '{tmp_path / 'tree'}' push") == ""
    assert sandbox.call(f"git -C '{tmp_path / 'tree'}' commit")
    assert sandbox.call(f"cd '{other}' && git commit") == ""


def test_a_companion_counts_if_it_is_uncommitted_or_on_the_branch(sandbox):
    root = repository(sandbox.project)
    git(root, "branch", "-M", "main")
    given(sandbox, CHANGELOG)

    def is_sent_back(prompt):
        sandbox.prompt(prompt)
        write(sandbox, "src/a.py", call=prompt)
        return bool(sandbox.stop(prompt))

    assert is_sent_back("nothing yet")
    (root / "CHANGELOG.md").write_text("x")
    assert not is_sent_back("uncommitted")
    git(root, "switch", "-c", "topic")
    git(root, "add", ".")
    git(root, "commit", "--no-gpg-sign", "-m", "Note it")
    assert not is_sent_back("on the branch")


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are a POSIX shell's")
def test_asking_git_runs_nothing_that_the_repository_configures(sandbox, tmp_path):
    root, ran = repository(sandbox.project), tmp_path / "ran"
    (root / "CHANGELOG.md").write_text("a")
    git(root, "add", ".")
    git(root, "commit", "--no-gpg-sign", "-m", "Add it")
    (root / "CHANGELOG.md").write_text("b")
    (root / ".gitattributes").write_text("* filter=mine")
    for name in ("core.fsmonitor", "filter.mine.clean"):
        git(root, "config", name, f"touch '{ran}'; cat")
    given(sandbox, CHANGELOG)

    sandbox.prompt("fix the cart")
    write(sandbox, "src/a.py")
    assert (sandbox.stop(), ran.exists()) == ("", False)
    git(root, "-c", "core.fsmonitor=false", "status")
    assert ran.exists()


def test_no_number_of_checks_drops_one(sandbox):
    given(sandbox, ban("terraform destroy"), *(ban(f"tool{n} wipe") for n in range(600)))

    assert sandbox.call("terraform destroy")


def test_a_check_is_written_tried_and_changed_with_options(sandbox):
    assert "reminder only" in sandbox.run("add", "be careful with the cluster")
    said = sandbox.run("edit", "cluster", "--starts", "zorb drain", "--paths", "!docs/")
    assert "Stops `zorb drain`, except in `docs/`." in said

    def is_stopped(*arguments):
        return sandbox.json("try", *arguments)["stopped"]

    assert is_stopped("cluster", "--command", "npx zorb drain")
    sandbox.run("edit", "cluster", "--unless", "--safe")
    assert not is_stopped("cluster", "--command", "zorb drain --safe")
    assert is_stopped("never edit go.sum", "--file", "go.sum")
    assert sandbox.attempt("add", "half a rule", "--contains", "x").returncode
    assert len(sandbox.json("list")) == 1

    sandbox.run("edit", "cluster", "--until", "2020-01-01")
    assert sandbox.call("zorb drain") == ""


def test_try_lists_the_past_calls_that_a_rule_would_have_stopped(sandbox):
    sandbox.turn("tidy up", "git status", "git stash -u")

    found = sandbox.json("try", "never run git stash")

    assert [stop["call"] for stop in found["calls"]] == ["git stash -u"]


def test_a_learned_check_that_turns_out_noisy_is_weakened_until_the_user_accepts_it(sandbox):
    def quiet_turns(session):
        sandbox.configure(checks=False)
        for turn in range(6):
            sandbox.turn(f"task {turn}", "git stash", session=session)
        sandbox.configure(checks=True)
        sandbox.run("work")

    correct(sandbox, "never run git stash", command="git stash")
    assert sandbox.call("git stash", session="before")

    quiet_turns("monday")
    told = request(sandbox, "git stash", session="after")
    assert (told.send_back, "otw review" in told.notice) == ("", True)
    (offer,) = sandbox.json("review")["stricter"]
    assert offer["offer"]["stopped"] == 5

    sandbox.run("edit", offer["id"], "--stricter")
    quiet_turns("tuesday")
    assert sandbox.call("git stash", session="accepted")
    assert sandbox.json("review")["stricter"] == []
