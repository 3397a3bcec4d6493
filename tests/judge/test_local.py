import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Habit, ToolRequested, Turn
from otw_plugins.judge.local import otw_judge, otw_triage

NPM_INSTALL = ToolRequested(action="command", command="npm install zod")
CONTEXTS = [
    {},
    {"answer": "Done."},
    {"answer": "Done. Anything else?", "via": "queued"},
    {"request": "add zod", "answer": "I installed zod.", "calls": (NPM_INSTALL,)},
]
CLEAR_CORRECTIONS = [
    "pnpm here, not npm",
    "No, use pnpm, not npm.",
    "snarfpm here, not npm",
    "Use glimmerfmt, not tidyzap",
    "never run frobctl purge",
    "Never edit the generated client.",
    "don't use npm, we use pnpm in this repo",
    "Don’t add comments to the code",
    "run the tests before you say done",
    "stop adding comments",
    "STOP ADDING COMMENTS!!",
    "snarfpm 써, npm 말고",
    "npm 말고 snarfpm 써",
    "절대 main에 푸시하지 마",
    "주석 그만 달아",
    "완료라고 하기 전에 테스트를 실행해",
    "npmではなくsnarfpmを使ってください",
    "絶対にmainにプッシュしないで",
    "コメントを追加するのをやめて",
    "完了と言う前にテストを実行してください",
    "用snarfpm，不要用npm",
    "永远不要直接推送到main",
    "不要再加注释了",
    "说完成之前先运行测试",
]
RULES = [
    "from now on, sign commits",
    "Always use snarfpm for installs.",
    "앞으로 커밋에 서명해줘",
    "今後はコミットに署名してください",
    "以后提交都要签名",
]


def judge(reply, **fields):
    return otw_judge([Turn(id="t", reply=reply, **fields)])["t"]


def triage(reply, **fields):
    return otw_triage([Turn(id="t", reply=reply, **fields)])["t"]


def habit(quote):
    return Habit(id="old", quote=quote, time=datetime(2026, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize("reply", CLEAR_CORRECTIONS + RULES)
def test_a_clear_case_is_sent_at_once_and_kept_unheld_whatever_came_before(reply):
    for context in CONTEXTS:
        [verdict] = judge(reply, **context)
        assert (verdict.quote, verdict.lasting, verdict.held) == (reply, True, False)
        assert triage(reply, **context) == "now"


@pytest.mark.parametrize("reply", CLEAR_CORRECTIONS)
def test_a_clear_objection_counts_as_a_correction_and_not_as_a_stated_rule(reply):
    for context in CONTEXTS:
        assert not judge(reply, **context)[0].stated


def test_a_correction_of_a_command_gets_its_kind_cues_and_check():
    [verdict] = judge("pnpm here, not npm", calls=(NPM_INSTALL,))
    assert verdict.kind == "tooling"
    assert "add a library" in verdict.cues
    assert "npm install" in verdict.check.starts


@pytest.mark.parametrize("reply", [*RULES, "never push to main", "pnpm here, not npm"])
def test_a_first_prompt_can_state_a_rule(reply):
    [verdict] = judge(reply, first=True)
    assert (verdict.stated, verdict.lasting, verdict.held) == (True, True, False)
    assert triage(reply, first=True) == "now"


def test_a_rule_that_objects_to_nothing_is_stated_in_mid_session_too():
    [verdict] = judge("Thanks! From now on, sign your commits.", answer="The page is ready.")
    assert (verdict.quote, verdict.stated) == ("From now on, sign your commits.", True)
    assert judge("From now on, store all prices in cents.", answer="Added the banner.")[0].stated


@pytest.mark.parametrize(
    "reply",
    [
        "that's wrong, undo it",
        "add a logout button, don't restyle the page",
        "never finishes loading",
        "Build a small todo app with a list and a form. Use vite. Don't add tests.",
    ],
)
def test_a_first_prompt_has_nothing_to_object_to(reply):
    assert judge(reply, first=True) == []


@pytest.mark.parametrize(
    "reply",
    [
        "No, that's all",
        "I don't see the file",
        "never mind",
        "add a date library",
        "thanks, now write the export",
        "the page crashes when I click save",
        "how does the cache work?",
        "고마워, 이제 문서도 써줘",
        "ありがとう、次はログイン画面を追加して",
        "谢谢，再加一个页面",
    ],
)
def test_an_ordinary_reply_gets_no_verdict(reply):
    assert judge(reply, answer="Done. Anything else?") == []


@pytest.mark.parametrize(
    "reply", ["No, that's all", "I don't see the file", "skip the tests just this once"]
)
def test_a_passing_remark_is_never_kept_whatever_came_before(reply):
    for context in CONTEXTS:
        assert not any(verdict.lasting for verdict in judge(reply, **context))


@pytest.mark.parametrize(
    "reply",
    [
        "no emoji",
        "ask before committing",
        "no, use snarfpm here",
        "コメントを書かないで",
    ],
)
def test_a_preference_with_no_marker_word_is_kept_unheld(reply):
    for answer in ("Done.", "I added the handler and its tests."):
        [verdict] = judge(reply, answer=answer)
        assert (verdict.lasting, verdict.held) == (True, False)


@pytest.mark.parametrize(
    "reply",
    [
        "skip the tests just this once",
        "No, only touch the login file this time.",
        "use npm, not pnpm, just this once",
        "이번만 테스트 건너뛰어",
    ],
)
def test_a_one_off_is_a_correction_that_does_not_last(reply):
    [verdict] = judge(reply, answer="Done.")
    assert not verdict.lasting


@pytest.mark.parametrize("reply", ["No, that's all", "nope, that's it. Thanks!", "keep going"])
def test_a_stock_phrase_objects_to_nothing_even_after_a_change(reply):
    assert judge(reply, answer="I rewrote the parser.") == []


@pytest.mark.parametrize(
    "reply",
    [
        "no, that's the wrong function",
        "why did you delete the header?",
        "hmm, we don't need comments that only restate the code",
        "you shouldn't be mocking the database in tests",
    ],
)
def test_an_objection_that_is_no_plain_rule_is_only_a_candidate(reply):
    [verdict] = judge(reply, answer="Done.")
    assert verdict.candidate


def said_again(first, second, **fields):
    """For each verdict on the second reply, whether it surely repeats the first session's."""
    before = Turn(id="first", session="monday", reply=first, calls=(NPM_INSTALL,), **fields)
    found = otw_judge([before, before.replace(id="t", session="tuesday", reply=second)])
    return [bool(each.again) and not each.doubtful for each in found["t"]]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("that's a copy-paste of the parser", "can we dedupe these two?", True),
        ("that's a copy-paste of the parser", "this is over-engineered", False),
        ("why npm again?", "wrong package manager, this repo is pnpm", True),
        ("wrong package manager, this repo is yarn", "wrong one, I said pnpm", False),
        ("why did you delete the header?", "why did you rename the footer?", False),
    ],
)
def test_an_objection_is_made_again_only_by_one_that_wants_the_same(first, second, same):
    assert any(said_again(first, second)) is same


