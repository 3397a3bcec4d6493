import json
from os.path import normpath
from pathlib import Path

import pytest

from otw.api import (
    Context,
    FileChange,
    HostOther,
    Model,
    PromptSubmitted,
    Reply,
    ToolFinished,
    TurnEnded,
    WindowOpened,
)
from otw_hostadapters.codex.adapter import otw_format, otw_models, otw_parse
from support.history import CAPTURED
from support.payloads import captured

ON_PROMPT = ("context", "answer", "notice")
ON_STOP = ("send_back", "notice")
CATALOG = json.loads(Path(__file__).with_name("models_cache.json").read_bytes())["models"]


def parse(name, **changes):
    return otw_parse(captured("codex", name, **changes), Context(env={"CODEX_HOME": "/none"}))


def change(path, added="", removed=""):
    return FileChange(path=normpath(f"/home/me/shop/{path}"), added=added, removed=removed)


@pytest.mark.parametrize(
    ("name", "event", "accepts"),
    [
        ("session-start", WindowOpened(source="startup"), ("notice",)),
        ("session-start-compact", WindowOpened(source="compact"), ("context", "notice")),
        ("subagent-start", WindowOpened(source="subagent"), ("context",)),
        ("post-compact", HostOther(name="PostCompact"), ()),
        ("post-compact-in-subagent", WindowOpened(source="compact"), ()),
        ("prompt-correction", PromptSubmitted(text="pnpm here, not npm"), ON_PROMPT),
        ("prompt-subagent-v1", PromptSubmitted(text="List every file", automated=True), ON_PROMPT),
        (
            "prompt-question-reply",
            PromptSubmitted(text="neither, we always use pnpm", via="answer"),
            ON_PROMPT,
        ),
        ("stop-plan", TurnEnded(), ON_STOP),
        ("stop-after-block", TurnEnded(answer="The tests pass.", continued=True), ON_STOP),
        ("interrupt", TurnEnded(outcome="interrupted"), ()),
        ("session-end", HostOther(name="SessionEnd"), ()),
    ],
)
def test_a_payload_becomes_its_event(name, event, accepts):
    [seen] = parse(name)
    assert (seen.event, seen.accepts) == (event, accepts)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("bash", {"action": "command", "command": "npm install dayjs"}),
        ("spawn", {"action": "subagent", "model": "", "effort": "", "fork": False}),
        ("spawn-v1", {"action": "subagent", "fork": False}),
        ("spawn-with-model", {"model": "gpt-6-luna", "effort": "low", "fork": False}),
        ("spawn-agent-type", {"agent_type": "reviewer"}),
        ("apply-patch-nested", {"action": "write", "changes": (change("b.py", "print(1)"),)}),
    ],
)
def test_a_call_says_what_it_does(name, fields):
    [seen] = parse(f"pre-tool-{name}")
    assert {field: getattr(seen.event, field) for field in fields} == fields
    assert seen.accepts == (*ON_STOP, "context")


@pytest.mark.parametrize("arguments", [{"fork_turns": "all"}, {"fork_context": True}])
def test_a_fork_that_is_asked_for_is_explicit(arguments):
    assert parse("pre-tool-spawn", tool_input=arguments)[0].event.fork


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_patch_lists_every_file_that_it_touches(newline):
    patch = captured("codex", "pre-tool-apply-patch")["tool_input"]["command"]
    [seen] = parse("pre-tool-apply-patch", tool_input={"command": patch.replace("\n", newline)})
    assert seen.event.changes == (
        change("src/date.py", 'print("today")'),
        change("app.py"),
        change("main.py", "x = 2", "x = 1"),
        change("old.txt"),
    )


def test_a_header_among_a_files_lines_starts_no_new_file():
    patch = "*** Update File: a.md\n@@\n *** Add File: b\n+*** Add File: c\n*** End Patch"
    [seen] = parse("pre-tool-apply-patch", tool_input={"command": patch})
    assert seen.event.changes == (change("a.md", "*** Add File: c"),)


