"""Each form of check on each real host. They start slowly, so a run covers several."""

import pytest

from support.machine import HOSTS
from support.more_hosts import MORE_HOSTS, save_json, save_text
from support.terminal import claude_terminal, open_terminal
from support.waiting import eventually

ALL_HOSTS = (*HOSTS, *MORE_HOSTS)
ALLOW = {"claude": ["--allowedTools", "Bash,Write"]}

CENTS = "keep amounts in cents"
REVERSIBLE = "make every migration reversible"
LINT = "lint before you push"
WITH_TESTS = "a commit comes with its tests"
NOT_ON_MAIN = "never merge on main"
GENERATED = "leave generated files alone"
ASK = "ask me before you deploy"
CHANGELOG = "note each change in the changelog"
FLATTERY = "no flattery"
CLAIM = "only say that tests pass if they did"


def play(machine, host, *steps):
    """Have the model take each step in turn, and give what it was told after each.

    A step is a call, or the text of an answer.
    """
    for step in steps:
        host.api.on(times=1, **{"text": step} if isinstance(step, str) else {"tools": [step]})
    run = host.ask("get to work", *ALLOW.get(host.name, ()), cwd=machine.project)
    return [request.newest for request in run.requests]


def shell(machine, host, command):
    """Codex's login shell resets the PATH, so the stand-ins are named each time."""
    return host.shell(f"PATH={machine.folder / 'bin'}:$PATH {command}")


@pytest.mark.parametrize("name", ALL_HOSTS)
def test_calls_meet_their_habits(machine, name):
    host = machine.install(name)
    machine.run("git", "branch", "-M", "main")
    save_text(machine.project / "billing/tax.py", "RATE = 19\n")
    deploys = machine.stand_in("deploy")
    machine.stand_in("migrate")
    machine.stand_in("lint", fails_with="--strict")
    machine.teach(CENTS, None, paths=["billing/**"])
    machine.teach(REVERSIBLE, None, near={"commands": ["migrate"]})
    source = {"on": "command", "paths": ["src/**"]}
    machine.teach(LINT, source | {"starts": ["git push"], "first": ["lint"]})
    machine.teach(WITH_TESTS, source | {"starts": ["git commit"], "also": ["tests/**"]})
    machine.teach(NOT_ON_MAIN, {"on": "command", "starts": ["git merge"], "branches": ["main"]})
    machine.teach(ASK, {"on": "command", "starts": ["deploy"]}, ask=True)
    steps = [
        (host.read(machine.project / "billing/tax.py"), [CENTS]),
        (shell(machine, host, "migrate up"), [REVERSIBLE]),
        (host.write(machine.project / "src/cart.py", "x = 1\n"), []),
        (shell(machine, host, "lint --strict"), []),
        (host.shell("git push origin topic"), [LINT]),
        (shell(machine, host, "lint"), []),
        (host.shell("git push upstream other"), []),
        (host.shell("git commit -am cart"), [WITH_TESTS]),
        (host.shell("git merge topic"), [NOT_ON_MAIN]),
        # Nobody is there to ask, so a second try does not pass either.
        (shell(machine, host, "deploy now"), [ASK]),
        (shell(machine, host, "deploy now"), [ASK]),
    ]

    brief, *told = play(machine, host, *(call for call, _ in steps))

    quotes = (CENTS, REVERSIBLE, LINT, WITH_TESTS, NOT_ON_MAIN, ASK)
    assert [[q for q in quotes if q in text] for text in told] == [met for _, met in steps]
    assert (CENTS in brief, REVERSIBLE in brief) == (False, True)
    assert deploys.read_text() == ""


def teach_stops(machine):
    machine.stand_in("pytest", fails_with="-x")
    machine.teach(CHANGELOG, {"on": "finish", "paths": ["src/**"], "also": ["CHANGELOG.md"]})
    machine.teach(FLATTERY, {"on": "answer", "contains": ["absolutely right"]})
    machine.teach(CLAIM, {"on": "answer", "contains": ["tests pass"], "unless": ["pytest"]})


