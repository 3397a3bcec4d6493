"""What a reply's words do to a habit, from the prompt to the next session's calls."""


def reply(sandbox, words):
    sandbox.turn("tidy up", "git status", session="monday")
    sandbox.turn(words, session="monday")
    sandbox.run("work")
    sandbox.prompt("carry on", session="tuesday")


def test_a_lifted_ban_retires_and_other_bans_stay(sandbox):
    sandbox.run("add", "never run git stash")
    sandbox.run("add", "never run git reset")
    assert sandbox.call("git stash", session="sunday")

    reply(sandbox, "You can use git stash again, forget that rule.")

    assert not sandbox.call("git stash", session="tuesday")
    assert sandbox.call("git reset", session="tuesday")


def test_a_rule_for_one_folder_overturns_a_habit_only_there(sandbox):
    sandbox.run("add", "pnpm here, not npm")

    reply(sandbox, "In legacy/ always use npm, not pnpm.")

    assert not sandbox.call("cd legacy && npm install", session="tuesday")
    assert sandbox.call("npm install", session="tuesday")


def test_dictated_text_is_no_habit_and_the_same_words_typed_are(sandbox):
    reply(sandbox, "write in the README: never use yarn")
    assert not sandbox.call("yarn add zod", session="tuesday")

    reply(sandbox, "No, never use yarn.")
    assert sandbox.call("yarn add zod", session="tuesday")