def test_a_subagents_call_can_carry_its_brief():
    assert "context" in parse("pre-tool-bash-in-subagent")[0].accepts


def test_only_the_note_on_a_question_is_the_users_words():
    _, answer = parse("post-tool-question-note")
    assert (answer.event.text, answer.event.via) == ("neither, we always use pnpm", "answer")
    assert answer.key == "answer:call_c9a5794cc9cb"
    assert len(parse("post-tool-question-note", tool_name="Bash")) == 1


@pytest.mark.parametrize(
    ("first_line", "headless"),
    [
        ('{"payload": {"source": "exec"}}\n', True),
        ('{"payload": {"source": "cli"}}\n{"payload": {"source": "exec"}}\n', False),
        ('{"payload": {"source": {"subagent": "review"}}}\n', False),
        ('{"payload": {"sour', False),
    ],
)
def test_the_rollouts_first_line_tells_a_headless_run(first_line, headless, tmp_path):
    rollout = tmp_path / "rollout.jsonl"
    rollout.write_text(first_line)
    assert parse("prompt", transcript_path=str(rollout))[0].event.headless is headless


def test_a_run_that_keeps_no_rollout_is_headless():
    assert parse("prompt", transcript_path=None)[0].event.headless


def test_a_refusal_is_also_sent_as_context_which_no_script_can_catch():
    output = otw_format(captured("codex", "pre-tool-bash"), Reply(send_back="pnpm here"))
    assert json.loads(output)["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "pnpm here",
        "additionalContext": "pnpm here",
    }


def models_of(catalog, folder):
    (folder / "models_cache.json").write_text(json.dumps({"models": catalog}))
    return otw_models(Context(env={"CODEX_HOME": str(folder)}))


@pytest.mark.parametrize(
    ("without", "names"),
    [
        ((), ["gpt-6-luna", "gpt-6.2-sol", "gpt-6.3-astra"]),
        (("6-luna", "6.2-sol"), ["gpt-6.1-sol", "gpt-6.1-sol", "gpt-6.3-astra"]),
        (("luna", "sol"), ["gpt-6.1-terra", "gpt-6.1-terra", "gpt-6.3-astra"]),
        (("luna", "sol", "terra", "astra"), ["gpt-5.5"] * 3),
    ],
)
def test_each_class_gets_the_accounts_best_model(without, names, tmp_path):
    catalog = [entry for entry in CATALOG if not entry["slug"].endswith(without)]
    assert [model.name for model in models_of(catalog, tmp_path).values()] == names


def test_an_effort_that_the_model_lacks_is_not_asked_for(tmp_path):
    entry = {
        "slug": "solo",
        "visibility": "list",
        "supported_reasoning_levels": [{"effort": "low"}],
    }
    assert models_of([entry], tmp_path)["large"] == Model(name="solo", effort="low")


@pytest.mark.parametrize("content", [None, b'{"models": [', b"[]", b"\xff"])
def test_without_a_catalog_the_models_are_those_that_codex_carries(content, tmp_path):
    expected = models_of(CATALOG, tmp_path)
    (tmp_path / "models_cache.json").unlink()
    if content:
        (tmp_path / "models_cache.json").write_bytes(content)
    assert otw_models(Context(env={"CODEX_HOME": str(tmp_path)})) == expected


def test_a_declined_command_is_reported_before_the_next_call_and_the_stop():
    [rollout] = (CAPTURED / "codex").rglob("rollout-*08-47-46*")
    declined = ToolFinished(call="exec-ff0add3e-573c-4ee4-93a0-b3426f6a78a1", failed=True)
    for name in ("pre-tool-bash", "stop"):
        *failures, _ = parse(name, transcript_path=str(rollout))
        assert [seen.event for seen in failures] == [declined]
