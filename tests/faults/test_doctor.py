"""`otw doctor` names each broken link with its fix, and `--fix` mends what it may."""

import json
import sqlite3
from contextlib import closing

import pytest

from otw import faults
from otw.actions.doctor import machine
from support.troubles import (
    QUOTE,
    FakeClaude,
    claude_payload,
    doctor,
    otw,
    posix_only,
    quotes,
    status,
)


@pytest.fixture
def settings(sandbox):
    """Claude Code's settings, with otw wired in. Codex is on the machine too, and left out."""
    user = sandbox.folder / "user"
    (user / ".codex").mkdir()
    otw(sandbox, "install", "claude")
    return user / ".claude/settings.json"


def statuses(findings, section):
    return {subject: f["status"] for (where, subject), f in findings.items() if where == section}


def snapshot(folder):
    """SQLite's files come and go with any reader."""
    paths = (path for path in folder.rglob("*") if not path.name.endswith(("-wal", "-shm")))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_a_sound_install_passes_and_nothing_is_written(sandbox, settings):
    sandbox.configure(stages={"judge": "auto", "retriever": "hybrid"})
    cli = FakeClaude(sandbox)
    otw(sandbox, "add", QUOTE)
    sandbox.hook("claude", claude_payload(sandbox))
    before = snapshot(sandbox.folder)

    shown = sandbox.run("doctor")

    for link in ("wired", "runnable", "fired", "claude judge", "sound", "valid", "trial"):
        assert f"ok  {link}:" in shown
    assert (snapshot(sandbox.folder), cli.calls) == (before, [])


def test_a_machine_with_no_store_gets_none(sandbox):
    sandbox.env["OTW_HOME"] = str(home := sandbox.folder / "unused")
    assert statuses(doctor(sandbox, "--fix"), "hosts") == {"found": "warn"}
    assert not home.exists()


def test_a_dead_path_is_named_and_repaired_and_a_host_left_out_stays_out(sandbox, settings):
    sound = settings.read_text()
    settings.write_text(sound.replace("otw-hook", "moved/otw-hook"))

    found = doctor(sandbox)
    assert statuses(found, "claude") == {"wired": "ok", "runnable": "fail", "fired": "warn"}
    assert "moved/otw-hook, which no longer exists" in found["claude", "runnable"]["message"]
    assert statuses(found, "codex") == {"wired": "warn"}

    assert doctor(sandbox, "--fix")["claude", "runnable"]["status"] == "ok"
    assert settings.read_text() == sound
    assert not (sandbox.folder / "user/.codex/hooks.json").exists()


def test_an_uninstalled_host_is_not_wired_again(sandbox, settings):
    otw(sandbox, "uninstall")
    found = doctor(sandbox, "--fix")["codex", "wired"]
    assert (found["status"], found["fix"]) == ("fail", "otw install codex")
    assert not settings.exists()


def test_codex_is_told_to_be_wired_and_runnable_but_untrusted(sandbox):
    otw(sandbox, "install", "codex")
    assert statuses(doctor(sandbox), "codex") == {
        "wired": "ok",
        "trusted": "fail",
        "runnable": "ok",
        "fired": "warn",
    }


def test_settings_that_cannot_be_read_are_named_and_left_alone(sandbox, settings):
    settings.write_text(torn := settings.read_text()[:-20])
    assert "fail" in statuses(doctor(sandbox, "--fix"), "claude").values()
    assert settings.read_text() == torn


@pytest.mark.parametrize(
    ("text", "place", "fix"),
    [
        ('{"recal": "PRIVATE"}', '"recal"', 'Did you mean "recall"?'),
        ('{\n"exclude": ["PRIVATE"],\n}', "line 3", "Remove the last comma."),
        ('{"stages": {"scope": "PRIVATE"}}', '"stages.scope"', "choose from: directory, repo."),
        ('{"stages": {"retriever": "TF-IDF"}}', '"stages.retriever"', 'Did you mean "tfidf"?'),
    ],
)
def test_a_faulty_config_is_named_by_key_or_line_and_never_by_value(sandbox, text, place, fix):
    (sandbox.home / "config.json").write_text(text)
    done = sandbox.attempt("doctor", "--fix")
    assert done.returncode == 1
    assert place in done.stdout
    assert fix in done.stdout
    assert "PRIVATE" not in done.stdout + done.stderr
    assert (sandbox.home / "config.json").read_text() == text


