"""What only the terminal UIs of Gemini CLI, OpenCode and Copilot CLI can do."""

import json
import threading

from support.more_hosts import save_json
from support.terminal import open_terminal
from support.waiting import eventually

TESTS = "run the tests before you say done"
FINISH = {"on": "finish", "paths": ["*.py"], "unless": ["pytest"]}


def prompts(machine):
    events = machine.logged("prompt.submitted")
    return [(e.get("via", "typed"), e["text"]) for e in events if not e.get("automated")]


def test_gemini_keeps_a_commands_arguments_and_an_answer_and_not_the_expansion(machine):
    gemini = machine.install("gemini")
    (gemini.folder / "commands").mkdir()
    (gemini.folder / "commands" / "audit.toml").write_text('prompt = "Never guess. Audit {{args}}"')
    question = {"question": "Which manager?", "header": "Manager", "type": "text"}
    gemini.api.on(
        "Audit", tools=[{"name": "ask_user", "input": {"questions": [question]}}], times=1
    )
    gemini.api.on("never npm", text="All noted")

    with open_terminal(gemini, machine.project, ready="Type your message") as terminal:
        terminal.submit("/audit the cart")
        terminal.see_dialog("Enter to submit")
        terminal.submit("pnpm, never npm")
        terminal.see("All noted")
    assert prompts(machine) == [("command", "the cart"), ("answer", "pnpm, never npm")]


def test_opencode_sends_a_stop_back_keeps_an_answer_and_shows_a_commands_reply(machine):
    opencode = machine.install("opencode")
    machine.teach(TESTS, FINISH)
    options = [{"label": "npm", "description": "The default"}]
    question = {"question": "Which manager?", "header": "Manager", "options": options}
    ask = {"name": "question", "input": {"questions": [question]}}
    opencode.api.on("add a cart", has_tool="question", tools=[ask], times=1)
    opencode.api.on("never npm", tools=[opencode.write(machine.project / "cart.py", "x")], times=1)
    opencode.api.on(TESTS, has_tool="question", text="Tested now")

    with open_terminal(opencode, machine.project, ready="Ask anything") as terminal:
        terminal.submit("add a cart")
        terminal.see_dialog("Type your own answer")
        terminal.tmux("send-keys", "2")
        terminal.submit("pnpm, never npm")
        terminal.see("Tested now")
        eventually(lambda: len(machine.logged("turn.ended")) == 2)
        terminal.submit("otw pause")
        terminal.see("otw is paused everywhere")
    assert prompts(machine) == [("typed", "add a cart"), ("answer", "pnpm, never npm")]
    assert not any("otw pause" in request.text for request in opencode.api.requests)


def test_opencode_keeps_feedback_on_a_subagents_call(machine):
    opencode = machine.install("opencode")
    opencode.env["OPENCODE_PERMISSION"] = json.dumps({"bash": "ask"})
    opencode.api.on("delegate", has_tool="task", tools=[opencode.spawn("SUBTASK")], times=1)
    opencode.api.on("SUBTASK", has_tool="bash", tools=[opencode.shell("touch made")], times=1)

    with open_terminal(opencode, machine.project, ready="Ask anything") as terminal:
        terminal.submit("delegate this")
        terminal.see_dialog("Permission required")
        terminal.press("Escape", until="what to do differently")
        terminal.submit("no, never touch that")
        eventually(lambda: machine.logged("turn.ended"), terminal.screen)
    assert prompts(machine) == [("typed", "delegate this"), ("feedback", "no, never touch that")]


def test_copilot_keeps_the_words_that_only_its_transcript_holds(machine):
    copilot = machine.install("copilot")
    save_json(copilot.folder / "config.json", {"trustedFolders": [str(machine.project)]})
    steered = threading.Event()
    look = {"name": "view", "input": {"path": str(machine.project)}}
    form = {"properties": {"more": {"type": "string"}}}
    ask = {"name": "ask_user", "input": {"message": "Anything else?", "requestedSchema": form}}
    copilot.api.on("add zod", tools=[copilot.shell("touch made")], times=1)
    copilot.api.on("not npm", tools=[look], hold=steered, times=1)
    copilot.api.on("use tabs", has_tool="ask_user", tools=[ask], times=1)
    copilot.api.on("never yarn", text="All noted")

    with open_terminal(copilot, machine.project, ready="commands") as terminal:
        terminal.submit("add zod")
        terminal.see_dialog("tell Copilot")
        terminal.tmux("send-keys", "3")
        terminal.submit("no, pnpm here, not npm")
        eventually(lambda: "not npm" in copilot.api.requests[-1].newest, terminal.screen)
        terminal.submit("and always use tabs")
        steered.set()
        terminal.see_dialog("Copilot needs information")
        terminal.submit("never yarn")
        terminal.see("All noted")
        eventually(lambda: machine.logged("transcript.noted"))
    assert [event["failed"] for event in machine.logged("tool.finished")] == [True]
    machine.store.joinpath("config.json").write_text(json.dumps({"stages": {"judge": "local"}}))
    machine.otw("work")
    assert prompts(machine) == [
        ("typed", "add zod"),
        ("answer", "never yarn"),
        ("feedback", "no, pnpm here, not npm"),
        ("queued", "and always use tabs"),
    ]


def test_a_call_that_the_user_turns_down_on_gemini_has_failed(machine):
    gemini = machine.install("gemini")
    gemini.api.on("add zod", tools=[gemini.shell("touch made")], times=1)
    gemini.api.on("go on", text="All noted")

    with open_terminal(gemini, machine.project, ready="Type your message") as terminal:
        terminal.submit("add zod")
        terminal.see_dialog("Allow once")
        terminal.press("Escape", until="Type your message")
        terminal.submit("go on")
        terminal.see("All noted")
    assert [event["failed"] for event in machine.logged("tool.finished")] == [True]