@pytest.mark.parametrize("name", [name for name in ALL_HOSTS if name != "opencode"])
def test_a_stop_meets_its_habits(machine, name):
    host = machine.install(name)
    teach_stops(machine)
    change = host.write(machine.project / "src/cart.py", "x = 1\n")
    failing = shell(machine, host, "pytest -x")

    *_, sent_back = play(machine, host, change, failing, "You're absolutely right. The tests pass.")

    assert [quote in sent_back for quote in (CHANGELOG, FLATTERY, CLAIM)] == [True] * 3


def test_a_stop_meets_its_habits_in_opencodes_terminal(machine):
    opencode = machine.install("opencode")
    teach_stops(machine)
    change = opencode.write(machine.project / "src/cart.py", "x = 1\n")
    for call in (change, shell(machine, opencode, "pytest -x")):
        opencode.api.on(has_tool="bash", tools=[call], times=1)
    opencode.api.on(has_tool="bash", text="You're absolutely right. The tests pass.", times=1)
    opencode.api.on(has_tool="bash", text="Mended")

    with open_terminal(opencode, machine.project, ready="Ask anything") as terminal:
        terminal.submit("get to work")
        terminal.see("Mended")
    sent_back = opencode.api.requests[-1].newest
    assert [quote in sent_back for quote in (CHANGELOG, FLATTERY, CLAIM)] == [True] * 3


def test_only_geminis_last_message_is_its_answer(machine):
    gemini = machine.install("gemini")
    teach_stops(machine)
    gemini.api.on(text="You're absolutely right.", tools=[gemini.shell("true")], times=1)
    assert len(play(machine, gemini, "Done.")) == 2


@pytest.mark.parametrize(
    ("name", "option"), [("codex", "workdir"), ("gemini", "dir_path"), ("opencode", "workdir")]
)
def test_a_command_writes_where_it_runs(machine, name, option):
    host = machine.install(name)
    (machine.project / "gen").mkdir()
    machine.teach(GENERATED, {"on": "file", "paths": ["gen/**"]})
    here, there = host.shell("echo x > api.ts"), host.shell("echo x > api.ts", **{option: "gen"})

    _, *told = play(machine, host, here, there)

    assert [GENERATED in text for text in told] == [False, True]
    assert list(machine.project.rglob("api.ts")) == [machine.project / "api.ts"]


def terminal_of(machine, host):
    """A terminal in which the host itself would allow every command."""
    if host.name == "claude":
        return claude_terminal(host, machine.project, "--allowedTools", "Bash")
    if host.name == "gemini":
        return open_terminal(host, machine.project, "--yolo", ready="Type your message")
    save_json(host.folder / "config.json", {"trustedFolders": [str(machine.project)]})
    return open_terminal(host, machine.project, "--allow-all-tools", ready="commands")


@pytest.mark.parametrize("name", ["claude", "gemini", "copilot"])
def test_the_user_is_asked_and_the_call_waits_for_their_yes(machine, name):
    host = machine.install(name)
    deploys = machine.stand_in("deploy")
    machine.teach(ASK, {"on": "command", "starts": ["deploy"]}, ask=True)
    call = host.shell("deploy now")
    host.api.on("get to work", has_tool=call["name"], tools=[call], times=1)

    with terminal_of(machine, host) as terminal:
        terminal.submit("get to work")
        terminal.see_dialog(ASK)
        assert deploys.read_text() == ""
        terminal.send(["Enter"], deploys.read_text)
    assert deploys.read_text() == "now\n"


def test_of_a_skill_in_copilots_terminal_only_the_arguments_are_the_users(machine):
    copilot = machine.install("copilot")
    skill = "---\nname: audit\ndescription: Audits\n---\nNever guess."
    save_text(copilot.folder / "skills/audit/SKILL.md", skill)

    with terminal_of(machine, copilot) as terminal:
        terminal.submit("/audit the cart")
        [prompt] = eventually(lambda: machine.logged("prompt.classified"))
    [typed] = machine.logged("prompt.submitted")
    assert (typed["via"], typed["text"], prompt.get("author", "human")) == (
        "command",
        "the cart",
        "human",
    )