def test_whatever_keeps_otw_quiet_is_pointed_out(sandbox):
    otw(sandbox, "pause")
    sandbox.configure(capture=False, exclude=["shop"])
    sandbox.env["OTW_OFF"] = "1"
    found = statuses(doctor(sandbox), "settings")
    assert {found[subject] for subject in ("paused", "capture", "exclude", "OTW_OFF")} == {"warn"}


def test_a_damaged_store_is_set_aside_and_recovered(sandbox):
    otw(sandbox, "add", QUOTE)
    path = sandbox.home / "otw.db"
    path.write_bytes(damaged := b"garbage!" * 12 + path.read_bytes()[96:])
    assert "--fix" in doctor(sandbox)["store", "store-damaged"]["fix"]
    assert path.read_bytes() == damaged

    assert "Recovered 1 correction" in doctor(sandbox, "--fix")["store", "fixed"]["message"]

    assert quotes(sandbox) == [QUOTE]
    assert [copy.read_bytes() for copy in sandbox.home.glob("damaged/*/otw.db")] == [damaged]


def test_a_store_from_a_newer_otw_is_left_untouched(sandbox):
    otw(sandbox, "add", QUOTE)
    with closing(sqlite3.connect(sandbox.home / "otw.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = snapshot(sandbox.home)
    assert doctor(sandbox, "--fix")["store", "store-too-new"]["fix"] == "Upgrade otw."
    assert snapshot(sandbox.home) == before


def test_a_damaged_index_is_built_again(sandbox):
    sandbox.configure(briefChars=0, stages={"retriever": "hybrid"})
    otw(sandbox, "add", QUOTE)
    (sandbox.home / "projections/retriever.hybrid.db").write_bytes(b"garbage!" * 1000)
    found = doctor(sandbox)
    assert found["store", "projections"]["status"] == "warn"
    assert "fail" not in statuses(found, "plugins").values()
    assert statuses(doctor(sandbox, "--fix"), "store") == {"fixed": "ok", "sound": "ok"}
    assert "quokkapm" in sandbox.prompt("install it with npm or quokkapm")


@posix_only
def test_open_files_are_closed_and_the_javascript_tools_are_only_pointed_out(sandbox, settings):
    otw(sandbox, "add", QUOTE)
    theirs, ours = sandbox.home / "corrections.jsonl", sandbox.home / "otw.db"
    theirs.write_text("{}\n")
    for path in (theirs, ours):
        path.chmod(0o644)
    wired = json.loads(settings.read_text())
    hook = {"type": "command", "command": "node /opt/off-the-wall/hooks/recall.mjs"}
    wired["hooks"]["UserPromptSubmit"].append({"hooks": [hook]})
    settings.write_text(text := json.dumps(wired))
    assert doctor(sandbox)["store", "private"]["status"] == "fail"

    found = doctor(sandbox, "--fix")

    assert [path.stat().st_mode & 0o777 for path in (theirs, ours)] == [0o644, 0o600]
    assert "otw import" in found["store", "JavaScript store"]["fix"]
    assert found["claude", "JavaScript hooks"]["status"] == "warn"
    assert settings.read_text() == text


def test_missing_bytecode_is_pointed_out_and_compiled(tmp_path, monkeypatch):
    (tmp_path / "uncompiled").mkdir()
    (tmp_path / "uncompiled/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(machine, "_HOOK_PACKAGES", ["uncompiled"])
    found = [[f.subject for f in machine.check_bytecode(fix=fix)] for fix in (False, True, False)]
    assert found == [["bytecode"], ["fixed"], []]


def test_recent_faults_are_explained_and_then_cleared(sandbox):
    faults.note(str(sandbox.home), "timed-out")
    assert "OTW_DEADLINE" in doctor(sandbox)["recent faults", "timed-out"]["fix"]
    doctor(sandbox, "--fix")
    assert status(sandbox)["faults"] == []


def test_a_judge_that_cannot_be_sealed_says_what_it_needs(sandbox):
    sandbox.configure(stages={"judge": "auto"})
    sandbox.run("install", "copilot")

    assert "COPILOT_GITHUB_TOKEN" in doctor(sandbox)["judge", "copilot judge"]["message"]
