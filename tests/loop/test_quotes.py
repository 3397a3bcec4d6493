"""What the model is told of a habit besides its words, and which habits it is not told up front."""

from datetime import UTC, datetime

import pytest

from otw.store.log import Store
from otw.store.rows import GLOBAL, Where, entry
from otw_events.habits import CorrectionRecorded
from otw_policies.recall.quoting import abridge
from support.plugins import install_plugin

LONG = (
    "The staging database is shared with the mobile team and the support team, who both run their"
    " demos against it during the day, and restoring it from the nightly backup takes most of an"
    " afternoon for whoever is on call, so never run the seed script against staging."
)
WORDS_ONLY = """
from otw.api import hookimpl

@hookimpl
def otw_render(block):
    return "You said: " + " / ".join(quote.text for quote in block.standing)
"""


def record(sandbox, id_, quote, **fields):
    fields = {"id": id_, "habit": id_, "said": datetime.now(UTC), "quote": quote} | fields
    with Store.open(str(sandbox.home), create=True) as store:
        store.append(entry(CorrectionRecorded(**fields), Where(project=GLOBAL)))


@pytest.mark.parametrize("brief", [6000, 0])
def test_a_long_rule_is_delivered_whole(sandbox, brief):
    sandbox.configure(briefChars=brief)
    sandbox.run("add", LONG)

    assert LONG in sandbox.prompt("seed the staging database")


def test_a_line_for_the_user_keeps_both_ends_of_a_long_rule():
    line = abridge(LONG, 100)

    assert len(line) <= 100
    assert line.startswith("The staging database")
    assert line.endswith("never run the seed script against staging.")


def test_a_routine_says_how_often_it_was_asked_for(sandbox):
    record(sandbox, "a", "now add the changeset", routine=True)
    record(sandbox, "b", "add a changeset", routine=True, habit="a")

    assert "a routine: they had to ask for it 2x" in sandbox.prompt("fix the cart")


def test_a_habit_for_some_paths_waits_and_one_with_an_exception_does_not(sandbox):
    record(sandbox, "a", "amounts are in cents", paths=("billing/**",))
    record(sandbox, "b", "no default exports", paths=("!legacy/**",))

    context = sandbox.prompt("are the amounts in cents?")

    assert "amounts are in cents" not in context
    assert '"no default exports" (today, applies to: !legacy/**)' in context


def test_a_host_is_not_told_what_it_loads_itself_until_the_user_has_to_repeat_it(sandbox):
    record(sandbox, "a", "use tabs", voice="file", file="AGENTS.md", loaded_by=("plain",))
    record(sandbox, "b", "sort imports", voice="file", file="CLAUDE.md", loaded_by=("claude",))

    context = sandbox.prompt("use tabs and sort imports")
    assert "use tabs" not in context
    assert 'Rules in CLAUDE.md:\n- "sort imports"' in context
    assert "own past words" not in context

    record(sandbox, "c", "I said use tabs", habit="a")
    assert "I said use tabs" in sandbox.prompt("fix the cart", session="later")


def test_no_renderer_can_pass_an_agents_notes_off_as_the_users_words(sandbox):
    install_plugin(sandbox, "renderer", "terse", WORDS_ONLY)
    sandbox.use("renderer", "terse")
    record(sandbox, "a", "use tabs")
    record(sandbox, "b", "sort imports", voice="agent", file="memory/style.md")

    context = sandbox.prompt("fix the cart")

    assert "You said: use tabs\n" in context
    assert 'which are not the user\'s words:\n- "sort imports"' in context
