import pytest

from otw_policies.grammar import find_rules


@pytest.mark.parametrize(
    "sentence",
    [
        "No, never use lodash here.",
        "No, never touch config.yaml.",
        "No, use pnpm here, not npm.",
        "No, don't use jest.",
        "tabs, not spaces",
        "Always write the test first.",
        "Stop adding comments.",
        "From now on answer in English.",
        "When you add a route, always document it.",
        "Run the tests before you say done.",
        "Ask me before running git push.",
        "git stash is banned here",
        "npm 말고 pnpm 써",
        "앞으로 한국어로 대답해",
        "これからは必ずテストを実行して",
        "以后不要用 npm",
    ],
)
def test_a_plain_rule_is_found_as_a_span_of_the_message(sentence):
    found = find_rules(f"Thanks. {sentence}\nNow fix the login page.", None)
    assert [each.quote for each in found] == [sentence]


@pytest.mark.parametrize(
    "message",
    [
        "write in the README: never use yarn",
        "Translate into German: always use pnpm, never npm.",
        "correct this, fix the spelling: allways use pnpm, never npm",
        "Add this line to CONTRIBUTING.md:\nNever push to main.",
        "add a comment saying never call this twice",
        "the error says: always run as root",
        "README에 적어줘: yarn은 절대 쓰지 마",
        "never mind",
        "never seen that before",
        "it always fails on CI",
        "the hook never actually ran",
        "if there is an error, always exit with 1",
        "should we always use pnpm?",
        "this time use npm, not pnpm",
        "No, only touch the login file this time.",
        "don't push yet",
        "don't touch the README",
        "blue, not green",
        "call it telemetry instead of telemetry_enabled",
        "stop running it",
        "never do that",
        "git stash is fine from now on",
    ],
)
def test_dictation_remarks_and_one_offs_are_no_rules(message):
    assert find_rules(message, None) == []
