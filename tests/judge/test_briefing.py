import json
import re
from datetime import UTC, datetime, timedelta, timezone

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Check, FileChange, Habit, ToolRequested, Turn, Verdict
from otw_policies.judging.briefing import INSTRUCTIONS, SCHEMA, describe_turns, read_verdicts
from support.verdicts import answer, verdict

PNPM = "pnpm here, not npm"
TURNS = [Turn(id="first-key", reply=f"no, {PNPM}"), Turn(id="second-key", reply="thanks")]
GOOD = json.dumps(answer([verdict(PNPM)], []), indent=2)
FOUND = {"first-key": [Verdict(quote=PNPM, kind="tooling")], "second-key": []}
CODEX_INPUT_LIMIT = 1_048_576

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("on"), inner),
    max_leaves=5,
)


def habit(id_, quote):
    return Habit(id=id_, quote=quote, time=datetime(2026, 1, 1, tzinfo=UTC))


def test_a_turn_is_described_with_its_context_and_a_short_id():
    write = FileChange(path="/shop/a.py", added="print(1)")
    turn = Turn(
        id="9f" * 16,
        request="add zod",
        calls=(
            ToolRequested(action="command", tool="Bash", command="npm i zod"),
            ToolRequested(action="write", changes=(write,)),
        ),
        answer="Added.",
        reply="npm 말고 pnpm",
        via="interrupt",
        root="/shop",
        after=(ToolRequested(action="command", command="pnpm add zod --dir /shop/web"),),
    )
    text = describe_turns([turn])
    assert "npm 말고 pnpm" in text
    assert json.loads(text)["turns"] == [
        {
            "id": "t1",
            "request": "add zod",
            "before": "ran npm i zod; wrote a.py; with: print(1)",
            "answer": "Added.",
            "note": "interrupts the agent",
            "reply": "npm 말고 pnpm",
            "after": "ran pnpm add zod --dir web",
        }
    ]


@given(st.text(st.sampled_from('/@$"\\\n\x00a한}'), min_size=1))
def test_a_reply_arrives_whole_and_names_no_command_file_or_skill(reply):
    text = describe_turns([Turn(id="a", reply=reply)])
    assert text.startswith("{")
    assert not {"@", "$"} & set(text)
    assert json.loads(text)["turns"][0]["reply"] == reply


def test_half_a_surrogate_pair_is_never_sent():
    assert b"use pnpm" in describe_turns([Turn(id="a", reply="use pnpm \udc80")]).encode()


@pytest.mark.parametrize("filler", ["x", "@", "\x00"])
def test_a_batch_of_huge_turns_is_bounded_and_keeps_both_ends(filler):
    huge = f"start {filler * 100_000} end"
    calls = (ToolRequested(action="command", command=huge),) * 50
    turns = [
        Turn(id=str(n), reply=huge, request=huge, answer=huge, calls=calls).replace(
            habits=tuple(habit(f"{n}.{k}", huge) for k in range(50))
        )
        for n in range(20)
    ]
    text = describe_turns(turns)
    assert len(text) < CODEX_INPUT_LIMIT / 3
    reply = json.loads(text)["turns"][19]["reply"]
    assert reply.startswith("start ")
    assert reply.endswith(" end")


def test_a_verdict_may_name_only_its_own_turns_habits():
    jest, tabs = habit("c07", "use Jest"), habit("c09", "tabs")
    turns = [Turn(id="a", reply="x", habits=(jest,)), Turn(id="b", reply="y", habits=(tabs, jest))]
    assert json.loads(describe_turns(turns))["habits"] == {"h1": "use Jest", "h2": "tabs"}

    given_ = answer([verdict("x", repeats="h2", replaces="h1")], [verdict("y", repeats="h2")])
    found = read_verdicts(given_, turns)
    assert (found["a"][0].repeats, found["a"][0].replaces) == (None, "c07")
    assert found["b"][0].repeats == "c09"


@pytest.mark.parametrize(
    "given_",
    [
        json.loads(GOOD),
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here are the {{labels}}:\n```\n{GOOD}\n```\nAnything else?",
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        f"{json.dumps(answer([], []))}\nOn second thought:\n{GOOD}",
    ],
    ids=["parsed", "text", "fenced", "chatty", "bom-crlf", "redrafted"],
)
def test_an_answer_is_found_however_it_is_wrapped(given_):
    assert read_verdicts(given_, TURNS) == FOUND


