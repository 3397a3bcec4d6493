from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Check, Habit, ToolRequested, Turn, Verdict
from otw_policies.judging.verdicts import settle, settle_call, verbatim

REPLY = "Looks fine overall. But don't use   npm in this repo, it's a pnpm workspace!"
TURN = Turn(
    id="t",
    root="/shop",
    reply=REPLY,
    calls=(ToolRequested(action="command", command="npm install zod"),),
    habits=(Habit(id="known", quote="use yarn", time=datetime.now(UTC)),),
)


@pytest.mark.parametrize(
    ("quote", "repaired"),
    [
        (" it's a pnpm workspace! ", "it's a pnpm workspace!"),
        ("Don’t use npm in this repo", "don't use   npm in this repo"),
        ("but don't use npm in the repo", "But don't use   npm in this repo"),
        ("The user prefers pnpm over npm", ""),
        ("You've hit your usage limit", ""),
        ("", ""),
    ],
)
def test_a_quote_is_repaired_to_the_users_words_or_dropped(quote, repaired):
    assert verbatim(quote, REPLY) == repaired


def test_a_repair_never_loses_a_negation():
    assert verbatim(
        "always push straight to the main branch", "never push straight to the main branch"
    ).startswith("never")


@given(st.text("ab c,'日本"), st.text("ab c,'日本"))
def test_whatever_is_kept_is_a_span_of_the_reply(quote, reply):
    assert verbatim(quote, reply) in reply
    assert verbatim(quote, f"{reply} {quote}") == quote.strip()


def settled(turn=TURN, **fields):
    return settle(turn, [Verdict(quote="don't use   npm in this repo", **fields)])


def test_a_verdict_may_name_only_habits_that_the_judge_was_shown():
    (verdict,) = settled(repeats="invented", replaces="known")

    assert (verdict.repeats, verdict.replaces) == (None, "known")


def test_a_check_must_match_the_offending_call():
    good, bad = (Check(on="command", starts=(start,)) for start in ("npm install", "git push"))

    assert settled(check=good)[0].check.starts == good.starts
    assert settled(check=bad)[0].check is None


def test_a_first_prompt_can_only_state_a_rule():
    first = TURN.replace(first=True)

    assert settled(first)[0].stated
    assert settled(first, lasting=False) == []


def test_a_step_whose_timing_is_the_users_is_no_routine():
    turn = Turn(id="t", reply="commit and push. then the changelog")
    asked = [Verdict(quote=quote, routine=True) for quote in ("commit and push", "the changelog")]

    assert [verdict.quote for verdict in settle(turn, asked)] == ["the changelog"]


def test_a_turn_that_a_later_one_says_again_becomes_a_candidate():
    turns = [Turn(id="a", reply="tests?"), Turn(id="b", reply="add tests")]
    again = Verdict(quote="add tests", routine=True, again=("a", "b", "invented"))

    found = settle_call(turns, {"a": [], "b": [again]})

    assert (found["a"][0].quote, found["a"][0].routine) == ("tests?", True)
    assert found["b"][0].again == ("a",)


@pytest.mark.parametrize(("present", "kept"), [("npm ci", True), ("npm", False)])
def test_a_repeat_brings_a_check_only_if_the_habits_own_missed_the_turn(present, kept):
    turn = TURN.replace(checks=(("known", Check(on="command", starts=(present,))),))
    check = Check(on="command", starts=("npm install",))

    assert bool(settled(turn, repeats="known", check=check)[0].check) is kept


def test_only_the_user_can_limit_a_habit_to_some_paths():
    assert settled(paths=("workspace/**", "billing/**", "**"))[0].paths == ("workspace/**",)
