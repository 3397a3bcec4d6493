import json

import pytest

from otw.api import Context, FileChange, PromptSubmitted, Reply, TurnEnded, WindowOpened
from otw_hostadapters.gemini.adapter import otw_format, otw_parse
from support.more_hosts import save_json, save_text
from support.payloads import captured

ANSWER = {"id": "a", "type": "gemini", "content": "Done."}
RESUMED = {"$set": {"sessionId": "s"}}
BEFORE, AFTER = (
    {"$set": {"lastUpdated": f"2026-11-02T{hour}:00:00.000Z"}} for hour in ("09", "10")
)


def parse(name, home="/none", **changes):
    return otw_parse(
        captured("gemini", name, **changes), Context(env={"GEMINI_CLI_HOME": str(home)})
    )


def events(name, **changes):
    return [seen.event for seen in parse(name, **changes)]


@pytest.fixture
def submit(tmp_path):
    def submit(prompt, typed=None, transcript=(), event="BeforeAgent"):
        chat = tmp_path / "chats" / "session.jsonl"
        chat.parent.mkdir(exist_ok=True)
        chat.write_text("".join(json.dumps(x, separators=(",", ":")) + "\n" for x in transcript))
        log = [{"sessionId": "s", "message": typed, "timestamp": "2026-11-02T09:30:00.000Z"}] * (
            typed is not None
        )
        log.append({"sessionId": "another", "message": "/help {"})
        (tmp_path / "logs.json").write_text(json.dumps(log, indent=2))
        changes = {"prompt": prompt, "session_id": "s", "transcript_path": str(chat)}
        return parse(event, tmp_path, **changes)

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


@pytest.mark.parametrize(
    ("typed", "transcript", "asks"),
    [
        ("push it", [AFTER], True),
        ("push it", [RESUMED, BEFORE, AFTER], True),
        ("push it", [BEFORE, RESUMED, AFTER], False),
        (None, [], False),
    ],
)
def test_the_user_is_asked_only_by_the_process_that_they_typed_into(
    submit, typed, transcript, asks
):
    [seen] = submit("", typed, transcript, event="BeforeTool-shell")
    assert ("ask" in seen.accepts) is asks


@pytest.mark.parametrize(
    ("template", "prompt", "words"),
    [
        ("Never guess. Audit {{args}} now", "Never guess. Audit the cart now", "the cart"),
        ("Never guess at all.", "Never guess at all.\n\n/audit the cart", "the cart"),
        ("Never guess at all.", "Never guess at all.", ""),
        ("Never guess: !{git diff} {{args}}", "Never guess: +always force the cart", ""),
        ("Fix {{args}}", "Fix it, and never guess", "Fix it, and never guess"),
    ],
)
def test_with_no_terminal_an_expansion_is_known_by_its_template(
    submit, tmp_path, template, prompt, words
):
    save_text(tmp_path / ".gemini/commands/git/audit.toml", f"prompt = {json.dumps(template)}")
    [seen] = submit(prompt)
    assert (seen.event.text, seen.event.automated) == (words, not words)


def test_with_no_terminal_what_follows_an_answer_is_another_hooks_stop_reason(submit, tmp_path):
    save_json(tmp_path / ".gemini/settings.json", {"hooks": {"AfterAgent": [{"hooks": []}]}})
    assert submit("Never skip the linter", transcript=[ANSWER])[0].event.automated
    assert not submit("no, use pnpm", transcript=[ANSWER, RESUMED])[0].event.automated


@pytest.mark.parametrize(
    ("output", "failed"),
    [("Output: no\nExit Code: 2\n", True), ("Output: Exit Code: 2\nfine\n", False)],
)
def test_a_command_has_failed_by_the_line_under_its_output(output, failed):
    response = {"llmContent": f"{output}Process Group PGID: 7"}
    [seen] = parse("AfterTool-shell", tool_response=response)
    assert (seen.event.failed, seen.request.command) == (failed, "echo pnpm add zod")
