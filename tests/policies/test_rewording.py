import pytest

from otw_policies.grammar import outlives, read_rule
from support.tool_calls import command_check, file_check, finish_check

UPDATE = ("never run cargo update", command_check("cargo update", "cargo upgrade"))
PIP = ("use uv, not pip", command_check("pip install", "pip3 install"))
TESTS = ("run the tests before you say done", finish_check("pytest", paths="*.py"))
LOGGER = ("use the logger", file_check("*.py", contains="print("))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (UPDATE, "never run cargo publish"),
        (UPDATE, "never run cargo update or cargo publish"),
        (UPDATE, "cargo update is fine, but always mention it"),
        (PIP, "use pip, not uv"),
        (PIP, "use uv, not poetry"),
        (TESTS, "don't run the tests before you say done"),
        (LOGGER, "print() is fine, forget the logger"),
    ],
)
def test_a_check_goes_when_the_rule_changes(rule, words):
    quote, check = rule
    assert not outlives(check, quote, words)
    assert not outlives(read_rule(quote, None).check or check, quote, words)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (UPDATE, "please don't ever run cargo update"),
        (UPDATE, "cargo update is off limits"),
        (PIP, "never use pip, we have uv"),
        (TESTS, "always run the tests before you finish"),
        (LOGGER, "always go through our logger"),
    ],
)
def test_a_judges_check_stays_when_only_the_wording_changes(rule, words):
    quote, check = rule
    assert outlives(check, quote, words)