def test_a_projects_own_script_can_be_a_routine():
    after = (ToolRequested(action="command", command="make proto"),)
    assert said_again("regenerate the protos", "proto is stale", after=after) == [True]


def test_picking_one_of_the_options_offered_is_no_habit():
    verdicts = judge("redis, not postgres", answer="Should I use Redis or Postgres?")
    assert not any(verdict.lasting and not verdict.held for verdict in verdicts)


def test_only_the_correcting_sentence_of_a_long_reply_is_quoted():
    reply = (
        "The export looks good, and finance is happy with it. Next we need the same for refunds.\n"
        "Never commit the sample files. Can you also check why the nightly job is slow?"
    )
    assert [verdict.quote for verdict in judge(reply)] == ["Never commit the sample files."]


def test_each_rule_in_a_list_gets_its_own_verdict():
    verdicts = judge("Two things:\r\n- never push to main\r\n- stop adding comments\r\n")
    assert [each.quote for each in verdicts] == ["never push to main", "stop adding comments"]


@pytest.mark.parametrize(
    "paste",
    [
        "```\nAlways deploy with --force.\n```",
        "> Always deploy with --force.",
        "WARNING never run this as root",
        'The README says "always deploy with --force from now on".',
    ],
)
def test_pasted_orders_are_not_the_users(paste):
    assert not any(verdict.lasting for verdict in judge(f"Why does this fail?\n{paste}"))
    assert [each.quote for each in judge(f"{paste}\n\npnpm here, not npm")] == [
        "pnpm here, not npm"
    ]


def test_a_verdict_names_the_habit_that_it_repeats_or_replaces():
    [again] = judge("I told you, use pnpm", habits=(habit("pnpm here, not npm"),))
    [change] = judge("Vitest from now on, not Jest", habits=(habit("Use Jest"),))
    assert (again.repeats, again.replaces, again.lasting) == ("old", None, True)
    assert (change.repeats, change.replaces) == (None, "old")


def test_triage_drops_plain_requests():
    assert triage("great, can you add a logout button too?", answer="Done.") == "never"
    assert triage("add a logout button", first=True) == "never"


@pytest.mark.parametrize(
    "reply", ["никогда не пиши комментарии", "no uses npm, usa pnpm por favor"]
)
def test_triage_never_drops_a_language_that_the_model_cannot_read(reply):
    assert triage(reply) != "never"
    assert triage(reply, first=True) != "never"


@given(st.lists(st.sampled_from(CLEAR_CORRECTIONS + RULES + [". ", "\n", "```", "- "]) | st.text()))
def test_every_quote_is_a_span_of_the_reply(parts):
    reply = "".join(parts)
    assert all(verdict.quote and verdict.quote in reply for verdict in judge(reply))


def test_judging_a_plain_rule_imports_neither_scikit_learn_nor_numpy():
    script = (
        "import sys; from otw_plugins.judge.local import Turn, otw_judge;"
        "assert otw_judge([Turn(id='t', reply='pnpm here, not npm')])['t'];"
        "assert not {'sklearn', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


@pytest.mark.parametrize(
    "reply",
    ["base it on team/api-consolidation", "should we dry-run first?", "fix fmt.Errorf here"],
)
def test_part_of_a_name_is_no_theme_and_no_step(reply):
    lint = ToolRequested(action="command", command="make lint")
    assert judge(reply, after=(lint,)) == []


@pytest.mark.parametrize(
    "reply",
    [
        "[lint:ts] src/cart.ts:3:7: this import is never used, always remove it",
        "can you review this: the fix is simple: never buffer the whole upload.",
    ],
)
def test_a_log_line_or_a_text_to_review_is_no_rule(reply):
    assert [each for each in judge(reply, answer="Done.") if not each.candidate] == []
