"""otw's whole life on Gemini CLI, OpenCode and Copilot CLI. They start slowly, so runs are few."""

import json
import shutil
from importlib import import_module

import pytest

from otw import faults
from otw.api import Context, PromptSubmitted, Skipped
from otw_plugins.origin.rules import otw_origin
from support.more_hosts import MORE_HOSTS, save_json
from support.verdicts import briefed, finding, verdict

QUOTE = "use pnpm here, not npm"
NPM = {"on": "command", "starts": ["npm install"]}
TESTS = "run the tests before you say done"
FINISH = {"on": "finish", "paths": ["*.py"], "unless": ["pytest"]}
NEXT_HOST = {"gemini": "copilot", "opencode": "claude", "copilot": "codex"}


def plugin(host, part):
    return import_module(f"otw_hostadapters.{host.name}.{part}")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def past_prompts(host):
    history = list(plugin(host, "history").otw_read_history(None, None, Context(env=host.env)))
    assert not [item for item in history if isinstance(item, Skipped)]
    assert {item.cwd for item in history} == {str(host.home.with_name("shop"))}
    history.sort(key=lambda item: item.time)
    prompts = (item.event for item in history if isinstance(item.event, PromptSubmitted))
    return [prompt for prompt in prompts if otw_origin(prompt, None).author != "machine"]


def authors(machine):
    return [event.get("author", "human") for event in machine.logged("prompt.classified")]


@pytest.mark.parametrize("name", MORE_HOSTS)
def test_a_correction_comes_back_here_and_on_another_host(machine, name):
    host = machine.add(name)
    other = machine.install(NEXT_HOST[name])
    before = contents(host.folder)
    machine.otw("install", name)
    machine.otw("install", name)
    added = contents(host.folder).keys() - before.keys()
    assert {f.status for f in plugin(host, "setup").otw_diagnose(Context(env=host.env))} == {"ok"}
    runs = machine.stand_in("npm")
    install = host.shell(f"PATH={machine.folder / 'bin'} npm install zod")

    host.api.on(structured=finding(verdict(QUOTE, check=NPM)))
    host.api.on("add zod", tools=[install], times=1)
    host.api.on(text="I installed zod.", times=1)
    session = host.ask("add zod", cwd=machine.project).session
    host.ask(f"No, always {QUOTE}", cwd=machine.project, resume=session)
    machine.otw("work")
    [quote] = machine.quotes()
    assert QUOTE in quote
    judged = [turn for r in host.api.requests if r.wants_json for turn in briefed(r)["turns"]]
    assert "I installed zod." in str(judged)

    host.api.on(body_has="add a date library", tools=[install], times=2)
    first, sent_back, passed = host.ask("add a date library", cwd=machine.project).requests
    assert first.text.count(QUOTE) == 1
    assert QUOTE in sent_back.newest
    assert QUOTE not in passed.newest
    assert runs.read_text().splitlines() == ["install zod"] * 2
    assert QUOTE in other.ask("add a date library", cwd=machine.project).requests[0].text

    said = ["add zod", f"No, always {QUOTE}", "add a date library"]
    assert [prompt.text for prompt in past_prompts(host)] == said

    used = contents(host.folder)
    machine.otw("uninstall", name)
    assert added
    assert contents(host.folder) == {path: used[path] for path in used.keys() - added}


@pytest.mark.parametrize("name", MORE_HOSTS)
def test_a_chat_command_reaches_no_model_and_a_missing_otw_blocks_nothing(machine, name):
    host = machine.add(name)
    program = shutil.copy(shutil.which("otw-hook", path=host.env["PATH"]), machine.folder)
    (home := machine.folder / "Ana O'Neil & Co").mkdir()
    program = shutil.move(program, home)
    plugin(host, "setup").otw_install([program, name], Context(env=host.env))

    command = (name, *host.arguments((), ""))
    done = host.run(*command, cwd=machine.project, stdin=f"otw remember: {QUOTE}", check=False)
    assert "otw saved" in done.stdout + done.stderr
    assert host.api.requests == []
    assert machine.quotes() == [QUOTE]

    shutil.rmtree(home)
    host.api.on("make a file", tools=[host.shell("touch made")], times=1)
    host.ask("make a file", cwd=machine.project)
    assert (machine.project / "made").exists()
    findings = plugin(host, "setup").otw_diagnose(Context(env=host.env))
    assert [found.subject for found in findings if found.status == "fail"] == ["runnable"]


