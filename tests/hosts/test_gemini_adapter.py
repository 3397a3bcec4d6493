import json

import pytest

from otw.api import FileChange, PromptSubmitted, Reply, TurnEnded, WindowOpened
from otw_hostadapters.gemini.adapter import otw_format, otw_parse
from support.payloads import captured

ANSWER = {"id": "a", "type": "gemini", "content": "Done."}
RESUMED = {"$set": {"sessionId": "s"}}


def events(name, **changes):
    return [seen.event for seen in otw_parse(captured("gemini", name, **changes))]


@pytest.fixture
def submit(tmp_path):
    def submit(prompt, typed=None, transcript=()):
        chat = tmp_path / "chats" / "session.jsonl"
        chat.parent.mkdir(exist_ok=True)
        chat.write_text("".join(json.dumps(x, separators=(",", ":")) + "\n" for x in transcript))
        log = [{"sessionId": "s", "message": typed}] * (typed is not None)
        log.append({"sessionId": "another", "message": "/help {"})
        (tmp_path / "logs.json").write_text(json.dumps(log, indent=2))
        changes = {"prompt": prompt, "session_id": "s", "transcript_path": str(chat)}
        return otw_parse(captured("gemini", "BeforeAgent", **changes))

    return submit


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("BeforeAgent", "no, pnpm here, not npm"),
        ("BeforeAgent-file-reference", "hello @notes.txt there"),
        ("BeforeAgent-headless-prefix", "add zod"),
    ],
)
def test_a_prompt_loses_what_the_host_added(name, words):
    assert [event.text for event in events(name)] == [words]


@pytest.mark.parametrize(
    ("prompt", "typed", "transcript", "fields"),
    [
        ("add zod", "add zod", [ANSWER], {}),
        ("add zod", None, [ANSWER], {"headless": True}),
        ("/tmp is full", "/tmp is full", [], {}),
        ("see @src/a.py", "see @a.py", [ANSWER], {}),
        ("Audit the cart", "/audit the cart", [], {"text": "the cart", "via": "command"}),
        ("Never guess.", "/init", [], {"text": "", "via": "command", "automated": True}),
        ("Never skip the linter", "add zod", [ANSWER], {"automated": True}),
        ("no, use pnpm", "add zod", [ANSWER, RESUMED], {}),
    ],
)
def test_a_prompt_is_held_against_what_was_typed(submit, prompt, typed, transcript, fields):
    [seen] = submit(prompt, typed, transcript)
    assert seen.event == PromptSubmitted(**{"text": prompt} | fields)


def test_each_compaction_opens_one_window_and_no_message_can_imitate_one(submit):
    first, second = ({"$patch": {"removeIds": [name * 36]}} for name in "ab")
    opened, _ = submit("go on", transcript=[first])
    assert opened.event == WindowOpened(source="compact")
    assert submit("go on", transcript=[first, ANSWER])[0].key == opened.key
    assert submit("go on", transcript=[first, second])[0].key != opened.key
    quoted = ANSWER | {"content": json.dumps(first, separators=(",", ":"))}
    assert len(submit("go on", transcript=[quoted])) == 1
    assert not isinstance(events("PreCompress-auto")[0], WindowOpened)


def test_calls_are_read_by_what_they_do():
    [edit] = events("BeforeTool-replace", cwd="")
    assert edit.changes == (FileChange(path="app.py", added="x = 2", removed="x = 1"),)
    assert events("BeforeTool-shell")[0].command == "touch made"
    assert events("BeforeTool-invoke_agent")[0].action == "other"
    server = {"server_name": "my_hub", "tool_name": "merge_pr"}
    [mcp] = events("BeforeTool-shell", tool_name="mcp_my_hub_merge_pr", mcp_context=server)
    assert (mcp.action, mcp.tool) == ("mcp", "mcp__my_hub__merge_pr")


def test_feedback_on_a_plan_counts_and_a_commands_output_does_not():
    feedback = PromptSubmitted(text="pnpm here, not npm", via="feedback")
    assert feedback in events("AfterTool-plan-rejected")
    assert feedback not in events("AfterTool-plan-rejected", tool_name="run_shell_command")


def test_only_what_was_typed_counts_in_an_answer():
    asked = {"questions": [{"options": [{"label": "npm"}]}] * 2 + [{"type": "yesno"}]}
    result = {"llmContent": json.dumps({"answers": {"0": "npm", "1": "never yarn", "2": "No"}})}
    found = events("AfterTool-shell", tool_name="ask_user", tool_input=asked, tool_response=result)
    assert found[-1] == PromptSubmitted(text="never yarn", via="answer")


def test_a_stop_says_whether_it_was_sent_back_before():
    assert events("AfterAgent") == [TurnEnded(answer="OK")]
    assert events("AfterAgent-second-stop")[0].continued


def test_the_neutral_reply_is_an_empty_object():
    assert otw_format({}, Reply()) == "{}"
