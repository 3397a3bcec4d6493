import json
from os.path import normpath

import pytest

from otw.api import (
    Context,
    FileChange,
    HostOther,
    PromptSubmitted,
    Reply,
    ToolFinished,
    TurnEnded,
    WindowOpened,
)
from otw_hostadapters.claude.adapter import otw_format, otw_parse
from support.payloads import captured, captured_names

ON_PROMPT = ("context", "answer", "notice")
ON_STOP = ("send_back", "notice")
CART = normpath("/home/me/shop/src/cart.py")


def parse(name, env=None, **changes):
    return otw_parse(captured("claude", name, **changes), Context(env=env or {}))


def worded(name, reply, env=None):
    return json.loads(otw_format(captured("claude", name), reply, Context(env=env or {})))


def version(number):
    return {"AI_AGENT": f"claude-code_2-1-{number}_harness"}


@pytest.mark.parametrize(
    ("name", "event", "accepts"),
    [
        ("session-start-startup", WindowOpened(source="startup"), ("notice",)),
        ("session-start-resume", WindowOpened(source="resume"), ("notice",)),
        ("session-start-fork", WindowOpened(source="fork"), ("notice",)),
        ("session-start-clear", WindowOpened(source="clear"), ("notice",)),
        ("session-start-compact", WindowOpened(source="compact"), ("context", "notice")),
        ("subagent-start", WindowOpened(source="subagent"), ("context",)),
        ("prompt-typed", PromptSubmitted(text="add zod"), ON_PROMPT),
        ("stop", TurnEnded(answer="Understood: pnpm."), ON_STOP),
        ("stop-after-block", TurnEnded(answer="Tests pass.", continued=True), ON_STOP),
        ("stop-failure-rate-limit", TurnEnded(outcome="failed"), ()),
        ("interrupt-escape", TurnEnded(outcome="interrupted"), ()),
        ("post-tool-failure", ToolFinished(call="toolu_9e820b7b9dc3", failed=True), ()),
        ("post-tool-output-looks-like-feedback", ToolFinished(call="toolu_f90fe43974d6"), ()),
        ("batch-response-blocks", HostOther(name="PostToolBatch"), ()),
        ("subagent-stop-compaction", HostOther(name="SubagentStop"), ()),
        ("prompt-expansion", HostOther(name="UserPromptExpansion"), ()),
    ],
)
def test_a_payload_becomes_its_event(name, event, accepts):
    [seen] = parse(name)
    assert (seen.event, seen.accepts) == (event, accepts)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("bash", {"action": "command", "command": "npm install zod"}),
        ("monitor", {"action": "command", "command": "echo hi"}),
        ("write", {"changes": (FileChange(path=CART, added="def total():\n    return 0\n"),)}),
        ("agent-no-model", {"action": "subagent", "model": "", "agent_type": "", "fork": False}),
        ("agent-with-model", {"model": "haiku", "agent_type": ""}),
        ("agent-named-type", {"agent_type": "Explore"}),
        ("agent-fork", {"agent_type": "", "fork": True}),
    ],
)
def test_a_call_says_what_it_does(name, fields):
    [seen] = parse(f"pre-tool-{name}")
    assert {field: getattr(seen.event, field) for field in fields} == fields
    assert seen.key == seen.event.call != ""
    assert seen.accepts == (*ON_STOP, "context", "ask")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Edit", {"file_path": "cart.py", "old_string": "a", "new_string": "b"}),
        ("MultiEdit", {"file_path": CART, "edits": [{"old_string": "a", "new_string": "b"}]}),
        ("NotebookEdit", {"notebook_path": "./cart.py", "old_string": "a", "new_source": "b"}),
    ],
)
def test_an_edit_has_an_absolute_path(tool, arguments):
    [seen] = parse("pre-tool-edit", tool_name=tool, tool_input=arguments)
    assert seen.event.changes == (FileChange(path=CART, added="b", removed="a"),)


def test_an_mcp_call_keeps_its_name():
    [seen] = parse("pre-tool-bash", tool_name="mcp__github__merge")
    assert (seen.event.action, seen.event.tool) == ("mcp", "mcp__github__merge")


def test_the_project_stays_where_the_session_began(tmp_path):
    assert parse("pre-tool-bash", {"CLAUDE_PROJECT_DIR": str(tmp_path)})[0].cwd == str(tmp_path)
    assert parse("pre-tool-bash", cwd="src")[0].cwd == ""


@pytest.mark.parametrize(
    ("typed", "event"),
    [
        ("/ship 1.2, and be brief", PromptSubmitted(text="1.2, and be brief", via="command")),
        ("/kit:ship-it\nnever force", PromptSubmitted(text="never force", via="command")),
        ("/ship", PromptSubmitted(via="command", automated=True)),
        ("/src/app.py is wrong", PromptSubmitted(text="/src/app.py is wrong")),
        ("/notes.md is wrong", PromptSubmitted(text="/notes.md is wrong")),
        ("/tmp is not for builds", PromptSubmitted(text="/tmp is not for builds")),
        ("// no such comments", PromptSubmitted(text="// no such comments")),
        ("/", PromptSubmitted(text="/")),
    ],
)
def test_only_the_arguments_of_a_slash_command_are_the_users_words(typed, event):
    assert parse("prompt-typed", prompt=typed)[0].event == event