@pytest.mark.parametrize("name", ["gemini", "copilot"])
def test_a_stop_is_sent_back_once_and_its_reason_is_no_turn_of_the_users(machine, name):
    host = machine.install(name)
    machine.teach(TESTS, FINISH)
    host.api.on("add a cart", tools=[host.write(machine.project / "cart.py", "x = 1\n")], times=1)

    _, edited, sent_back = host.ask("add a cart", cwd=machine.project).requests
    assert TESTS not in edited.newest
    assert TESTS in sent_back.newest
    assert authors(machine) == ["unknown", "machine"]
    assert [(prompt.text, prompt.headless) for prompt in past_prompts(host)] == [
        ("add a cart", True)
    ]


@pytest.mark.parametrize("name", ["opencode", "copilot"])
def test_a_subagent_gets_the_brief_and_its_calls_are_checked(machine, name):
    host = machine.install(name)
    machine.teach(QUOTE, NPM)
    runs = machine.stand_in("npm")
    host.api.on("delegate", tools=[host.spawn("SUBTASK never use tabs")], times=1)
    host.api.on("SUBTASK", tools=[host.shell("npm install zod")], times=1)

    _, task, sent_back, _ = host.ask("delegate this", cwd=machine.project).requests
    assert "SUBTASK" in task.newest
    assert task.text.count(QUOTE) == 1
    assert QUOTE in sent_back.newest
    assert runs.read_text() == ""
    assert authors(machine) == ["unknown", "machine"]


def test_the_brief_returns_with_the_prompt_after_geminis_compaction(machine):
    gemini = machine.install("gemini")
    machine.teach(QUOTE, NPM)
    gemini.api.on("state_snapshot", text="<state_snapshot>so far</state_snapshot>")
    gemini.api.on("begin", text=" ".join(map(str, range(2000))), times=1)
    gemini.api.on("go on", tools=[gemini.shell("true")], input_tokens=900_000, times=1)
    session = gemini.ask("begin", cwd=machine.project).session
    compacted = gemini.ask("go on", cwd=machine.project, resume=session).requests[-1]
    assert QUOTE not in compacted.text

    [request] = gemini.ask("next", cwd=machine.project, resume=session).requests
    assert QUOTE in request.newest
    assert [prompt.text for prompt in past_prompts(gemini)] == ["begin", "go on", "next"]


@pytest.mark.parametrize("name", ["opencode", "copilot"])
def test_the_brief_returns_with_the_next_call_after_a_compaction(machine, name):
    host = machine.install(name)
    machine.teach(QUOTE, NPM)
    host.api.on("begin", tools=[host.shell("true")], input_tokens=900_000, times=1)
    host.api.on("summary", text="So far, so good.", times=1)
    host.api.on(has_tool="bash", tools=[host.shell("true")], times=1)

    *earlier, after_call = host.ask("begin", cwd=machine.project).requests
    assert [QUOTE in request.newest for request in earlier if request.tools][-1] is False
    assert QUOTE in after_call.newest


def test_copilot_fires_claude_codes_hooks_too_and_nothing_counts_twice(machine):
    copilot = machine.install("copilot")
    claude = {"CLAUDE_CONFIG_DIR": str(machine.project / ".claude")}
    program = shutil.which("otw-hook", path=copilot.env["PATH"])
    fired, spy = machine.folder / "fired", machine.folder / "otw-hook"
    spy.write_text(f'#!/bin/sh\necho "$*" >> {fired}\nexec {program} "$@"\n')
    spy.chmod(0o755)
    setup = import_module("otw_hostadapters.claude.setup")
    setup.otw_install([str(spy), "claude"], Context(env=copilot.env | claude))
    machine.teach(QUOTE, NPM)
    runs = machine.stand_in("npm")
    copilot.api.on(body_has="add zod", tools=[copilot.shell("npm install zod")], times=2)

    first, sent_back, _ = copilot.ask("add zod", "--trust-folder", cwd=machine.project).requests
    assert fired.read_text()
    assert first.text.count(QUOTE) == sent_back.newest.count(QUOTE) == 1
    assert runs.read_text() == "install zod\n"
    assert len(machine.logged("prompt.submitted")) == 1
    assert len(machine.logged("tool.requested")) == 2
    assert faults.noted(str(machine.store)) == []


def test_another_hooks_stop_reason_is_not_the_users_words_on_copilot(machine):
    copilot = machine.install("copilot")
    block = json.dumps({"decision": "block", "reason": "No, never skip the linter"})
    line = f"grep -q '\"stop_hook_active\":true' || echo '{block}'"
    hooks = {"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": line}]}}
    save_json(copilot.folder / "hooks" / "lint.json", hooks)

    _, sent_back = copilot.ask("add a cart", cwd=machine.project).requests
    assert "never skip the linter" in sent_back.newest
    assert authors(machine) == ["unknown", "machine"]
