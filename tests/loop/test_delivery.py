import json

import pytest

from support.payloads import captured
from support.stories import days_ago, given

PNPM = {"quote": "pnpm here, not npm", "cues": ["install a package", "add a dependency"]}
RELATED = "install the zod package as a dependency"


def filler(count, text="keep module {} free of side effects"):
    return [{"id": f"f{n}", "quote": text.format(n), "time": days_ago(1)} for n in range(count)]


def on_host(sandbox, host, name, **fields):
    payload = captured(host, name) | {"cwd": str(sandbox.project), "session_id": "s"} | fields
    reply = json.loads(sandbox.hook(host, payload) or "{}")
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_window_gets_one_brief_and_another_only_after_a_compaction(sandbox):
    given(sandbox, PNPM)

    assert "pnpm here" in sandbox.prompt("explain the cart")
    assert sandbox.prompt(RELATED) == ""
    assert sandbox.fire("window.opened", source="resume").context == ""
    assert sandbox.prompt("and the checkout?") == ""
    assert "pnpm here" in sandbox.fire("window.opened", source="compact").context
    assert sandbox.prompt(RELATED) == ""


def test_a_fork_keeps_what_its_parent_was_shown(sandbox):
    given(sandbox, PNPM)
    assert sandbox.prompt("explain the cart", session="parent")

    assert sandbox.fire("window.opened", source="fork", session="child").context == ""
    assert sandbox.prompt(RELATED, session="child") == ""


def test_a_subagent_gets_the_brief_but_no_routing_rule(sandbox):
    given(sandbox, PNPM)

    assert "<otw-routing>" in on_host(sandbox, "claude", "prompt-typed")
    context = on_host(sandbox, "claude", "subagent-start")

    assert "pnpm here" in context
    assert "<otw-routing>" not in context


def test_a_codex_subagent_gets_the_brief_again_with_its_first_call_after_a_compaction(sandbox):
    given(sandbox, PNPM)
    call = "pre-tool-bash-in-subagent"
    assert on_host(sandbox, "codex", "subagent-start", agent_id="a")
    assert on_host(sandbox, "codex", call, agent_id="a", tool_use_id="1") == ""

    on_host(sandbox, "codex", "post-compact-in-subagent", agent_id="a")

    assert "pnpm here" in on_host(sandbox, "codex", call, agent_id="a", tool_use_id="2")
    assert on_host(sandbox, "codex", call, agent_id="a", tool_use_id="3") == ""


def test_the_models_setting_overrides_the_routing_rule_and_routing_can_be_off(sandbox):
    sandbox.configure(models={"claude": {"large": "fable"}})
    rule = on_host(sandbox, "claude", "prompt-typed")
    assert "fable" in rule
    assert "haiku" in rule

    sandbox.configure(routing=False)

    assert on_host(sandbox, "claude", "prompt-typed", session_id="other") == ""


def test_what_does_not_fit_the_brief_arrives_as_a_reminder(sandbox):
    given(sandbox, PNPM | {"time": days_ago(300)}, *filler(20))
    sandbox.configure(briefChars=300)

    first, second = sandbox.prompt("go"), sandbox.prompt(RELATED)

    assert "side effects" in first
    assert "pnpm here" not in first
    assert "pnpm here" in second
    assert "Predict" in first
    assert "Predict" not in second


def test_always_pinned_and_repeated_habits_come_first_in_a_full_brief(sandbox):
    old = {"time": days_ago(200)}
    given(
        sandbox,
        {"id": "always", "quote": "answer in three lines", "always": True, **old},
        {"id": "pinned", "quote": "never touch the billing code", "pinned": True, **old},
        {"id": "twice", "quote": "no emojis in commit messages", **old},
        {"quote": "no emojis in commits, please", "repeats": "twice", **old},
        *filler(20),
    )
    sandbox.configure(briefChars=200)

    standing = [habit["id"] for habit in sandbox.json("explain", "go")["standing"]]

    assert standing[:3] == ["always", "pinned", "twice"]
    assert len(standing) == 4


def test_a_habit_that_bears_on_every_answer_reaches_a_window_that_has_had_its_brief(sandbox):
    given(sandbox, PNPM)
    sandbox.prompt("explain the cart")

    given(sandbox, {"quote": "answer in three lines", "always": True}, "money is integer cents")

    block = sandbox.prompt("go on")
    assert "three lines" in block
    assert "cents" not in block


