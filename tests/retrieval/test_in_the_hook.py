"""The retrievers as a user meets them: through the CLI, the log and real hooks."""

import pytest

QUOTE = "pnpm here, not npm"


@pytest.fixture(autouse=True)
def _no_brief(sandbox):
    sandbox.configure(briefChars=0)


def test_a_habit_comes_back_for_a_prompt_with_none_of_its_words(sandbox):
    sandbox.run("add", QUOTE)
    assert sandbox.prompt("who painted The Night Watch?") == ""
    assert QUOTE in sandbox.prompt("we need a date library")


def test_the_reference_can_be_chosen(sandbox):
    sandbox.configure(stages={"retriever": "tfidf"})
    sandbox.run("add", QUOTE)
    assert QUOTE in sandbox.prompt("try pnpm")


def test_a_rebuild_changes_no_score(sandbox):
    sandbox.run("add", QUOTE)
    sandbox.run("add", "check the licence of each package", "--global")
    before = sandbox.json("explain", "install a date library")["matches"]
    sandbox.run("rebuild")
    assert sandbox.json("explain", "install a date library")["matches"] == before
    assert len(before) == 2
