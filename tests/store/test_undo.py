import pytest

from otw.actions.undo import SMALL_STORE_BYTES
from otw.store.log import Store
from otw.store.rows import entry
from otw_events.host import TurnEnded
from support.stores import chat, correct, files_containing, held_open, query, quotes

QUOTE = "no, don't use npm here, always use quokkapm"


def test_a_pending_correction_is_cancelled_and_named(box):
    chat(box, "otw remember: answer in haiku")
    correct(box, QUOTE)
    box.stop("I will use quokkapm.")
    assert QUOTE in chat(box, "otw undo")
    assert files_containing(box.home, "quokkapm") == []
    box.run("work")
    assert quotes(box) == ["answer in haiku"]


def test_saved_ones_are_erased_newest_first_and_only_in_their_session(box):
    correct(box, QUOTE)
    box.run("work")
    chat(box, "otw remember: answer in haiku")
    assert "no correction to undo" in chat(box, "otw undo", session="other")
    assert "haiku" in chat(box, "otw undo")
    assert QUOTE in chat(box, "otw undo")
    assert "no correction to undo" in chat(box, "otw undo")
    assert files_containing(box.home, "quokkapm") == files_containing(box.home, "haiku") == []


@pytest.mark.parametrize("state", ["new", "later", "judged"])
def test_a_one_off_is_undone_and_not_the_habit_before_it(box, state):
    box.configure(stages={"judge": "local"})
    correct(box, QUOTE)
    box.run("work")
    correct(box, "No, only touch the login file this time.")
    if state == "judged":
        box.run("work")
    query(box.home, "UPDATE queue SET state = ?", state)
    assert "login file" in chat(box, "otw undo")
    assert quotes(box) == [QUOTE]


def test_a_prompt_that_waits_for_a_batch_is_not_what_is_undone(box):
    correct(box, QUOTE)
    box.run("work")
    correct(box, "now add a page for the invoices")
    query(box.home, "UPDATE queue SET state = 'later'")
    assert QUOTE in chat(box, "otw undo")
    assert (quotes(box), box.json("status")["queued"]) == ([], 1)


def test_undoing_a_repeat_keeps_the_habit(box):
    for session in ("monday", "tuesday"):
        correct(box, QUOTE, session=session)
        box.run("work")
    assert box.json("list")[0]["count"] == 2
    assert "stays" in chat(box, "otw undo", session="tuesday")
    assert [(habit["quote"], habit["count"]) for habit in box.json("list")] == [(QUOTE, 1)]


def test_undoing_a_replacement_revives_the_older_habit(box):
    newer = "no, don't use npm here, use wombatpm instead"
    for words in (QUOTE, newer):
        correct(box, words)
        box.run("work")
    assert quotes(box) == [newer]
    assert "is back" in chat(box, "otw undo")
    box.run("rebuild")
    assert quotes(box) == [QUOTE]
    assert files_containing(box.home, "wombatpm") == []


def test_a_large_store_is_scrubbed_by_the_worker_which_spares_words_said_again(box):
    chat(box, "otw remember: quokkapm, and wombatfmt")
    with Store.open(str(box.home)) as store:
        store.append(entry(TurnEnded(answer="x " * SMALL_STORE_BYTES)))
    assert "in a moment" in chat(box, "otw undo")
    assert box.prompt("add a date library", session="next") == ""
    correct(box, "no, quokkapm after all")
    box.run("work")
    assert files_containing(box.home, "wombatfmt") == []
    assert quotes(box) == ["no, quokkapm after all"]


def test_a_locked_store_is_said_to_be_busy(box):
    chat(box, "otw remember: answer in haiku")
    with held_open(box, "BEGIN IMMEDIATE"):
        assert "nothing was undone" in chat(box, "otw undo")
    assert quotes(box) == ["answer in haiku"]


def test_with_nothing_saved_a_correction_that_waits_for_a_batch_is_cancelled(box):
    correct(box, QUOTE)
    query(box.home, "UPDATE queue SET state = 'later'")
    assert QUOTE in chat(box, "otw undo")
    box.run("work")
    assert quotes(box) == []


def test_the_notice_that_offers_undo_is_about_the_saved_habit(box):
    correct(box, QUOTE)
    box.run("work")
    notice = box.fire("prompt.submitted", text="the build fails with E0502").notice
    assert "otw undo" in notice
    assert QUOTE in chat(box, "otw undo")
    assert quotes(box) == []


def test_a_rule_that_came_with_that_notice_is_still_undone_first(box):
    correct(box, QUOTE)
    box.run("work")
    assert "otw undo" in box.fire("prompt.submitted", text="never push to main").notice
    assert "never push to main" in chat(box, "otw undo")
    assert quotes(box) == [QUOTE]


def test_an_objection_that_is_no_habit_yet_is_undone_and_not_the_habit_before_it(box):
    box.configure(stages={"judge": "local"})
    for words in (QUOTE, "now fix the login", "no, not that file"):
        correct(box, words)
        box.run("work")
    assert "not that file" in chat(box, "otw undo")
    assert (quotes(box), files_containing(box.home, "not that file")) == ([QUOTE], [])
    assert QUOTE in chat(box, "otw undo")
