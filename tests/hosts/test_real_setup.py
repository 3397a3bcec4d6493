"""What the setup plugins write and report agrees with what the real hosts do."""

import json
import os
import shutil

import pytest

from otw.api import Context
from otw_hostadapters.claude import setup as claude_setup
from otw_hostadapters.codex import setup as codex_setup
from support.machine import HOSTS

SETUPS = {"claude": claude_setup, "codex": codex_setup}
ALLOW = {"claude": ["--allowedTools", "Bash"], "codex": []}
QUOTE = "quokkapm here, not npm"
THEIRS = {"hooks": [{"type": "command", "command": "true"}]}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def problems(host):
    findings = SETUPS[host.name].otw_diagnose(Context(env=host.env))
    assert all(finding.fix for finding in findings if finding.status != "ok")
    return {finding.subject: finding.message for finding in findings if finding.status != "ok"}


def trust(codex):
    return codex_setup.otw_trust(Context(env=codex.env))


def edit(path, change):
    settings = json.loads(path.read_bytes())
    change(settings)
    path.write_text(json.dumps(settings, indent=2))


def recalls(machine, host):
    machine.otw("add", QUOTE)
    return QUOTE in host.ask("add a date library", cwd=machine.project).requests[0].text


def install_copy(machine, host, folder):
    folder.mkdir()
    program = shutil.copy(shutil.which("otw-hook", path=host.env["PATH"]), folder)
    SETUPS[host.name].otw_install([program, host.name], Context(env=host.env))
    if host.name == "codex":
        host.trust_hooks()
    return program


@pytest.mark.parametrize("name", HOSTS)
def test_a_path_with_spaces_and_quotes_works_in_a_moved_settings_folder(machine, name):
    host = machine.add(name)
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}[name]
    host.env[variable] = str(host.folder.rename(machine.folder / "my settings"))
    assert problems(host).keys() == {"wired"}

    install_copy(machine, host, machine.folder / 'Ana O\'Neil & "Co" $HOME é')
    assert problems(host) == {}
    assert recalls(machine, host)


@pytest.mark.parametrize("name", HOSTS)
def test_a_program_that_is_gone_blocks_nothing_and_is_named(machine, name):
    host = machine.add(name)
    os.remove(program := install_copy(machine, host, machine.folder / "venv"))
    host.api.on("make a file", tools=[host.shell("touch made")], times=1)

    assert len(host.ask("make a file", *ALLOW[name], cwd=machine.project).requests) == 2
    assert (machine.project / "made").exists()
    assert program in problems(host)["runnable"]

    machine.otw("install", name)
    assert "runnable" not in problems(host)


def test_a_program_that_starts_but_fails_is_not_runnable(machine):
    codex = machine.add("codex")
    program = install_copy(machine, codex, machine.folder / "venv")
    with open(program, "w") as script:
        script.write("#!/bin/sh\necho broken >&2; exit 2\n")
    assert problems(codex).keys() == {"runnable"}
    assert len(codex.ask("hello", cwd=machine.project).requests) == 1


def test_diagnosis_records_nothing(machine, host):
    assert problems(host) == {}
    assert json.loads(machine.otw("status", "--json"))["events"] == 0


def test_claude_waits_for_only_one_hook_around_a_call(machine):
    claude = machine.add("claude")
    program, heard = machine.folder / "otw-hook", machine.folder / "heard"
    # The hooks after a call are slow, so they end before Stop only if the host waits for them.
    program.write_text(
        f'#!/bin/sh\np=$(cat)\ncase $p in *\'"PostTool\'*) sleep 8;; esac\necho "$p" >> {heard}\n'
    )
    program.chmod(0o755)
    claude_setup.otw_install([str(program), "claude"], Context(env=claude.env))
    claude.api.on("look", tools=[claude.shell("ls")], times=1)
    claude.ask("look", cwd=machine.project)

    ended = [json.loads(line)["hook_event_name"] for line in heard.read_text().splitlines()]
    assert ended[:4] == ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"]


@pytest.mark.parametrize(
    ("name", "file", "spoil"),
    [
        ("claude", "settings.json", lambda text: "// mine\n" + text),
        ("claude", "settings.json", lambda text: '{"disableAllHooks": true,' + text[1:]),
        ("codex", "hooks.json", lambda text: "\ufeff" + text),
        ("codex", "hooks.json", lambda text: '{"version": 1,' + text[1:]),
        ("codex", "hooks.json", lambda text: text.replace('"timeout": 3', '"timeout": "3"')),
        ("codex", "config.toml", lambda text: "features.hooks = false\n" + text),
        (
            "codex",
            "config.toml",
            lambda text: text.replace("trusted_", "enabled = false\ntrusted_"),
        ),
    ],
    ids=["comment", "switch", "bom", "unknown key", "wrong type", "feature", "each hook"],
)
def test_hooks_that_the_host_will_not_run_are_reported_as_disabled(machine, name, file, spoil):
    host = machine.install(name)
    path = host.folder / file
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    assert not recalls(machine, host)
    assert "enabled" in problems(host)


def test_a_project_that_switches_claudes_hooks_off_is_named(machine, monkeypatch):
    claude = machine.install("claude")
    (machine.project / ".claude").mkdir()
    (machine.project / ".claude/settings.local.json").write_text('{"disableAllHooks": true}')
    monkeypatch.chdir(machine.project)
    assert not recalls(machine, claude)
    assert "settings.local.json" in problems(claude)["enabled"]


def test_trust_is_reported_as_codex_sees_it_and_survives_a_new_install(machine):
    codex = machine.add("codex")
    assert trust(codex) is None
    assert "trust" in machine.otw("install", "codex")
    assert (trust(codex), problems(codex).keys()) == ("untrusted", {"trusted"})
    assert not recalls(machine, codex)

    codex.trust_hooks()
    machine.otw("install", "codex")
    assert (trust(codex), problems(codex), codex.listed_hooks()["warnings"]) == ("trusted", {}, [])

    edit(codex.folder / "hooks.json", lambda s: s["hooks"]["Stop"][0]["hooks"][0].update(timeout=9))
    assert trust(codex) == "modified"
    assert "changed" in problems(codex)["trusted"]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_uninstall_takes_codexs_trust_entries_away(machine, newline):
    codex = machine.add("codex")
    config = codex.folder / "config.toml"
    before = (config.read_bytes() + b"# The end.\n").replace(b"\n", newline)
    config.write_bytes(before)
    machine.otw("install", "codex")
    codex.trust_hooks()
    config.write_bytes(config.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", newline))

    machine.otw("uninstall", "codex")
    assert config.read_bytes() == before
    assert not (codex.folder / "hooks.json").exists()


def test_uninstall_leaves_the_users_own_codex_hooks_trusted(machine):
    codex = machine.add("codex")
    path = codex.folder / "hooks.json"
    path.write_text(json.dumps({"hooks": {"Stop": [THEIRS]}}))
    machine.otw("install", "codex")
    edit(path, lambda settings: settings["hooks"]["SessionStart"].append(THEIRS))
    codex.trust_hooks()

    machine.otw("uninstall", "codex")
    assert [hook["trustStatus"] for hook in codex.listed_hooks()["hooks"]] == ["trusted"] * 2
    assert (codex.folder / "config.toml").read_text().count("trusted_hash") == 2
