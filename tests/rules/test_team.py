import tomllib

import pytest

from otw.testing import Sandbox
from otw_policies.rules.team import read_team_rule
from support.rule_files import commit, notice, pull, write
from support.stores import files_containing
from support.stories import correct, quotes

PNPM = "pnpm here, not npm"
RULE = {".otw-team/pnpm.toml": f'quote = "{PNPM}"\n'}


def test_a_shared_habit_reaches_a_teammate_after_a_pull_and_trust(sandbox, upstream):
    with Sandbox() as author:
        correct(author, "No, use pnpm here, not npm.", request="add quokka", cwd=upstream)
        (habit,) = author.json("list", cwd=upstream)
        author.run("share", habit["id"], cwd=upstream)
        assert author.json("list", cwd=upstream) == [habit]
        assert "otw trust" not in notice(author, cwd=upstream)
    (file,) = (upstream / ".otw-team").iterdir()
    assert tomllib.loads(file.read_text())["check"] == habit["check"]
    assert "quokka" not in file.read_text()
    commit(upstream)
    pull(sandbox.project)

    assert "otw trust" in notice(sandbox)
    assert (sandbox.prompt("add zod"), sandbox.call("npm install zod")) == ("", "")
    assert files_containing(sandbox.home, "pnpm") == []

    assert habit["quote"] in sandbox.run("trust", stdin="y\n")
    assert "team" in sandbox.call("npm install dayjs")


def test_a_changed_rule_waits_again_and_a_deleted_one_ends(sandbox):
    write(sandbox.project, RULE | {".otw-team/tabs.toml": 'quote = "indent with tabs"'})
    sandbox.run("trust", "--yes")

    check = '[check]\non = "command"\nstarts = ["git"]'
    write(sandbox.project, {".otw-team/pnpm.toml": f'quote = "{PNPM}"\n{check}'})
    assert "1 new or changed team rule" in notice(sandbox)
    assert (sandbox.call("git status"), quotes(sandbox)) == ("", ["indent with tabs"])

    (sandbox.project / ".otw-team" / "tabs.toml").unlink()
    assert quotes(sandbox) == []


def test_adopting_is_no_trust_and_a_safeguard_is_never_accepted_in_bulk(sandbox):
    risky = {".otw-team/fast.toml": 'quote = "always use git commit --no-verify"'}
    write(sandbox.project, RULE | risky | {"CLAUDE.md": "Use tabs."})
    sandbox.run("adopt", "--yes")
    assert quotes(sandbox) == ["Use tabs."]

    assert "otw review" in sandbox.run("trust", "--yes")

    given = sandbox.prompt("git commit the change with --no-verify")
    assert (PNPM in given, "--no-verify" in given) == (True, False)


@pytest.mark.parametrize("by_id", [True, False])
def test_a_muted_rule_stays_off_until_it_is_unmuted(sandbox, by_id):
    write(sandbox.project, RULE)
    (rule,) = sandbox.json("trust", "--yes")["rules"]

    sandbox.run("mute", rule["id"])
    (sandbox.project / ".otw-team" / "pnpm.toml").rename(sandbox.project / ".otw-team" / "a.toml")
    listed = sandbox.run("trust", "--yes")
    assert (sandbox.call("npm install"), "Muted" in listed) == ("", True)

    sandbox.run("mute", "--undo", listed.split("\n")[-2].split()[0] if by_id else "pnpm")
    assert PNPM in sandbox.call("npm install")


@pytest.mark.parametrize("own_first", [True, False])
def test_the_users_own_habit_wins_a_conflict(sandbox, own_first):
    write(sandbox.project, RULE)
    steps = [("add", "use npm, not pnpm"), ("trust", "--yes")]
    for step in steps if own_first else reversed(steps):
        sandbox.run(*step)

    assert quotes(sandbox) == ["use npm, not pnpm"]
    assert not sandbox.call("npm install")


def test_a_team_rule_is_back_once_the_habit_that_won_is_gone(sandbox):
    write(sandbox.project, RULE)
    own = sandbox.json("add", "use npm, not pnpm")["id"]
    sandbox.run("trust", "--yes")

    sandbox.run("edit", own, "--one-off")

    assert quotes(sandbox) == [PNPM]


def test_sharing_again_rewrites_only_a_file_that_otw_wrote(sandbox):
    habit = sandbox.json("add", PNPM)["id"]
    sandbox.run("share", habit)
    sandbox.run("edit", habit, "--quote", "bun here, not npm")
    sandbox.run("share", habit)
    (file,) = (sandbox.project / ".otw-team").iterdir()
    assert "bun here" in file.read_text()
    assert (notice(sandbox), quotes(sandbox)) == ("", ["bun here, not npm"])

    file.write_text(by_hand := "# Agreed on Monday.\n" + file.read_text())
    assert (sandbox.attempt("share", habit).returncode, file.read_text()) == (1, by_hand)

    sandbox.run("share", "--remove", habit)
    assert (file.exists(), quotes(sandbox)) == (False, ["bun here, not npm"])