@pytest.mark.parametrize(
    "given_",
    [
        None,
        "You've hit your limit",
        GOOD[:80],
        '{"a":' * 5000,
        {"turns": "none"},
        [],
        {"turns": [3]},
    ],
    ids=["nothing", "prose", "cut-off", "nested", "no-list", "no-object", "no-entry"],
)
def test_what_is_no_answer_settles_no_turn(given_):
    assert read_verdicts(given_, TURNS) == {}


def test_a_skipped_turn_is_left_out_and_an_invented_one_ignored():
    given_ = {"turns": [{"id": "t2", "verdicts": []}, {"id": "t3", "verdicts": [verdict("x")]}]}
    assert read_verdicts(given_, TURNS) == {"second-key": []}


@pytest.mark.parametrize(
    "bad",
    [
        verdict(PNPM, lasting="false"),
        verdict(PNPM, held=0),
        verdict(PNPM, cues="add a package"),
        verdict(PNPM, cues=[1]),
        verdict(PNPM, kind=3),
        verdict(7),
        verdict(" "),
        verdict(None),
        PNPM,
    ],
)
def test_a_malformed_verdict_costs_only_itself(bad):
    assert read_verdicts(answer([bad, verdict(PNPM)], []), TURNS) == FOUND
    assert read_verdicts(answer([bad], []), TURNS) == {"second-key": []}


@pytest.mark.parametrize("check", [{"on": "regex"}, {"on": "command", "starts": "npm"}, {}, "npm"])
def test_a_malformed_check_costs_only_itself(check):
    assert read_verdicts(answer([verdict(PNPM) | {"check": check}], []), TURNS) == FOUND


def test_an_end_is_read_as_the_close_of_that_day_where_the_user_is():
    zone = timezone(timedelta(hours=9))
    turns = [Turn(id="a", reply=PNPM, time=datetime(2026, 1, 1, tzinfo=zone))]
    ends = [verdict(PNPM, until=day) for day in ("2026-01-02", "Friday", "9999-12-31")]
    found = read_verdicts(answer(ends), turns)["a"]
    assert [each.until for each in found] == [datetime(2026, 1, 3, tzinfo=zone), None, None]


def test_an_unknown_kind_is_other():
    found = read_verdicts(answer([verdict(PNPM, kind="packages")]), TURNS)
    assert found == {"first-key": [Verdict(quote=PNPM, kind="other")]}


@given(st.sampled_from(sorted(verdict(PNPM))), json_values)
def test_no_value_in_one_verdict_loses_the_other_turns(field, value):
    found = read_verdicts(answer([verdict(PNPM) | {field: value}], []), TURNS)
    assert found["second-key"] == []


def test_escapes_that_the_model_copied_are_undone_unless_the_user_typed_them():
    turns = [Turn(id="a", reply="no @ts-ignore"), Turn(id="b", reply=r"write \u0040 there")]
    check = {"on": "file", "contains": [r"\u0040ts-ignore"]}
    given_ = answer([verdict(r"no \u0040ts-ignore", check=check)], [verdict(r"write \u0040")])
    found = read_verdicts(given_, turns)
    assert found["a"][0].quote == "no @ts-ignore"
    assert found["a"][0].check == Check(on="file", contains=("@ts-ignore",))
    assert found["b"][0].quote == r"write \u0040"


def test_the_schema_requires_and_the_instructions_explain_every_field():
    entry = json.loads(SCHEMA)["properties"]["turns"]["items"]
    form = entry["properties"]["verdicts"]["items"]
    assert set(form["required"]) == attrs.fields_dict(Verdict).keys() - {"candidate", "compared"}
    assert form["properties"]["check"]["anyOf"][1]["required"] == list(attrs.fields_dict(Check))
    assert set(re.findall(r"^(\w+):", INSTRUCTIONS, re.MULTILINE)) >= set(form["required"])
    for kind in form["properties"]["kind"]["enum"]:
        assert f"- {kind}: " in INSTRUCTIONS


def test_the_examples_in_the_instructions_quote_their_replies():
    examples = re.findall(r'Reply: "(.+)"\n(\{.+)', INSTRUCTIONS)
    assert examples
    for reply, shown in examples:
        [read] = read_verdicts(answer([json.loads(shown)]), [Turn(id="a", reply=reply)])["a"]
        assert read.quote in reply
        assert bool(read.check) == ('"check"' in shown)
