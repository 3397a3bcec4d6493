"""What a model is sent, and what becomes of its answers. The `claude` here is a script."""

import json

import pytest

from support.stories import correct, given, quotes
from support.troubles import FakeClaude, logged

KEEP_REQUESTS = """
with open(os.path.join(folder, "requests"), "a") as requests:
    requests.write(briefing + "\\n")
request = json.loads(briefing)
def judge(verdicts):
    found = [{"id": turn["id"], "verdicts": verdicts(turn["reply"])} for turn in turns]
    say(structured_output={"turns": found})
earlier = list(request.get("earlier", ()))
"""
NUDGES = 'judge(lambda r: [{"quote": r, "routine": True, "again": earlier}] * ("docs" in r))'
DOUBTS = 'judge(lambda r: [{"quote": r, "doubtful": True, "again": earlier}] * ("wrapper" in r))'
WRAPPER = "no need for a wrapper here"


class Model(FakeClaude):
    def does(self, behaviour):
        super().does(KEEP_REQUESTS + behaviour)

    @property
    def requests(self):
        return self._lines("requests")


@pytest.fixture
def model(sandbox):
    sandbox.configure(stages={"judge": "claude", "retriever": "tfidf"})
    return Model(sandbox)


def notice(sandbox, session):
    return sandbox.fire("prompt.submitted", text="ok", session=session).notice


def test_a_model_sees_what_the_agent_did_next_and_what_was_asked_before(sandbox, model):
    model.does(NUDGES)
    for session, words in (("monday", "are the docs right?"), ("tuesday", "now the docs")):
        sandbox.turn("add a cart", "ls", session=session)
        sandbox.turn(words, "make docs", session=session)
        sandbox.run("work")

    second = model.requests[1]
    assert second["earlier"]["e1"]["said"] == "are the docs right?"
    assert second["turns"][1].items() >= {"before": "ran ls", "after": "ran make docs"}.items()
    [habit] = sandbox.json("list")
    assert (habit["routine"], habit["count"]) == (True, 2)


def test_about_holds_only_words_that_the_user_said(sandbox, model):
    model.does(
        'judge(lambda r: [{"quote": r, "about": "the lockfile was deleted" if "never" in r'
        ' else "words of its own"}] * ("that" in r))'
    )
    correct(sandbox, "make sure that never happens again", request="so the lockfile was deleted")
    correct(sandbox, "stop doing that thing", session="next")
    about = sorted(habit["about"] for habit in sandbox.json("list"))
    assert about == ["", "the lockfile was deleted"]


def test_a_suggestion_is_offered_once_a_session_and_saying_it_again_accepts_it(sandbox, model):
    model.does(DOUBTS.replace("earlier", "earlier[:1] * ('again' in r)"))
    correct(sandbox, WRAPPER)
    assert f'otw suggests a habit: "{WRAPPER}"' in notice(sandbox, "session")
    correct(sandbox, "inline the date wrapper function")
    assert notice(sandbox, "session") == ""
    assert "date wrapper" in notice(sandbox, "next")
    assert WRAPPER not in sandbox.prompt("add a wrapper", session="later")

    correct(sandbox, "a needless wrapper again", session="last")

    live = [habit["count"] for habit in sandbox.json("list") if not habit["held"]]
    assert live == [2]


def test_only_a_few_suggestions_wait_and_an_ignored_one_lapses(sandbox, model):
    model.does(DOUBTS.replace("earlier", "[]"))
    sandbox.turn("add a cart")
    for thing in ("date", "money", "logging", "storage", "network"):
        sandbox.turn(f"inline the {thing} wrapper")
    sandbox.run("work")
    assert len(sandbox.json("review")["held"]) == 3

    sandbox.configure(keepDays=0)
    sandbox.run("work")

    assert sandbox.json("list") == []


def test_what_the_user_keeps_and_drops_is_shown_as_examples(sandbox, model):
    model.does(DOUBTS.replace("earlier", "[]"))
    correct(sandbox, WRAPPER)
    correct(sandbox, "inline the date wrapper function")
    first, second = (item["quote"] for item in sandbox.json("review")["held"])
    sandbox.run("review", "--ask", stdin="a\nd\n")

    correct(sandbox, second, session="next")

    assert (model.requests[-1]["kept"], model.requests[-1]["dropped"]) == ([first], [second])
    assert quotes(sandbox) == [first]


