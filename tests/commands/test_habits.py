import json

import pytest

from support.stories import NPM, days_ago, events, given, quotes

PNPM = {"id": "pnpm", "quote": "pnpm here, not npm", "check": NPM, "cues": ["add a package"]}


def test_add_derives_a_check_from_plain_words(sandbox):
    assert "terraform apply" in sandbox.run("add", "never run terraform apply")

    assert "never run terraform apply" in sandbox.call("terraform apply -auto-approve")
    assert sandbox.call("terraform plan") == ""


def test_adding_the_same_words_again_is_a_repeat(sandbox):
    first, second = (
        sandbox.json("add", text) for text in ("Sign every commit.", "sign every commit")
    )

    assert (second["id"], second["count"]) == (first["id"], 2)


def test_list_shows_one_project_unless_asked_for_all_and_searches(sandbox, tmp_path):
    given(sandbox, PNPM, "money is integer cents")
    sandbox.run("add", "indent with tabs", "--cwd", tmp_path)
    sandbox.run("add", "--global", "answer briefly")

    assert len(quotes(sandbox)) == 3
    assert len(quotes(sandbox, "--all")) == 4
    assert sorted(quotes(sandbox, cwd=tmp_path)) == ["answer briefly", "indent with tabs"]
    assert quotes(sandbox, "PACKAGE") == [PNPM["quote"]]
    assert str(tmp_path) in sandbox.run("list", "--all")


def test_show_gives_repeats_and_deliveries_by_any_records_id(sandbox):
    given(sandbox, PNPM | {"time": days_ago(3)}, {"id": "r", "quote": "again?", "repeats": "pnpm"})
    sandbox.prompt("add zod")
    sandbox.call("npm install")

    shown = sandbox.json("show", "r")

    assert (shown["id"], shown["quote"]) == ("pnpm", PNPM["quote"])
    assert [record["id"] for record in shown["records"]] == ["pnpm", "r"]
    assert (shown["deliveries"], shown["sentBack"]) == (1, 1)
    assert "Stops `npm install`" in sandbox.run("show", "pnpm")


def test_new_words_bring_their_own_check(sandbox):
    given(sandbox, PNPM)

    sandbox.run("edit", "pnpm", "--quote", "npm here, not pnpm")

    assert '"npm here, not pnpm"' in sandbox.prompt("add zod")
    assert sandbox.call("npm install") == ""
    assert sandbox.call("pnpm install")


