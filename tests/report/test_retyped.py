import pytest

from otw_policies.retyped import retyped


def in_sessions(*prompts):
    return [(f"session {number}", words) for number, words in enumerate(prompts)]


def test_spellings_of_one_instruction_count_together():
    prompts = in_sessions(
        "Add a cart. Run the tests first.",
        "fix the login\n- please run the tests first",
        "and run tests first!",
        "Rename it. Run the tests first.",
    )
    assert retyped(prompts) == [("Run the tests first.", 4)]


def test_repeats_within_a_session_count_once():
    prompts = [("monday", "run the tests")] * 5 + [("tuesday", "run the tests")]
    assert retyped(prompts) == []
    assert retyped(prompts, sessions=2) == [("run the tests", 2)]


def test_the_most_widespread_comes_first():
    prompts = in_sessions(*["answer in Korean"] * 3, *["テストを先に実行して。"] * 4)
    assert retyped(prompts) == [("テストを先に実行して。", 4), ("answer in Korean", 3)]


@pytest.mark.parametrize(
    "words",
    [
        "yes please go ahead",
        "continue where you left off",
        "it still fails on my machine",
        "what does this function do?",
        "```\nnpm run build --verbose\n```",
        "log in with [secret] first",
        "commit",
    ],
)
def test_what_instructs_nothing_is_left_out(words):
    assert retyped(in_sessions(*[words] * 3)) == []
