"""Calls and stops are sent back, and chat commands answered, on the real hosts."""

import pytest

from support.verdicts import finding, verdict

QUOTE = "pnpm here, not npm"
NPM = verdict(QUOTE, check={"on": "command", "starts": ["npm install"]})
ALLOW = {"claude": ["--allowedTools", "Bash,Write"], "codex": []}


def teach(machine, host, found):
    host.api.on(structured=finding(found))
    session = host.ask("get started", cwd=machine.project).session
    host.ask(f"No, {found['quote']}", cwd=machine.project, resume=session)
    machine.otw("work")
    assert machine.quotes() == [found["quote"]]
    return session


@pytest.mark.parametrize("tries", [1, 2])
def test_a_call_is_sent_back_with_the_quote_and_passes_when_repeated(machine, host, tries):
    runs = machine.stand_in("npm")
    teach(machine, host, NPM)
    # Codex's login shell resets the PATH.
    call = host.shell(f"PATH={machine.folder / 'bin'} npm install dayjs")
    host.api.on(body_has="add a date library", tools=[call], times=tries)

    run = host.ask("add a date library", *ALLOW[host.name], cwd=machine.project)
    assert QUOTE in run.requests[1].newest
    assert runs.read_text().splitlines() == ["install dayjs"] * (tries - 1)


def test_a_call_that_otw_lets_pass_still_needs_the_users_permission(machine):
    claude = machine.install("claude")
    runs = machine.stand_in("npm")
    teach(machine, claude, NPM)
    claude.api.on(body_has="add a date library", tools=[claude.shell("npm install dayjs")], times=2)

    run = claude.ask("add a date library", cwd=machine.project)
    assert QUOTE not in run.requests[2].newest
    assert "requires approval" in run.requests[2].newest
    assert runs.read_text() == ""


def test_a_write_that_breaks_a_habit_does_not_happen(machine, host):
    check = {"on": "file", "paths": ["src/**/*.py"], "contains": ["print("]}
    teach(machine, host, verdict("never use print( in src, use logging", check=check))
    target = machine.project / "src" / "cart.py"
    host.api.on("add a cart", tools=[host.write(target, "print(1)\n")], times=1)

    run = host.ask("add a cart", *ALLOW[host.name], cwd=machine.project)
    assert "use logging" in run.requests[1].newest
    assert not target.exists()


def test_a_turn_that_edits_and_stops_untested_is_sent_back_once(machine, host):
    quote = "run the tests before you say done"
    check = {"on": "finish", "paths": ["*.py"], "unless": ["pytest"]}
    teach(machine, host, verdict(quote, kind="verification", check=check))
    host.api.on("add a cart", tools=[host.write(machine.project / "cart.py", "x = 1\n")], times=1)

    _, edited, sent_back = host.ask("add a cart", *ALLOW[host.name], cwd=machine.project).requests
    assert (machine.project / "cart.py").exists()
    assert quote not in edited.newest
    assert quote in sent_back.newest


def test_undo_in_the_chat_takes_the_correction_back_with_no_model_call(machine, host):
    session = teach(machine, host, NPM)
    before = len(host.api.requests)
    host.ask("otw undo", cwd=machine.project, resume=session)

    assert len(host.api.requests) == before
    assert machine.quotes() == []
    assert QUOTE not in host.ask("add a date library", cwd=machine.project).requests[0].text


def test_remember_in_the_chat_adds_a_habit_with_no_model_call(machine, host):
    assert host.ask(f"otw remember: {QUOTE}", cwd=machine.project).requests == []
    assert machine.quotes() == [QUOTE]
