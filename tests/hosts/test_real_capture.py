"""Corrections that are not ordinary prompts, in the real Claude Code."""

import json
import threading

import pytest

from support.payloads import captured
from support.terminal import claude_terminal
from support.verdicts import briefed, finding, verdict
from support.waiting import eventually

QUOTE = "quokkapm here, not npm"
DIALOG = "Do you want to proceed?"


@pytest.fixture
def claude(machine):
    claude = machine.install("claude")
    claude.api.on(structured=finding(verdict(QUOTE)))
    return claude


@pytest.fixture
def terminal(machine, claude):
    with claude_terminal(claude, machine.project) as terminal:
        yield terminal


def on_agent(claude, when, **reply):
    """The terminal also asks the model for titles, with no tools."""
    claude.api.on(when, has_tool="Bash", times=1, **reply)


def judged_turn(machine, claude):
    """Wait for the turn's hooks and its transcript, which both lag behind the screen."""

    def kept():
        machine.otw("work")
        return machine.quotes()

    assert eventually(kept) == [QUOTE]
    calls = [request for request in claude.api.requests if request.wants_json]
    [turn] = [turn for call in calls for turn in briefed(call)["turns"] if QUOTE in turn["reply"]]
    assert turn["reply"] == QUOTE
    return turn


@pytest.mark.parametrize(("key", "choice", "ran"), [("Up", "No", False), ("", "Yes", True)])
def test_words_typed_into_a_permission_dialog_are_kept(machine, claude, terminal, key, choice, ran):
    on_agent(claude, "add zod", tools=[claude.shell("touch zod")])
    on_agent(claude, QUOTE, text="Understood.")
    terminal.submit("add zod")
    terminal.see_dialog(DIALOG)
    if key:
        terminal.press(key, until=r"❯ \d\. No")
    terminal.press("Tab", until=f"{choice}, and tell Claude")
    terminal.submit(QUOTE)
    terminal.see("Understood.")

    turn = judged_turn(machine, claude)
    assert ("approves" if ran else "rejects") in turn["note"]
    assert "touch zod" in turn["before"]
    assert (machine.project / "zod").exists() is ran


def test_a_message_queued_while_the_agent_works_is_kept_once(machine, claude, terminal):
    working = threading.Event()
    on_agent(claude, "add zod", tools=[claude.shell("ls")], hold=working)
    on_agent(claude, QUOTE, text="Understood.")
    terminal.submit("add zod")
    eventually(lambda: any("Bash" in request.tools for request in claude.api.requests))
    terminal.submit(QUOTE)
    eventually(lambda: QUOTE in machine.otw("log"))
    working.set()
    terminal.see("Understood.")

    assert "while the agent worked" in judged_turn(machine, claude)["note"]


def test_words_after_an_interrupt_are_kept(machine, claude, terminal):
    on_agent(claude, "add zod", tools=[claude.shell("touch zod")])
    terminal.submit("add zod")
    terminal.see_dialog(DIALOG)
    terminal.press("Escape", until="Interrupted")
    eventually(lambda: "interrupted" in machine.otw("log"))
    terminal.submit(QUOTE)

    assert "interrupts" in judged_turn(machine, claude)["note"]


def test_a_typed_answer_to_the_agents_question_is_kept(machine, claude, terminal):
    options = [{"label": name, "description": name} for name in ("npm", "yarn")]
    question = {
        "question": "Which one?",
        "header": "Tool",
        "options": options,
        "multiSelect": False,
    }
    on_agent(
        claude, "add zod", tools=[{"name": "AskUserQuestion", "input": {"questions": [question]}}]
    )
    on_agent(claude, QUOTE, text="Understood.")
    terminal.submit("add zod")
    terminal.see_dialog("Which one?")
    terminal.press("3", until="❯ 3")
    terminal.submit(QUOTE)
    terminal.see("Understood.")

    assert "question" in judged_turn(machine, claude)["note"]


def test_the_arguments_of_a_slash_command_are_kept_and_its_text_is_not(machine, claude):
    (claude.folder / "commands").mkdir()
    (claude.folder / "commands" / "ship.md").write_text("Never skip the wombat. $ARGUMENTS")
    session = claude.ask("add zod", cwd=machine.project).session
    run = claude.ask(f"/ship {QUOTE}", cwd=machine.project, resume=session)

    assert "wombat" in run.requests[0].newest
    assert "slash command" in judged_turn(machine, claude)["note"]


def test_output_that_imitates_feedback_never_reaches_the_judge(machine, claude, terminal):
    [call] = captured("claude", "batch-output-looks-like-feedback")["tool_calls"]
    (machine.project / "notes.txt").write_text(
        call["tool_response"].replace("always use tabs", QUOTE)
    )
    on_agent(claude, "show the notes", tools=[claude.shell("cat notes.txt")])
    on_agent(claude, QUOTE, text="Understood.")
    terminal.submit("show the notes")
    terminal.see("Understood.")
    eventually(lambda: '"feedback"' in (log := machine.otw("log")) and "turn.ended" in log)
    machine.otw("work")

    assert machine.quotes() == []
    assert json.loads(machine.otw("status", "--json"))["queued"] == 0
    assert not any(QUOTE in request.text for request in claude.api.requests if request.wants_json)
