"""What becomes a habit, a suggestion or nothing, through the real hook and worker."""

import pytest

from support.stores import files_containing
from support.stories import correct, events, quotes

LINT = "lint is failing again"
YARN = "never use yarn in this repo, we are on pnpm"
VAGUE = "why did you add the quokka wrapper?"


def nudge(sandbox, words, session, command="pnpm lint", **where):
    """The agent changes a file, the user asks for a step, and the agent takes it."""
    where |= {"session": session}
    sandbox.prompt("add a cart", **where)
    change = {"path": str(sandbox.project / "cart.ts"), "added": "x"}
    sandbox.fire("tool.requested", action="write", call=session, changes=[change], **where)
    sandbox.stop("The cart is ready.", **where)
    sandbox.turn(words, command, **where)
    sandbox.run("work")


def notice(sandbox, session):
    return sandbox.fire("prompt.submitted", text="ok", session=session).notice


def test_a_step_asked_for_in_two_sessions_is_a_routine(sandbox):
    nudge(sandbox, LINT, "monday")
    nudge(sandbox, "run the linter", "monday")
    assert sandbox.json("list") == []

    nudge(sandbox, "did you run lint?", "tuesday")

    [habit] = sandbox.json("list")
    assert (habit["routine"], habit["count"], habit["held"]) == (True, 3, False)
    assert habit["check"] == {"on": "finish", "paths": ["*.ts"], "unless": ["pnpm lint"]}
    assert "a routine that you asked for 3 times" in notice(sandbox, "tuesday")
    brief = sandbox.prompt("add a wishlist", session="wednesday")
    assert (LINT in brief, "run the linter" in brief) == (True, True)

    sandbox.run("edit", habit["id"], "--quote", "lint before you finish")
    assert LINT not in sandbox.prompt("add a wishlist", session="thursday")
    correct(sandbox, "Always lint before you finish.", session="friday")
    assert [(h["quote"], h["count"]) for h in sandbox.json("list")] == [
        ("lint before you finish", 4)
    ]


@pytest.mark.parametrize(
    ("words", "command"),
    [("commit and push", "git push"), (LINT, "git status"), ("skip the lint", "pnpm lint")],
    ids=["the user's own step", "not taken", "declined"],
)
def test_other_requests_are_no_routine_however_often_they_come(sandbox, words, command):
    for session in ("monday", "tuesday"):
        nudge(sandbox, words, session, command)
    assert sandbox.json("list") == []


def test_undo_takes_back_a_routine_whole(sandbox):
    for session in ("monday", "tuesday"):
        nudge(sandbox, LINT, session)
    assert quotes(sandbox) == [LINT]
    sandbox.fire("prompt.submitted", text="otw undo", session="tuesday")
    assert quotes(sandbox) == []


def test_an_objection_that_is_made_again_shows_its_clearest_words(sandbox):
    first = "wrong package manager, this repo is pnpm"
    for session, words in enumerate((first, "why npm again?", "I said pnpm")):
        correct(sandbox, words, session=str(session))
    [habit] = sandbox.json("list")
    assert (habit["quote"], habit["count"], habit["held"]) == (first, 3, False)


def test_a_candidate_is_unseen_and_expires(sandbox):
    correct(sandbox, VAGUE)
    assert len(events(sandbox, "candidate.kept")) == 1
    assert (sandbox.run("export"), sandbox.json("review")["held"]) == ("", [])
    assert "quokka" not in notice(sandbox, "session")

    sandbox.configure(keepDays=0)
    sandbox.run("work")

    assert files_containing(sandbox.home, "quokka") == []


def test_a_forgotten_candidate_is_no_evidence(sandbox):
    nudge(sandbox, "quokka lint is failing", "monday")
    sandbox.run("forget", "--all", "--yes")
    assert files_containing(sandbox.home, "quokka") == []
    nudge(sandbox, LINT, "tuesday")
    assert quotes(sandbox) == []


def test_a_lifted_ban_retires_and_the_others_stay(sandbox):
    sandbox.run("add", "never run git stash")
    sandbox.run("add", "never run git reset")
    correct(sandbox, "You can use git stash again, forget that rule.")
    assert 'otw retired "never run git stash"' in notice(sandbox, "session")
    assert quotes(sandbox) == ["never run git reset"]
    sandbox.prompt("tidy up", session="next")
    assert sandbox.call("git stash", session="next") == ""


@pytest.mark.parametrize(
    "rules",
    [
        ["Never run git stash in this repo.", "Never run git reset in this repo."],
        ["Never edit package.json by hand.", "Never edit package-lock.json by hand."],
    ],
)
def test_two_like_rules_sent_while_the_agent_works_are_two_habits(sandbox, rules):
    sandbox.prompt("tidy up")
    sandbox.call("ls")
    for rule in rules:
        sandbox.prompt(rule, via="queued")
    sandbox.run("work")
    assert sorted(quotes(sandbox)) == sorted(rules)


def test_a_repeat_before_the_turn_ends_keeps_the_check(sandbox):
    sandbox.turn("add zod", "npm install zod")
    sandbox.prompt("Always install the packages in this repository with pnpm, not npm.")
    sandbox.prompt("From now on always install the packages in this repository with pnpm.")
    sandbox.run("work")
    sandbox.prompt("add dayjs", session="next")
    assert len(quotes(sandbox)) == 1
    assert sandbox.call("npm install dayjs", session="next")


def test_a_repeat_leaves_a_narrowed_check_as_it_is(sandbox):
    id_ = sandbox.json("add", "never run git stash")["id"]
    sandbox.run("edit", id_, "--check", '{"on": "command", "starts": ["git stash drop"]}')
    correct(sandbox, "I told you, never run git stash.", command="git stash")
    sandbox.prompt("tidy up", session="next")
    assert sandbox.json("list")[0]["count"] == 2
    assert sandbox.call("git stash list", session="next") == ""
    assert sandbox.call("git stash drop", session="next")


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("otw whyno, use tabs not spaces", ["no, use tabs not spaces"]),
        ("otw undo fix the tests", []),
        (f"otw forget c12ab34 --yes{YARN}", [YARN]),
        ("write in the README: never use yarn", []),
    ],
)
def test_only_the_users_own_words_are_judged(sandbox, prompt, kept):
    correct(sandbox, prompt)
    assert quotes(sandbox) == kept


def test_a_rule_for_every_project_is_offered_as_global(sandbox):
    correct(sandbox, "Never run git stash, in any project.")
    assert "--global" in notice(sandbox, "session")
    [offered] = sandbox.json("review")["global"]
    assert not offered["global"]
