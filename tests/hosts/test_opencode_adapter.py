import pytest

from otw.api import FileChange, PromptSubmitted
from otw_hostadapters.opencode.adapter import otw_parse
from otw_hostadapters.opencode.calls import FEEDBACK_MARK
from support.payloads import captured


def parse(name, **changes):
    return otw_parse(captured("opencode", name, **changes))[-1]


@pytest.mark.parametrize(
    ("name", "changes", "fields"),
    [
        ("chat.message", {}, {"text": "hello there"}),
        ("chat.message", {"queued": True}, {"text": "hello there", "via": "queued"}),
        ("chat.message", {"command": {"arguments": "it"}}, {"text": "it", "via": "command"}),
        ("chat.message", {"command": {"arguments": ""}}, {"via": "command", "automated": True}),
        ("chat.message-file-reference", {}, {"text": "hello @notes.txt  there"}),
        ("chat.message-run-quoted", {"headless": True}, {"text": "add zod", "headless": True}),
        ("chat.message-run-quoted", {}, {"text": '"add zod"'}),
        ("chat.message-stop-sent-back", {}, {"automated": True}),
        ("chat.message-subagent", {}, {"text": "SUBTASK look around", "automated": True}),
    ],
)
def test_a_prompt_is_what_the_user_typed(name, changes, fields):
    assert parse(name, **changes).event == PromptSubmitted(**fields)


@pytest.mark.parametrize(
    ("tool", "change"),
    [
        ("apply_patch", FileChange(path="p.py", added="print(1)")),
        ("write", FileChange(path="new.py", added="print(1)\n")),
        ("edit", FileChange(path="app.py", added="x = 2", removed="x = 1")),
    ],
)
def test_each_way_to_write_names_its_change(tool, change):
    [found] = parse(f"tool.execute.before-{tool}").event.changes
    assert found.path.endswith(change.path)
    assert found.replace(path=change.path) == change


def test_an_mcp_tool_belongs_to_the_longest_server_name_that_fits():
    call = parse("tool.execute.before-bash", tool="my_hub_merge_pr", servers=["my", "my_hub"]).event
    assert (call.action, call.tool) == ("mcp", "mcp__my_hub__merge_pr")


def test_a_rejection_counts_only_with_words():
    assert not isinstance(parse("tool.error-rejected").event, PromptSubmitted)
    event = parse("tool.error-rejected", error=f"{FEEDBACK_MARK}use pnpm").event
    assert (event.text, event.via) == ("use pnpm", "feedback")


@pytest.mark.parametrize(
    ("error", "outcome"),
    [("", "done"), ("MessageAbortedError", "interrupted"), ("APIError", "failed")],
)
def test_a_turn_ends_as_its_error_says(error, outcome):
    assert parse("session.idle", error=error).event.outcome == outcome


def test_a_stop_is_not_sent_back_where_the_host_exits_first():
    assert "send_back" in parse("session.idle").accepts
    assert parse("session.idle", headless=True).accepts == ()
