"""Install, uninstall and doctor for Gemini CLI, OpenCode, Copilot CLI and Cursor."""

import json
import subprocess
import sys
from importlib import import_module

import pytest

from otw.api import Context
from otw_hostadapters.wiring import commands
from support.more_hosts import save_json

FILES = {
    "gemini": ".gemini/extensions/otw/hooks/hooks.json",
    "opencode": ".config/opencode/plugins/otw.js",
    "copilot": ".copilot/hooks/otw.json",
    "cursor": ".cursor/hooks.json",
}
PROGRAMS = ("/opt/Ana O'Neil & Co/otw-hook", r"C:\Users\Ana O'Neil & ’Co\otw-hook.exe")
THEIRS = '{"command": "./format.sh"}'


class User:
    def __init__(self, folder, host):
        self.host, self.home = host, folder / "home"
        self.home.mkdir()
        self.file = self.home / FILES[host]
        self.setup = import_module(f"otw_hostadapters.{host}.setup")
        env = {"HOME": str(self.home), "USERPROFILE": str(self.home)}
        self.context = Context(env=env, cache=str(folder / "store" / "cache"))

    def install(self, program=PROGRAMS[0]):
        return self.setup.otw_install([program, self.host], self.context)[0]

    def uninstall(self):
        return self.setup.otw_uninstall(self.context)[0]

    def diagnosis(self):
        return {found.subject: found for found in self.setup.otw_diagnose(self.context)}

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.home.rglob("*")}

    def save(self, data):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(data)


@pytest.fixture(params=FILES)
def user(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return User(tmp_path, request.param)


def only(*hosts):
    return pytest.mark.parametrize("user", hosts, indirect=True)


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_second_install_repairs_the_first_and_uninstall_leaves_nothing(user, program):
    assert not user.setup.otw_detect(user.context)
    assert user.diagnosis()["wired"].status == "fail"
    user.install("/old/otw-hook")
    assert "now" in user.install(program).message
    assert "already" in user.install(program).message
    assert user.setup.otw_wired(user.context)
    assert b"/old/" not in user.file.read_bytes()
    diagnosis = user.diagnosis()
    assert (diagnosis["wired"].status, diagnosis["runnable"].status) == ("ok", "fail")
    assert program in diagnosis["runnable"].message

    user.uninstall()
    assert not user.setup.otw_wired(user.context)
    assert user.contents() == {}


def test_an_edited_entry_is_reported_and_mended(user):
    user.install()
    user.save(user.file.read_text().replace("10", "1").encode("utf-16"))
    assert user.diagnosis()["wired"].status == "warn"
    user.install()
    assert user.diagnosis()["wired"].status == "ok"


def test_a_file_that_otw_cannot_use_is_left_alone(user):
    user.save(b'{"hooks": ')
    before = user.contents()
    assert user.install().status == "fail"
    user.uninstall()
    assert user.contents() == before


@only("cursor")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        '{"version": 1, "hooks": {}}\n',
        '{\n  "version": 1,\n  "hooks": {}\n}\n',
        f'{{"hooks": {{"stop": [{THEIRS}]}}}}',
        f'{{\r\n\t// mine\r\n\t"version": 1,\r\n\t"hooks": {{"stop": [{THEIRS},]}}\r\n}}\r\n',
    ],
)
def test_cursors_shared_file_comes_back_exactly(user, text, encoding):
    user.save(text.encode(encoding))
    before = user.contents()
    user.install("/old/otw-hook")
    user.install()
    assert user.file.read_bytes().decode(encoding).count("otw-hook") == 8
    user.uninstall()
    assert user.contents() == before


@only("cursor")
def test_hooks_that_came_after_otws_keep_the_version_that_they_need(user):
    user.install()
    settings = json.loads(user.file.read_bytes())
    settings["hooks"]["stop"].append(json.loads(THEIRS))
    save_json(user.file, settings)
    user.uninstall()
    left = {"version": 1, "hooks": {"stop": [json.loads(THEIRS)]}}
    assert json.loads(user.file.read_bytes()) == left


@pytest.mark.parametrize(
    ("user", "name", "settings"),
    [
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"disabled": ["otw"]}}),
        ("gemini", ".gemini/extensions/extension-enablement.json", {"otw": {"overrides": ["!/*"]}}),
        ("copilot", ".copilot/settings.json", {"disableAllHooks": True}),
    ],
    indirect=["user"],
)
def test_doctor_finds_what_switches_the_hooks_off(user, name, settings):
    user.install()
    assert "enabled" not in user.diagnosis()
    save_json(user.home / name, settings)
    assert user.diagnosis()["enabled"].status == "fail"


@pytest.mark.parametrize(
    ("user", "variable", "file"),
    [
        ("gemini", "GEMINI_CLI_HOME", FILES["gemini"]),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/otw.js"),
        ("copilot", "COPILOT_HOME", "hooks/otw.json"),
    ],
    indirect=["user"],
)
def test_install_follows_a_moved_folder(user, tmp_path, variable, file):
    user.context.env[variable] = str(tmp_path / "moved")
    user.install()
    assert (tmp_path / "moved" / file).is_file()
    assert user.contents() == {}


def test_with_otw_gone_the_line_still_gives_the_neutral_reply(tmp_path):
    line = commands.native_line([str(tmp_path / "otw-hook"), "cursor"], otherwise="{}")
    assert line.startswith("& '") == (sys.platform == "win32")
    done = subprocess.run(commands.shell_argv(line, line), capture_output=True, check=True)
    assert done.stdout.strip() == b"{}"
