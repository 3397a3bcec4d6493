"""From a local clone to a quote in the model's request, through each real host and real pip."""

import json
import sys

import pytest

from support import waiting
from support.machine import HOSTS, Machine
from support.marketplace import VERSION, bare_path, clone, offline_pip
from support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the PATH here is made of links")

QUOTE = "quokkapm here, not npm"
ADD = {"claude": "install", "codex": "add"}
REMOVE = {"claude": "claude plugin uninstall otw@otw", "codex": "codex plugin remove otw@otw"}
SET_UP_SECONDS = 600


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", SET_UP_SECONDS)
    with Machine(tmp_path) as machine:
        yield machine


def add_plugin(machine, name):
    host = machine.add(name)
    host.env.update(offline_pip(machine.folder / "wheels"))
    host.env["PATH"] = str(bare_path(machine.folder / "path", name))
    if name == "codex":
        config = host.folder / "config.toml"
        config.write_text(config.read_text().replace("features.plugins = false\n", ""))
    host.run(name, "plugin", "marketplace", "add", clone(machine.folder / "a clone"))
    host.run(name, "plugin", ADD[name], "otw@otw")
    return host


def set_up(machine, host):
    """Send a first prompt, wait for the set-up that it starts, and return the `otw` command."""
    assert host.ask("hello", cwd=machine.project).requests, "the prompt goes through meanwhile"
    [data] = (host.folder / "plugins" / "data").iterdir()
    eventually((data / "news").exists)
    assert (data / VERSION / "ready").exists(), (data / "setup.log").read_text()
    return str(data / "bin" / "otw")


@pytest.mark.parametrize("name", HOSTS)
def test_a_marketplace_install_ends_with_a_quote_and_acts_once_beside_otw_install(machine, name):
    host = add_plugin(machine, name)
    if name == "codex":
        host.trust_hooks()
    otw = set_up(machine, host)
    assert not list(host.folder.rglob("huge"))

    def ask_and_count():
        """The quotes that the model gets, and the events that are kept, for one new session."""
        run = host.ask("add a date library", cwd=machine.project)
        log = machine.run(otw, "log", "--json", "--session", run.session).splitlines()
        types = [json.loads(line)["type"] for line in log]
        kept = [types.count(kind) for kind in ("prompt.submitted", "turn.ended")]
        return [run.requests[-1].text.count(QUOTE), *kept]

    machine.run(otw, "add", QUOTE)
    assert ask_and_count() == [1, 1, 1]
    diagnosis = host.run(otw, "doctor", cwd=machine.project).stdout
    assert "otw's hooks come from the plugin otw@otw" in diagnosis
    state = json.loads(machine.run(otw, "status", "--json"))["hosts"][name]
    assert state.get("trust") == {"claude": None, "codex": "trusted"}[name]

    machine.run(otw, "install", name)
    if name == "codex":
        assert ask_and_count() == [1, 1, 1], "the plugin acts until the new hooks are trusted"
        host.trust_hooks()
    assert ask_and_count() == [1, 1, 1]
    (machine.folder / "path" / "sed").unlink()  # The launcher can no longer see the other hooks.
    assert ask_and_count() == [1, 1, 1]

    assert REMOVE[name] in machine.run(otw, "uninstall", name)
    host.run(*REMOVE[name].split())
    assert QUOTE not in host.ask("add a date library", cwd=machine.project).requests[-1].text


def test_claude_code_finds_the_marketplace_and_the_plugin_valid(machine):
    claude = machine.add("claude")
    folder = clone(machine.folder / "clone")

    for path in (folder, folder / "marketplace"):
        assert "Validation passed\n" in claude.run("claude", "plugin", "validate", path).stdout