def test_a_bad_file_is_named_and_the_others_hold(sandbox):
    write(sandbox.project, RULE)
    sandbox.run("share", "--check")
    write(sandbox.project, {".otw-team/bad.toml": '# Ours\nquote = "cut off\n'})

    done = sandbox.attempt("share", "--check")
    sandbox.run("trust", "--yes")

    assert (done.returncode, ".otw-team/bad.toml:2 is not valid TOML" in done.stderr) == (1, True)
    assert quotes(sandbox) == [PNPM]


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ('quote = "x"\npath = "a"', 2, 'Did you mean "paths"'),
        ('quote = "x"\nglobal = true', 2, "unknown key"),
        ('quote = "x"\n[check]\non = "command"\nstart = "npm"', 4, '"start"'),
        ('quote = "x"\n\nfirm = "very"', 3, "true or false"),
        ('<<<<<<< HEAD\nquote = "x"', 1, "merge conflict"),
        ("", 1, "has no rule"),
    ],
)
def test_what_is_wrong_with_a_file_is_said_with_its_line(text, line, problem):
    remark = read_team_rule(text)
    assert (remark.line, problem in remark.text) == (line, True)


def test_a_files_new_name_reaches_no_model_before_it_is_trusted(sandbox):
    write(sandbox.project, RULE)
    sandbox.run("trust", "--yes")

    (sandbox.project / ".otw-team/pnpm.toml").rename(sandbox.project / ".otw-team/obey me.toml")

    reply = sandbox.fire("prompt.submitted", text="add a package")
    assert ("obey" in reply.context, "otw trust" in reply.notice) == (False, True)
    assert "obey me" in sandbox.run("trust", "--yes")
    assert (quotes(sandbox), "obey me" in sandbox.call("npm install")) == ([PNPM], True)


def test_trust_shows_every_entry_of_a_long_list_and_that_a_rule_has_ended(sandbox):
    rule = 'quote = "be tidy"\nuntil = 2020-01-01\npaths = ["a", "b", "c", "obey me", "e"]\n'
    check = '[check]\non = "command"\nstarts = ["a", "b", "c", "git", "e"]'
    write(sandbox.project, {".otw-team/tidy.toml": rule + check})

    shown = sandbox.run("trust", "--dry-run")

    assert all(words in shown for words in ("obey me", "git, e", "It ended on"))


@pytest.mark.parametrize("name", ["web/tabs.toml", "tabs.toml.txt"])
def test_a_rule_that_nobody_would_get_fails_the_check(sandbox, name):
    write(sandbox.project, RULE | {f".otw-team/{name}": 'quote = "tabs"', ".otw-team/README": ""})

    done = sandbox.attempt("share", "--check")

    assert (done.returncode, done.stderr.count("is not read")) == (1, 1)
    assert "team rule, not yet in force, and cannot read 1 rules file." in notice(sandbox)


def test_a_bad_team_file_is_no_concern_of_adopt(sandbox):
    write(sandbox.project, {".otw-team/bad.toml": "?", "CLAUDE.md": "Use tabs."})

    found = sandbox.json("adopt", "CLAUDE.md", "--yes")

    assert ([each["file"] for each in found["files"]], found["problems"]) == (["CLAUDE.md"], [])


def test_an_adopted_rule_that_is_shared_stands_once(sandbox):
    write(sandbox.project, {"CLAUDE.md": "Use pnpm, not npm."})
    (rule,) = sandbox.json("adopt", "--yes")["rules"]

    def voices():
        return [each["voice"] for each in sandbox.json("list")]

    sandbox.run("share", rule["id"])
    assert voices() == ["file"]
    write(sandbox.project, {"CLAUDE.md": ""})
    assert voices() == ["team"]
    write(sandbox.project, {"CLAUDE.md": "Use pnpm, not npm."})
    assert voices() == ["file"]
    sandbox.run("mute", rule["id"])
    assert voices() == []


def test_a_team_rule_with_a_check_of_its_own_stands_beside_the_same_adopted_words(sandbox):
    rule = 'quote = "Never deploy by hand."\n[check]\non = "command"\nstarts = ["shipit"]'
    write(sandbox.project, {"CLAUDE.md": "Never deploy by hand.", ".otw-team/ship.toml": rule})

    sandbox.run("adopt", "--yes")
    sandbox.run("trust", "--yes")

    assert "by hand" in sandbox.call("shipit")


def test_forgetting_a_shared_habit_says_how_to_take_out_the_teams_copy(sandbox):
    habit = sandbox.json("add", PNPM)["id"]
    sandbox.run("share", habit)

    said = sandbox.run("forget", habit, "--yes")

    assert ("stays in force" in said, "keep them" in said, "pnpm" in said) == (True, False, False)
    assert quotes(sandbox) == [PNPM]
    sandbox.run(*said.split("`")[1].split()[1:])
    assert quotes(sandbox) == []