def test_a_model_improves_added_words_but_not_what_was_set_by_hand(sandbox, model):
    model.does('judge(lambda r: [{"quote": r, "cues": ["price a basket"], "always": True}])')
    id_ = sandbox.json("add", "never run terraform apply")["id"]
    sandbox.run("edit", id_, "--not-always")

    sandbox.run("work")
    sandbox.run("work")

    [habit], [request] = sandbox.json("list"), model.requests
    assert request["turns"][0]["note"] == "given as a habit"
    assert (habit["cues"], habit["always"]) == (["price a basket"], False)
    assert habit["check"]["starts"] == ["terraform apply"]


@pytest.mark.usefixtures("within_one_day")
def test_a_large_import_gets_only_a_few_calls_a_day(sandbox, model):
    model.does("judge(lambda r: [])")
    given(sandbox, *(f"keep module {number} small" for number in range(100)))
    sandbox.run("work")
    sandbox.run("work")
    assert [len(request["turns"]) for request in model.requests] == [20, 20]


def test_a_provider_is_sent_no_message_that_it_has_not_seen(sandbox, model):
    sandbox.configure(stages={"judge": "auto"})
    model.does(NUDGES)

    def say(words, session, **env):
        sandbox.env |= env
        for event, fields in (
            ("UserPromptSubmit", {"prompt": "add a cart"}),
            ("Stop", {"last_assistant_message": "Done."}),
            ("UserPromptSubmit", {"prompt": words}),
        ):
            where = {"session_id": session, "cwd": str(sandbox.project)}
            sandbox.hook("claude", {"hook_event_name": event, **where, **fields})

    say("the quokka docs?", "monday", ANTHROPIC_BASE_URL="https://one.example")
    sandbox.run("work")
    say("the wombat docs? Never run git stash.", "tuesday")
    say("the numbat docs?", "wednesday", ANTHROPIC_BASE_URL="https://two.example")
    sandbox.run("work")

    first, second = map(json.dumps, model.requests[:2])
    assert "quokka" in first
    assert ("numbat" in second, "quokka" in second, "wombat" in second) == (True, False, False)
    assert "Never run git stash." in quotes(sandbox)
    assert any(event.get("provisional") for event in logged(sandbox, "turn.judged"))


def say_all(sandbox, *replies):
    """One call judges them all."""
    sandbox.turn("add a cart", "ls")
    for reply in replies:
        sandbox.turn(reply, "ls")
    sandbox.run("work")


def test_like_words_neither_join_nor_overturn_what_a_model_kept_apart(sandbox, model):
    model.does('judge(lambda r: [{"quote": r}] * ("test" in r))')
    replies = ("don't leave the tests to the end", "make sure it is tested", "add some tests")
    say_all(sandbox, *replies)
    assert sorted(quotes(sandbox)) == sorted(replies)


def test_a_rule_overturns_an_earlier_turn_of_the_same_call(sandbox, model):
    model.does('judge(lambda r: [{"quote": r, "replaces": "t2" * ("US" in r)}] * ("sp" in r))')
    say_all(sandbox, "spell it the British way", "US spelling from here on")
    assert quotes(sandbox) == ["US spelling from here on"]


def test_the_model_picks_the_words_that_a_habit_shows(sandbox, model):
    model.does(
        'judge(lambda r: [{"quote": r, "repeats": "h1", "clearer": "always" in r}] * ("euse" in r))'
    )
    shown = []
    for words in ("reuse our helpers", "reuse parse_date in cart.py", "always reuse existing code"):
        correct(sandbox, words, session=words)
        shown += quotes(sandbox)
    assert shown == ["reuse our helpers", "reuse our helpers", "always reuse existing code"]


def test_a_remark_beside_a_rule_leads_no_later_one_to_that_rule(sandbox, model):
    model.does(
        'judge(lambda r: [{"quote": "file bugs in Orbit"}] * ("Orbit" in r)'
        ' + [{"quote": "keep it out of this branch", "lasting": False}] * ("Orbit" in r)'
        ' + [{"quote": r, "again": earlier}] * ("separate" in r))'
    )
    correct(sandbox, "keep it out of this branch, and file bugs in Orbit")
    correct(sandbox, "side fixes get a separate branch", session="next")

    assert model.requests[-1]["earlier"]["e1"]["said"] == "keep it out of this branch"
    assert sorted(quotes(sandbox)) == ["file bugs in Orbit", "side fixes get a separate branch"]


def test_a_repeat_adds_to_the_moments_at_which_a_habit_is_shown(sandbox, model):
    model.does(
        'judge(lambda r: [{"quote": r, "repeats": "h1", "near": {"paths": r.split()[-1:]}}]'
        ' * ("euse" in r))'
    )
    correct(sandbox, "reuse our helpers in *.py")
    correct(sandbox, "reuse them in *.sql", session="next")
    assert [habit["near"]["paths"] for habit in sandbox.json("list")] == [["*.py", "*.sql"]]
