from datetime import UTC, datetime, timedelta

import pytest

from otw.api import Match, Quote
from otw_policies.judging import spend
from otw_policies.recall import budgets as recall

NOW = datetime(2026, 11, 2, tzinfo=UTC)


def picked(matches, shown=(), *, wide=True):
    ranked = [Match(habit=name.lower(), score=1, strong=name.isupper()) for name in matches]
    return "".join(match.habit for match in recall.pick_reminders(ranked, dict(shown), wide=wide))


@pytest.mark.parametrize(
    ("matches", "shown", "wide", "expected"),
    [
        ("aBcdefgh", {}, True, "abcdef"),
        ("aBcD", {}, False, "bd"),
        ("AABb", {}, True, "ab"),
        ("Abcdefgh", {"a": 19, "b": 0}, True, "cdefgh"),
        ("Ab", {"a": 20, "b": 20}, True, "a"),
        ("ABCd", dict.fromkeys("abc", 30), True, "abd"),
    ],
    ids=["six", "narrow", "no duplicates", "places go to the unseen", "faded", "two repeats"],
)
def test_reminders(matches, shown, wide, expected):
    assert picked(matches, shown, wide=wide) == expected


def test_a_long_quote_that_does_not_fit_leaves_its_room_to_a_short_one():
    ranked = [
        (name, Quote(text=name * size, days=0)) for name, size in (("a", 50), ("b", 90), ("c", 9))
    ]

    assert list(recall.fill_brief(ranked, 100)) == ["a", "c"]


def waiting(name, minutes=0, session="s", **fields):
    return spend.Waiting(
        turn=name, time=NOW - timedelta(minutes=minutes), session=session, **fields
    )


def batch(*turns, **options):
    return [turn.turn for turn in spend.next_batch(turns, now=NOW, session="s", **options)]


def test_unlikely_turns_wait_for_a_reason_to_call():
    assert batch(waiting("a", 9), waiting("b")) == []
    assert batch(waiting("a", 9), waiting("b", urgent=True)) == ["a", "b"]
    assert batch(waiting("a", 30)) == batch(waiting("a", session="other")) == ["a"]
    assert batch(waiting("a"), everything=True) == ["a"]
    assert len(batch(*(waiting(str(n)) for n in range(45)))) == spend.BATCH_TURNS


def test_a_turn_that_keeps_failing_holds_up_no_other():
    failing = waiting("bad", 600, urgent=True, failures=2, failed_at=NOW - timedelta(hours=1))

    assert batch(failing, waiting("good", urgent=True)) == ["good"]
    assert batch(failing) == ["bad"]
    assert batch(failing.replace(failed_at=NOW)) == []


def test_the_rest_after_a_failure_grows_to_a_limit():
    minutes = [spend.rest(failures) / timedelta(minutes=1) for failures in (1, 2, 3, 1000)]

    assert minutes == [1, 4, 16, 360]
