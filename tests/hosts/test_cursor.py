"""Cursor through the real hook. The payloads are model-written from its docs, not captured."""

import json

import pytest

from otw.api import Context
from otw_hostadapters.cursor.adapter import otw_parse

QUOTE = "pnpm here, not npm"
NPM = {"on": "command", "starts": ["npm install"]}


@pytest.fixture
def fire(sandbox):
    def fire(event, host="cursor", **fields):
        payload = {
            "hook_event_name": event,
            "conversation_id": "c1",
            "generation_id": "g1",
            "cursor_version": "3.20.17",
            "workspace_roots": [str(sandbox.project)],
            "user_email": "ana@example.com",
            "transcript_path": None,
        } | fields
        return json.loads(sandbox.hook(host, json.dumps(payload).encode("utf-8-sig")))

    return fire


def teach(sandbox, check):
    record = json.dumps({"quote": QUOTE, "check": check})
    sandbox.run("import", "-", "--cwd", sandbox.project, stdin=record)


def test_a_correction_comes_back_when_the_next_conversation_starts(sandbox, fire):
    fire("beforeSubmitPrompt", prompt="add zod")
    fire("afterAgentResponse", text="I installed zod with npm.")
    assert fire("stop", status="completed", loop_count=0) == {}
    fire("beforeSubmitPrompt", prompt=f"No, always use {QUOTE}", generation_id="g2")
    sandbox.run("work")

    assert QUOTE in fire("sessionStart", conversation_id="c2")["additional_context"]
    assert fire("beforeSubmitPrompt", prompt="hello", conversation_id="c2") == {"continue": True}
    assert "ana@example.com" not in sandbox.run("log", "--json")


def test_a_call_is_sent_back_once_though_claude_codes_hook_fires_too(sandbox, fire):
    teach(sandbox, NPM)
    call = {"tool_name": "Shell", "tool_input": {"command": "npm install zod"}, "cwd": ""}
    assert fire("preToolUse", host="claude", tool_use_id="1", **call) == {}
    assert sandbox.hook("", call) == "{}"  # As that hook runs where its `args` are dropped.
    denied = fire("preToolUse", tool_use_id="1", **call)
    assert denied["permission"] == "deny"
    assert QUOTE in denied["user_message"]
    assert fire("preToolUse", tool_use_id="2", **call) == {}


def test_an_edit_answers_only_for_the_lines_that_it_adds(sandbox, fire):
    teach(sandbox, {"on": "file", "paths": ["*.py"], "contains": ["print("]})
    (sandbox.project / "app.py").write_bytes(b"\xef\xbb\xbfprint(1)\r\n")

    def write(content):
        arguments = {"file_path": "app.py", "content": content}
        return fire("preToolUse", tool_name="Write", tool_input=arguments)

    assert write("print(1)\nx = 2\n") == {}
    assert write("print(1)\nprint(2)\n")["permission"] == "deny"


@pytest.mark.parametrize(("status", "sent_back"), [("completed", True), ("aborted", False)])
def test_only_a_completed_turn_is_sent_back(sandbox, fire, status, sent_back):
    teach(sandbox, {"on": "finish", "paths": ["*.py"], "unless": ["pytest"]})
    fire("preToolUse", tool_name="Write", tool_input={"file_path": "a.py", "content": "x"})
    assert ("followup_message" in fire("stop", status=status, loop_count=0)) is sent_back


def test_a_chat_command_stops_the_prompt(fire):
    reply = fire("beforeSubmitPrompt", prompt=f"otw remember: {QUOTE}")
    assert reply["continue"] is False
    assert QUOTE in reply["user_message"]


def test_with_no_workspace_there_is_no_project():
    payload = {"hook_event_name": "stop", "conversation_id": "c", "workspace_roots": []}
    assert otw_parse(payload, Context(env={}))[0].cwd == ""


def test_a_command_writes_where_it_runs(sandbox, fire):
    teach(sandbox, {"on": "file", "paths": ["gen/**"]})

    def run(**place):
        arguments = {"command": "echo x > api.ts", **place}
        return fire("preToolUse", tool_name="Shell", tool_input=arguments)

    assert run() == {}
    assert run(working_directory="gen")["permission"] == "deny"