def test_a_short_follow_up_is_read_with_what_came_before(sandbox):
    given(sandbox, PNPM, *filler(5))
    sandbox.configure(briefChars=0)
    assert sandbox.prompt("yes, do it", session="cold") == ""

    sandbox.prompt("why?")
    sandbox.stop("It lacks zod. Shall I install the package, and add it as a dependency?")

    assert "pnpm here" in sandbox.prompt("yes, do it")


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ({"lasting": False}, "one-off"),
        ({"held": True}, "held"),
        ({"time": days_ago(-30)}, "future-dated"),
        ({"origin": "machine"}, "quarantined"),
        ({"project": "elsewhere"}, "other-project"),
        ({"superseded": True}, "replaced"),
    ],
)
def test_an_ineligible_record_is_never_delivered_or_enforced(sandbox, field, reason):
    given(sandbox, PNPM | {"check": {"on": "command", "starts": ["npm"]}} | field)

    assert sandbox.prompt(RELATED) == ""
    assert sandbox.call("npm install") == ""
    assert sandbox.json("explain", RELATED)["excluded"] == {reason: 1}


@pytest.mark.parametrize("field", [{"held": True}, {"time": days_ago(-30)}])
def test_an_ineligible_repeat_neither_speaks_for_its_habit_nor_replaces_one(sandbox, field):
    given(
        sandbox,
        {"id": "a", "quote": "indent with tabs", "time": days_ago(9)},
        {"quote": "quokka tabs for every indent", "repeats": "a"} | field,
        {"quote": "quokka spaces from now on", "replaces": "a"} | field,
    )

    block = sandbox.prompt("fix the indentation of the tabs module")

    assert "indent with tabs" in block
    assert "quokka" not in block


def test_a_global_habit_applies_everywhere_but_where_it_was_overturned(sandbox, tmp_path):
    given(
        sandbox,
        {"id": "g", "quote": "indent with tabs", "global": True, "time": days_ago(9)},
        {"quote": "this project indents with spaces", "replaces": "g"},
    )

    assert "tabs" in sandbox.prompt("go", session="there", cwd=tmp_path)
    assert "tabs" not in sandbox.prompt("go", session="here")
    assert sandbox.prompt("go", session="nowhere", cwd="") == ""


def test_a_quote_that_makes_no_sense_alone_carries_its_request(sandbox):
    given(sandbox, {"quote": "not like that", "request": "rename the cart reducer"})

    assert "rename the cart reducer" in sandbox.prompt("go")


def test_the_block_is_in_the_prompts_language(sandbox):
    given(sandbox, PNPM)

    assert "사용자" in sandbox.prompt("날짜 라이브러리를 추가해줘")


@pytest.mark.parametrize(
    ("host", "name", "size"),
    [
        ("claude", "prompt-typed", lambda text: len(text.encode("utf-16-le")) // 2),
        ("codex", "prompt", lambda text: len(text.encode())),
    ],
)
def test_a_reply_stays_under_its_hosts_limit_with_its_frames_whole(sandbox, host, name, size):
    given(
        sandbox,
        *filler(
            300, "{} 색상 값은 직접 쓰지 말고 디자인 토큰을 써 🎨 " * 1 + "다크모드가 깨져 " * 20
        ),
    )
    sandbox.configure(briefChars=50_000)

    context = on_host(
        sandbox, host, name, prompt="버튼 색상을 디자인 토큰으로 바꿔줘, 다크모드도 확인해"
    )

    assert 8000 < size(context) <= 10_000
    assert context.count("</otw-corrections>") == context.count("</otw-routing>") == 1


def test_explain_shows_what_the_hook_sends_and_writes_nothing(sandbox):
    given(sandbox, PNPM | {"time": days_ago(300)}, *filler(20))
    sandbox.configure(briefChars=300)
    before = sandbox.json("status")["events"]

    explained = sandbox.json("explain", RELATED)

    assert sandbox.json("status")["events"] == before
    assert explained["reminders"][0]["quote"] == explained["matches"][0]["quote"] == PNPM["quote"]
    assert explained["block"] == sandbox.prompt(RELATED)
    assert sandbox.json("why")["reminders"] == explained["reminders"]


def test_quotes_go_out_in_english_when_the_chosen_renderer_fails(sandbox):
    given(sandbox, PNPM)
    sandbox.configure(stages={"renderer": "missing"})

    assert "pnpm here" in sandbox.prompt("go")
    assert [fault["owner"] for fault in sandbox.json("status")["faults"]] == ["renderer.missing"]
