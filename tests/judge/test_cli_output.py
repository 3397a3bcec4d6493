"""What the `claude` and `codex` judges make of each thing that their CLI may print."""

import json
from pathlib import Path

import pytest

from otw.api import Context, Turn, Unavailable, Verdict
from otw_hostadapters.claude import judge as claude
from otw_hostadapters.codex import judge as codex
from otw_hostadapters.running.cli_judge import CALL_SECONDS, call_seconds, failure
from support.stand_in import stand_in
from support.verdicts import answer, verdict

CAPTURED = Path(__file__).parent / "captured"
QUOTE = "pnpm here, not npm"
TURNS = [Turn(id="turn", reply=QUOTE)]
ANSWER = answer([verdict(QUOTE)])
FOUND = {"turn": [Verdict(quote=QUOTE, kind="tooling")]}

each_judge = pytest.mark.parametrize(("name", "judge"), [("claude", claude), ("codex", codex)])


def captured(name):
    return json.loads((CAPTURED / f"{name}.json").read_text(encoding="utf-8"))


def message(text):
    return json.dumps({"type": "item.completed", "item": {"type": "agent_message", "text": text}})


@pytest.fixture
def printing(tmp_path):
    def install(name, stdout="", stderr="", status=0):
        source = f"print({stdout!r}); print({stderr!r}, file=sys.stderr); sys.exit({status})"
        return Context(env=stand_in(tmp_path, name, source))

    return install


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("bad-key", "logged-out"),
        ("logged-out", "logged-out"),
        ("no-credit", "no-credit"),
        ("no-structured-output", "bad-answer"),
        ("overloaded", "rate-limited"),
        ("rate-limit", "rate-limited"),
        ("schema-mismatch", "bad-answer"),
        ("unknown-model", "unknown-model"),
        ("unreachable", "unreachable"),
        ("usage-limit", "rate-limited"),
    ],
)
def test_each_failure_of_claude_has_a_fixed_reason(printing, name, reason):
    result = captured(name)
    context = printing("claude", json.dumps(result), status=int(result["is_error"]))
    with pytest.raises(Unavailable, match=f"^{reason}$"):
        claude.otw_judge(TURNS, None, "", context)


@pytest.mark.parametrize(
    "result",
    [
        captured("ok") | {"structured_output": ANSWER},
        captured("no-structured-output") | {"result": f"```json\n{json.dumps(ANSWER)}\n```"},
    ],
    ids=["structured", "fenced"],
)
def test_claudes_answer_is_read_past_a_wrappers_chatter(printing, result):
    context = printing("claude", f"[mise] using node 22\r\n{json.dumps(result)}\r\n")
    assert claude.otw_judge(TURNS, None, "", context) == FOUND
    assert context.tokens == result["usage"]["input_tokens"] + result["usage"]["output_tokens"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("unexpected status 401 Unauthorized: bad key", "logged-out"),
        ("exceeded retry limit, last status: 429 Too Many Requests", "rate-limited"),
        ("You’ve hit your usage limit. Try again later.", "rate-limited"),
        ("Quota exceeded. Check your plan and billing details.", "no-credit"),
        ("We’re currently experiencing high demand", "rate-limited"),
        ("Connection failed: error sending request", "unreachable"),
        ('{"detail":"The \'x\' model is not supported with this account."}', "unknown-model"),
        (f"something new about {QUOTE}", "failed"),
    ],
)
def test_each_failure_of_codex_has_a_fixed_reason(text, reason):
    assert failure(text).args == (reason,)


def test_codexs_last_message_is_its_answer_despite_warnings(printing):
    warning = json.dumps({"type": "error", "message": "Reconnecting: connection lost"})
    context = printing("codex", "\n".join([message("Hm."), warning, message(json.dumps(ANSWER))]))
    assert codex.otw_judge(TURNS, None, "", context) == FOUND


def test_codex_is_never_run_with_its_hooks_on(tmp_path):
    source = f"""
    if "hooks" in sys.argv:
        sys.exit("Error: Unknown feature flag: hooks")
    print({message(json.dumps(ANSWER))!r})
    """
    with pytest.raises(Unavailable, match="failed"):
        codex.otw_judge(TURNS, None, "", Context(env=stand_in(tmp_path, "codex", source)))


@each_judge
@pytest.mark.parametrize(("status", "reason"), [(0, "bad-answer"), (1, "failed")])
def test_output_of_an_unknown_shape_is_no_verdict(printing, name, judge, status, reason):
    with pytest.raises(Unavailable, match=reason):
        judge.otw_judge(TURNS, None, "", printing(name, "Your quota is used up", status=status))


@each_judge
def test_users_text_goes_by_stdin_alone(tmp_path, name, judge):
    source = f"""
    names = [os.path.join(at, name) for at, _, names in os.walk("..") for name in names]
    files = [open(name, encoding="utf-8").read() for name in names]
    with open({str(tmp_path / "seen")!r}, "w") as seen:
        json.dump([sys.stdin.read(), [sys.argv, dict(os.environ), files]], seen)
    """
    with pytest.raises(Unavailable):
        judge.otw_judge(TURNS, None, "", Context(env=stand_in(tmp_path, name, source)))
    stdin, elsewhere = json.loads((tmp_path / "seen").read_text())
    assert QUOTE in stdin
    assert QUOTE not in str(elsewhere)


@each_judge
def test_a_judge_is_ready_once_its_cli_is_on_the_path(tmp_path, name, judge):
    context = Context(env=stand_in(tmp_path, "other", ""))
    assert judge.otw_judge_ready("", context) is False
    assert [found.status for found in judge.otw_diagnose(context)] == ["warn"]
    with pytest.raises(Unavailable, match="not-installed"):
        judge.otw_judge(TURNS, None, "", context)

    stand_in(tmp_path, name, "")
    assert judge.otw_judge_ready("", context) is True


@pytest.mark.parametrize("timeout", ["30", True, 0, -1, float("nan"), float("inf"), None])
def test_an_unusable_timeout_leaves_the_usual_deadline(timeout):
    assert call_seconds(Context(settings={"timeout": timeout})) == CALL_SECONDS
