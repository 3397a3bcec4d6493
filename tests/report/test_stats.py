from datetime import UTC, date, datetime, timedelta

import click

from otw.cli.charts import change, trend
from otw_policies.weeks import Rate
from support.reports import PaidJudge, past


def converse(sandbox, *replies, **where):
    for prompt in ("chore of the day", *replies):
        sandbox.prompt(prompt, **where)
        sandbox.stop(**where)
    sandbox.run("work")


def test_an_empty_store_has_no_rate(sandbox):
    assert sandbox.json("stats")["per100"] is None
    assert "No turns were captured" in sandbox.run("stats")


def test_the_figures_follow_what_happened(sandbox, within_one_day):
    PaidJudge(sandbox)
    past(sandbox, "style: seeded words are not live turns")
    sandbox.run("report", "--seed")
    earlier = (datetime.now(UTC) - timedelta(weeks=2)).isoformat()
    converse(sandbox, "tooling: pnpm here, not npm", session="first", time=earlier)
    converse(sandbox, "ok", "yes", "chore two", "tooling: pnpm, and not npm", session="second")
    sandbox.run("add", "never run git stash")
    added = sandbox.prompt("tidy the branch", session="third")
    assert sandbox.call("git stash", session="third")

    stats = sandbox.json("stats")

    assert [week["per100"] for week in stats["weeks"]] == [100, None, 25]
    assert [(each["quote"], each["repeats"]) for each in stats["repeatedAfterDelivery"]] == [
        ("pnpm, and not npm", 1)
    ]
    assert (stats["delivered"], stats["sentBack"]["calls"]) == (3, 1)
    assert stats["characters"] > len(added) > 0
    assert stats["judge"] == {"calls": 3, "failed": 0, "tokens": 21}
    assert "2 in 5 turns, 40.0 per 100" in sandbox.run("stats")
    assert sandbox.json("stats", "--weeks=1")["turns"] == 4
    assert sandbox.json("stats", "--cwd", sandbox.folder / "user")["turns"] == 0


def test_a_repeat_that_the_agent_was_never_shown_is_not_held_against_recall(sandbox):
    PaidJudge(sandbox)
    sandbox.configure(recall=False)
    converse(sandbox, "tooling: pnpm here, not npm")
    sandbox.configure(recall=True)
    assert "pnpm here" in sandbox.prompt("tooling: pnpm, and not npm")
    sandbox.run("work")

    stats = sandbox.json("stats")
    assert (stats["corrections"], stats["repeatedAfterDelivery"]) == (2, [])


def test_the_chart_draws_rates_and_marks_weeks_without_turns():
    rates = [Rate(8, 40), Rate(0, 0), Rate(1, 10), Rate(0, 30)]
    weeks = {date(2026, 3, 2) + timedelta(weeks=n): rate for n, rate in enumerate(rates)}
    assert list(map(click.unstyle, trend(weeks, 80))) == [
        "  20 ┤███",
        "     │███",
        "     │███     ███",
        "     │███     ███",
        "   0 └────····────────",
        "      2 Mar     23 Mar",
    ]
    assert change(weeks) == "20.0 in the first half of these weeks, 2.5 in the second."
    assert change(dict(list(weeks.items())[:3])) == ""
