"""Installing and uninstalling leave the user's files as they were, however they were saved."""

import json
import os
import shlex
import stat
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Context
from otw_hostadapters.claude import setup as claude
from otw_hostadapters.codex import setup as codex
from otw_hostadapters.wiring.document import Document

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")

FORMATTER = {"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt // not a comment"}]}
BUSY = json.dumps({"description": "café", "hooks": {"Stop": [FORMATTER]}}, indent=4) + "\n"
SAVED = {
    "empty": b"",
    "blank lines": b"\r\n\r\n",
    "empty object": b"{}",
    "open object": b"{\n}\n",
    "empty hooks": b'{"hooks": { }}',
    "empty event": b'{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
    "other hooks": BUSY.encode(),
    "one line": json.dumps(json.loads(BUSY), separators=(",", ":")).encode(),
    "tabs": BUSY.replace("    ", "\t").encode(),
    "crlf": BUSY.replace("\n", "\r\n").encode(),
    "bom": BUSY.encode("utf-8-sig"),
    "utf-16": BUSY.encode("utf-16"),
    "cp1252": '{"description": "café"}'.encode("cp1252"),
    "comments": b'// mine\n{\n  "z": 1, /* why */\n  "a": 2 // last  \n}\n// end',
    "only a comment inside": b'{"hooks": { // none yet\n}}',
    "trailing commas": b'{\n  "hooks": {\n    "Stop": [{"hooks": []},],\n  },\n}',
    "twice the key": b'{"hooks": {"Stop": []}, "hooks": {}}',
}
BROKEN = [b'{"hooks": {"Stop": [', b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": 1}}', b"{} {}"]


class Site:
    """One host's setup plugin, on a machine of its own."""

    def __init__(self, plugin, root):
        self.plugin, self.host = plugin, plugin.HOST
        self.home = root / "home"
        self.home.mkdir()
        self.env = {"HOME": str(self.home), "USERPROFILE": str(self.home)}
        self.context = Context(env=self.env, cache=str(root / "store" / "cache"))
        name = "settings.json" if plugin is claude else "hooks.json"
        self.file = self.home / f".{self.host}" / name

    def save(self, content):
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_bytes(content)

    def install(self, program="/opt/otw/bin/otw-hook"):
        return self.plugin.otw_install([program, self.host], self.context)

    def uninstall(self):
        return self.plugin.otw_uninstall(self.context)

    def wired(self):
        return self.plugin.otw_wired(self.context)

    def hooks(self):
        return json.loads(self.file.read_bytes())["hooks"]


@pytest.fixture(params=[claude, codex], ids=lambda plugin: plugin.HOST)
def site(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Site(request.param, tmp_path)


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_installing_twice_and_uninstalling_gives_back_every_byte(site, content):
    site.save(content)
    assert site.install()[0].status == "ok"
    once = site.file.read_bytes()
    site.install()
    assert site.wired()
    assert site.file.read_bytes() == once

    site.uninstall()
    assert not site.wired()
    assert site.file.read_bytes() == content


def test_uninstall_removes_the_file_and_folder_that_install_made(site):
    assert not site.plugin.otw_detect(site.context)
    site.install()
    site.install()
    assert site.plugin.otw_detect(site.context)
    site.uninstall()
    assert list(site.home.iterdir()) == []


def test_uninstall_keeps_a_folder_that_was_there(site):
    site.file.parent.mkdir()
    site.install()
    site.uninstall()
    assert list(site.home.rglob("*")) == [site.file.parent]


def test_uninstall_works_after_the_store_was_deleted(site):
    site.save(BUSY.encode())
    site.install()
    site.context.cache += "-gone"
    site.uninstall()
    assert site.file.read_bytes() == BUSY.encode()


def test_new_entries_follow_the_files_own_layout(site):
    site.save(SAVED["tabs"].replace(b"\n", b"\r\n"))
    site.install()
    tidy = json.dumps(json.loads(site.file.read_bytes()), indent="\t") + "\n"
    assert site.file.read_bytes() == tidy.replace("\n", "\r\n").encode()


def test_what_the_user_adds_after_install_survives(site):
    site.install()
    hooks = site.hooks()
    mention = {"type": "command", "command": f"echo otw-hook {site.host}"}
    hooks["Stop"].append(FORMATTER)
    hooks["SessionStart"][0]["hooks"].append(mention)
    site.save(json.dumps({"hooks": hooks}, indent=2).encode())

    site.install("/moved/otw-hook")
    site.uninstall()
    assert site.hooks() == {"Stop": [FORMATTER], "SessionStart": [{"hooks": [mention]}]}


def test_a_new_install_repairs_old_entries_where_they_stand(site):
    old = {"hooks": [{"type": "command", "command": f"'/old venv/otw-hook' {site.host}"}]}
    site.save(json.dumps({"hooks": {"Stop": [old, FORMATTER, old], "SessionEnd": [old]}}).encode())
    site.install()
    ours, theirs = site.hooks()["Stop"]
    assert "/opt/otw/bin/otw-hook" in ours["hooks"][0]["command"]
    assert theirs == FORMATTER
    assert b"old venv" not in site.file.read_bytes()


@pytest.mark.parametrize("content", BROKEN)
def test_a_broken_file_is_left_untouched(site, content):
    site.save(content)
    [finding] = site.install()
    site.uninstall()
    assert finding.status == "fail"
    assert str(site.file) in finding.message
    assert site.file.read_bytes() == content


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_and_the_files_mode_survive(site, link, tmp_path):
    target = tmp_path / "dotfile.json"
    target.write_text("{}")
    target.chmod(0o640)
    site.file.parent.mkdir()
    link(target, site.file)

    site.install()
    assert "otw-hook" in target.read_text()
    site.uninstall()
    assert target.read_text() == "{}"
    assert site.file.samefile(target)
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_read_only_file_gives_an_error_that_says_so(site):
    site.save(b"{}")
    site.file.chmod(0o444)
    [finding] = site.install()
    assert (finding.status, "read-only" in finding.message) == ("fail", True)
    assert site.file.read_bytes() == b"{}"


@pytest.mark.parametrize("spelling", ["{home}/a/b", "~/a/b/"])
def test_install_follows_a_moved_settings_folder(site, spelling):
    variable = "CLAUDE_CONFIG_DIR" if site.plugin is claude else "CODEX_HOME"
    site.env[variable] = spelling.format(home=site.home)
    site.install()
    assert list(site.home.rglob("*.json")) == [site.home / "a/b" / site.file.name]
    site.uninstall()
    assert list(site.home.iterdir()) == []


@pytest.mark.parametrize("name", ["comments", "trailing commas"])
def test_the_user_hears_that_the_host_ignores_a_file_with_comments(site, name):
    site.save(SAVED[name])
    assert any(found.status == "warn" and "comment" in found.message for found in site.install())


def test_a_windows_path_is_written_for_the_shell_that_runs_it(site):
    program = r"C:\Users\Ana O'Neil & Co\otw-hook.exe"
    site.install(program)
    site.install(program)
    [group] = site.hooks()["Stop"]
    [handler] = group["hooks"]
    if site.plugin is claude:
        assert (handler["command"], handler["args"]) == (program, ["claude"])
    else:
        assert shlex.split(handler["command"])[:2] == [program, "codex"]
        quoted = r"& 'C:\Users\Ana O''Neil & Co\otw-hook.exe' 'codex'; exit 0"
        assert handler["commandWindows"] == quoted


GAP = st.lists(st.sampled_from([" ", "\n", "\r\n", "\t", "/* , ] */", '// "x", \n']), max_size=3)


@given(st.lists(GAP.map("".join), min_size=6, max_size=6), st.integers(0, 2), st.booleans())
def test_removing_what_was_added_gives_the_same_text(gaps, count, trailing):
    inside = ",".join(f'{gaps[i]}"//{i}"{gaps[i + 2]}' for i in range(count))
    text = f"[{inside}{',' * (trailing and count > 0)}{gaps[4]}{gaps[5]}]"
    document = Document(text)
    before, blank = document.get(()), document.blank(())

    document.add((), {"new": [1]})
    assert document.get(()) == [*before, {"new": [1]}]
    document.remove((count,))
    assert document.get(()) == before
    assert blank or document.text == text