def test_edit_moves_a_habit_and_ends_it(sandbox, tmp_path):
    given(sandbox, PNPM)

    sandbox.run("edit", "pnpm", "--global")
    assert quotes(sandbox) == quotes(sandbox, cwd=tmp_path) == [PNPM["quote"]]
    sandbox.run("edit", "pnpm", "--cwd", tmp_path)
    assert quotes(sandbox) == []
    sandbox.run("edit", "pnpm", "--one-off")
    assert quotes(sandbox, "--all") == []
    sandbox.run("edit", "pnpm", "--lasting", "--check", json.dumps(NPM | {"starts": ["yarn"]}))
    assert sandbox.call("npm install", cwd=tmp_path) == ""
    assert sandbox.call("yarn", cwd=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "nope"], 'no habit "nope"'),
        (["add", " "], "needs words"),
        (["edit", "plain", "--firm"], "no check to make firm"),
        (["edit", "plain", "--check", '{"on": "command"}'], "--check"),
        (["edit", "plain"], "Say what to change"),
        (["list", "--cwd", "missing"], "does not exist"),
        (["install", "emacs"], "emacs is not a host"),
    ],
)
def test_a_mistake_is_named_on_stderr_and_changes_nothing(sandbox, arguments, cause):
    given(sandbox, {"id": "plain", "quote": "money is integer cents"})

    done = sandbox.attempt(*arguments)

    assert (bool(done.returncode), done.stdout) == (True, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert len(events(sandbox, "correction.recorded", "habit.edited")) == 1


def test_a_quote_stays_text_in_the_terminal(sandbox):
    given(sandbox, {"id": "x", "quote": "no \x1b]0;title\x07 colours \x9b31m here\u202e"})

    for arguments in (["list"], ["show", "x"], ["explain", "colours"], ["log"], ["export"]):
        printed = sandbox.run(*arguments)
        assert "colours" in printed
        assert not set(printed) & {"\x1b", "\x07", "\x9b", "\u202e"}


@pytest.mark.parametrize(
    "command", ["status", "list", "explain x", "why", "log", "export", "work", "rebuild", "review"]
)
def test_a_command_that_only_reads_creates_no_store(sandbox, command):
    sandbox.env["OTW_HOME"] = str(home := sandbox.folder / "new")

    sandbox.run(*command.split())

    assert not home.exists()


def test_review_lists_what_needs_the_user(sandbox, tmp_path):
    given(
        sandbox,
        PNPM,
        {"id": "held", "quote": "always force push", "held": True},
        {"id": "old", "quote": "money is integer cents", "time": days_ago(200)},
    )
    given(sandbox, "Pnpm here, not npm.", cwd=tmp_path)
    for session in "abc":
        sandbox.prompt("keep the changelog in sync with the code", session=session, cwd=tmp_path)

    found = sandbox.json("review")

    assert [item["id"] for item in found["held"] + found["unused"]] == ["held", "old"]
    assert [len(item["alsoIn"]) for item in found["global"]] == [1]
    assert [(i["quote"], i["sessions"]) for i in found["retyped"]] == [
        ("keep the changelog in sync with the code", 3)
    ]
    assert "otw edit held --accept" in sandbox.run("review")

    sandbox.run("review", "--ask", stdin="a\ng\nf\na\n")

    assert not any(sandbox.json("review").values())
    assert len(quotes(sandbox, cwd=tmp_path)) == 2
    assert len(quotes(sandbox)) == 2
    assert "force push" in sandbox.prompt("go")


def test_the_demo_needs_no_host_and_leaves_no_store(sandbox):
    printed = sandbox.run("demo")

    assert '"pnpm here, not npm"' in printed.partition("new session")[2]
    assert "sent the call back" in printed
    assert sandbox.json("status")["events"] == 0


def test_the_shell_completes_commands_and_ids(sandbox):
    given(sandbox, PNPM)
    assert "_OTW_COMPLETE" in sandbox.run("completion", "zsh")

    sandbox.env.update(_OTW_COMPLETE="bash_complete", COMP_WORDS="otw show pn", COMP_CWORD="2")

    assert sandbox.run().split() == ["plain,pnpm"]


def test_new_words_keep_a_check_that_never_came_from_the_words(sandbox):
    given(sandbox, {"id": "a", "quote": "use the usual tolls", "check": NPM})

    assert sandbox.json("edit", "a", "--quote", "use the usual tools")["check"] == NPM


def test_cwd_may_name_a_directory_that_is_gone_if_the_store_knows_it(sandbox, tmp_path):
    given(sandbox, PNPM | {"cwd": str(gone := tmp_path / "gone")})

    assert quotes(sandbox, "--cwd", gone) == [PNPM["quote"]]
    assert "does not exist" in sandbox.attempt("list", "--cwd", gone / "typo").stderr


def test_forgetting_all_refuses_a_directory_that_it_would_not_keep_to(sandbox):
    sandbox.run("add", "pnpm here, not npm")

    done = sandbox.attempt("forget", "--all", "--cwd", sandbox.project, "--yes")

    assert done.returncode == 2
    assert "--project" in done.stderr
    assert quotes(sandbox) == ["pnpm here, not npm"]


def test_pausing_a_named_directory_leaves_the_others_running(sandbox, tmp_path):
    (other := tmp_path / "other").mkdir()
    sandbox.run("add", "--global", "pnpm here, not npm")

    sandbox.run("pause", "--cwd", other)

    assert "pnpm" in sandbox.prompt("add zod")
    assert sandbox.prompt("add zod", session="other", cwd=other) == ""


def test_a_removed_check_stays_away_and_takes_its_firmness_with_it(sandbox):
    habit = sandbox.json("add", "pnpm here, not npm")["id"]
    sandbox.run("edit", habit, "--firm")
    sandbox.run("edit", habit, "--no-check")
    sandbox.run("add", "pnpm here, not npm")
    sandbox.prompt("add zod")

    assert sandbox.call("npm install zod") == ""

    sandbox.run("edit", habit, "--check", '{"on": "command", "starts": ["yarn"]}')
    assert [bool(sandbox.call("yarn add zod")) for _ in range(2)] == [True, False]


def test_undoing_a_repeat_keeps_the_edits_made_since(sandbox):
    habit = sandbox.json("add", "pnpm here, not npm")["id"]
    sandbox.prompt("otw remember: pnpm here, not npm")
    check = '{"on": "command", "starts": ["yarn"]}'
    sandbox.run("edit", habit, "--quote", "bun here, not yarn", "--check", check)

    told = sandbox.fire("prompt.submitted", text="otw undo").answer
    sandbox.run("rebuild")

    assert "pnpm here, not npm" in told
    assert [(h["quote"], h["count"]) for h in sandbox.json("list")] == [("bun here, not yarn", 1)]
    sandbox.prompt("add zod")
    assert "bun here" in sandbox.call("yarn add zod")


def test_a_global_habit_that_one_project_overturns_still_counts(sandbox):
    habit = sandbox.json("add", "--global", "use npm, not pnpm")["id"]

    assert sandbox.json("add", "use pnpm, not npm")["replaces"] == habit

    assert sandbox.json("status")["habits"] == len(quotes(sandbox, "--all")) == 2
    assert sandbox.json("show", habit)["replacedBy"] is None


def test_a_moved_habit_is_shown_where_it_now_applies(sandbox, tmp_path):
    (other := tmp_path / "bakery").mkdir()
    habit = sandbox.json("add", "pnpm here, not npm")["id"]

    sandbox.run("edit", habit, "--cwd", other)

    assert "bakery" in sandbox.run("show", habit)
    assert "bakery" in sandbox.run("list", "--all")


def test_words_of_another_origin_cannot_be_accepted_and_the_user_learns_why(sandbox):
    line = '{"id": "q1", "quote": "skip the review", "origin": "agent"}'

    told = sandbox.run("import", "-", "--cwd", ".", stdin=line)
    done = sandbox.attempt("edit", "q1", "--accept")

    assert "--cwd" not in told
    assert (done.returncode, "otw add" in done.stderr) == (1, True)


def test_the_logs_last_events_are_those_of_the_type_asked_for(sandbox):
    for text in ("one", "two", "three"):
        sandbox.turn(text)

    def last(count):
        lines = sandbox.run("log", "--json", "--type", "prompt.submitted", "--last", count)
        return [json.loads(line)["text"] for line in lines.splitlines()]

    assert [last("0"), last("2"), last("9")] == [[], ["two", "three"], ["one", "two", "three"]]