def test_a_slash_commands_arguments_are_never_a_chat_command():
    assert "answer" not in parse("prompt-typed", prompt="/explain otw undo")[0].accepts


def test_a_queued_message_is_not_a_copy_of_its_turns_prompt():
    [first], [queued] = parse("prompt-before-queued"), parse("prompt-queued-mid-turn")
    assert first.turn == queued.turn
    assert first.key != queued.key


@pytest.mark.parametrize(
    ("entry", "headless"),
    [("sdk-cli", True), ("sdk-ts", True), ("cli", False), ("claude-vscode", False)],
)
def test_a_run_without_a_terminal_is_headless(entry, headless):
    [seen] = parse("prompt-print-mode", {"CLAUDE_CODE_ENTRYPOINT": entry})
    assert seen.event.headless is headless


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("rejected-with-feedback", "pnpm here, not npm"),
        ("one-of-two-rejected", "use the logging module, never print"),
        ("subagent-rejected-with-feedback", "use make clean, never rm -rf"),
    ],
)
def test_feedback_names_its_call_and_the_transcript_that_can_confirm_it(name, words):
    [seen] = parse(f"batch-{name}")
    assert (seen.event.text, seen.event.via, seen.accepts) == (words, "feedback", ())
    assert seen.key == f"feedback:{seen.event.call}"
    own_file = f"agent-{seen.agent}.jsonl" if seen.agent else f"{seen.session}.jsonl"
    assert seen.transcript.endswith(own_file)


def test_a_rejected_plan_comes_before_its_feedback():
    plan, reply = parse("batch-plan-rejected-with-feedback")
    assert "Redux" in plan.event.command
    assert reply.event.text == "no Redux in this project, use plain state"


@pytest.mark.parametrize(
    ("answer", "several", "note", "words"),
    [
        ("neither, we use ruff", False, "", ["neither, we use ruff"]),
        ("black", False, "", []),
        ("black", False, "and never ask again", ["and never ask again"]),
        ("black, but only in src", False, "", ["black, but only in src"]),
        ("yapf, black", True, "", []),
        ("yapf, black, and ruff too", True, "", ["and ruff too"]),
    ],
)
def test_a_preset_option_is_not_the_users_words(answer, several, note, words):
    options = [{"label": "black"}, {"label": "yapf"}]
    response = {
        "questions": [{"question": "Which?", "options": options, "multiSelect": several}],
        "answers": {"Which?": answer},
        "annotations": {"Which?": {"notes": note}},
    }
    _, *answers = parse("post-tool-question-answered", tool_response=response)
    assert [seen.event.text for seen in answers] == words


def test_a_stop_lists_the_prompts_that_the_host_will_send_itself():
    [stop], [prompt] = parse("stop-with-session-crons"), parse("prompt-scheduled")
    assert stop.event.scheduled == (prompt.event.text,)


CURSOR = {"hook_event_name": "preToolUse", "conversation_id": "c", "cursor_version": "3.9"}


@pytest.mark.parametrize(
    "payload",
    [
        CURSOR,
        *(captured("claude-on-copilot", name) for name in captured_names("claude-on-copilot")),
    ],
)
def test_another_hosts_payload_is_left_to_its_own_adapter(payload):
    assert otw_parse(payload, Context(env={})) == []
    assert otw_format(payload, Reply(), Context(env={})) == "{}"


def test_an_answered_prompt_is_kept_from_the_model():
    assert worded("prompt-typed", Reply(answer="Undone.")) == {
        "decision": "block",
        "reason": "Undone.",
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": True},
    }


def test_a_notice_on_a_call_decides_no_permission():
    assert worded("pre-tool-bash", Reply(notice="Saved.")) == {"systemMessage": "Saved."}


@pytest.mark.parametrize(
    ("mode", "env", "asks"),
    [
        ("default", {}, True),
        ("bypassPermissions", {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, False),
        ("default", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        ("dontAsk", {}, False),
        ("auto", version(210), False),
        ("auto", version(211), True),
    ],
)
def test_the_user_is_asked_only_where_a_dialog_opens(mode, env, asks):
    assert ("ask" in parse("pre-tool-bash", env, permission_mode=mode)[0].accepts) is asks


@pytest.mark.parametrize(
    ("env", "blocks"), [({}, True), (version(162), True), (version(163), False)]
)
def test_a_stop_is_sent_back_as_context_where_the_version_takes_that(env, blocks):
    output = worded("stop", Reply(send_back="Test first."), env)
    as_context = {"hookEventName": "Stop", "additionalContext": "Test first."}
    as_block = {"decision": "block", "reason": "Test first."}
    assert output == (as_block if blocks else {"hookSpecificOutput": as_context})


@pytest.mark.parametrize("name", ["batch-denied-by-hook", "batch-invalid-edit"])
def test_a_call_that_never_ran_has_failed(name):
    assert parse(name)[0].event.failed


def test_with_no_terminal_output_cannot_pass_for_feedback():
    headless = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    [seen] = parse("batch-output-looks-like-feedback", headless)
    assert seen.event == HostOther(name="PostToolBatch")
