"""The launcher as a host runs it. A stand-in for uv makes each set-up quick, and counts them."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from otw.store.locks import lock
from support.installing import CHECKOUT
from support.marketplace import VERSION, bare_path
from support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are POSIX scripts")

HOOK = '#!/bin/sh\ncat >/dev/null\necho "$0" >>"$HOME/hooks"\nprintf %s "$REPLY_TEXT"\n'
UV = f"""#!{sys.executable}
import os, pathlib, sys, time
home, (command, *words) = pathlib.Path.home(), sys.argv[1:]
if command == "run":
    if (home / "no-python").exists():
        sys.exit(2)
    while any(home.glob("firing-*")):  # Or the hook that starts a set-up might tell its outcome.
        time.sleep(0.05)
    os.execv(sys.executable, [sys.executable, *words[words.index("python") + 1 :]])
if command == "venv":
    (scripts := pathlib.Path(words[-1], "bin")).mkdir(parents=True)
    (scripts.parent / "pyvenv.cfg").touch()
    for name in ("python", "otw", "otw-hook"):
        (scripts / name).write_text({HOOK!r} if name == "otw-hook" else "#!/bin/sh")
        (scripts / name).chmod(0o755)
    sys.exit()
with (home / "installs").open("a") as installs:
    print(words[-1], file=installs)
while (home / "slow").exists():
    time.sleep(0.05)
sys.exit((home / "offline").exists())
"""
CONTEXT = {"hookSpecificOutput": {"additionalContext": 'a "quote", 100% \\n 한글'}}


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


class Plugin:
    """The plugin in a host's cache, with the marketplace on record as that host keeps it."""

    def __init__(self, folder, host):
        self.host, self.home = host, folder / "Ana O'Neil & Co"
        self.folder = self.home / f".{host}"
        self.data = self.folder / "plugins/data/otw-otw"
        self.source = self.folder / ".tmp/marketplaces/otw"
        self.source.mkdir(parents=True)
        shutil.copy(CHECKOUT / "pyproject.toml", self.source)
        self.upgrade(VERSION)
        known = {"otw": {"installLocation": str(self.source)}}
        (self.folder / "plugins/known_marketplaces.json").write_text(json.dumps(known))
        (self.folder / "config.toml").write_text('[marketplaces.otw]\nsource_type = "git"\n')
        self.path = bare_path(folder / "path", python=False)
        script(self.path / "uv", UV)
        self.env = {"HOME": str(self.home), "PATH": str(self.path)}
        self.env |= {"CLAUDE_PLUGIN_DATA": str(self.data), "REPLY_TEXT": json.dumps(CONTEXT)}

    def upgrade(self, version):
        self.version, self.root = version, self.folder / "plugins/cache/otw/otw" / version
        shutil.copytree(CHECKOUT / "marketplace", self.root)
        launcher = self.root / "launch.sh"
        launcher.write_text(launcher.read_text().replace(f"={VERSION}\n", f"={version}\n"))

    def fire(self, event="SessionStart"):
        hooks = json.loads((CHECKOUT / f"marketplace/hooks/{self.host}.json").read_bytes())
        roots = dict.fromkeys(("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"), str(self.root))
        with tempfile.NamedTemporaryFile(prefix="firing-", dir=self.home):
            done = subprocess.run(
                ["/bin/sh", "-c", hooks["hooks"][event][0]["hooks"][0]["command"]],
                input=b"{}" + b" " * 200_000,
                capture_output=True,
                cwd=self.home,
                env=self.env | roots,
                timeout=60,
                check=True,
            )
        return json.loads(done.stdout or "{}")

    def noted(self, name):
        return (self.home / name).read_text().splitlines() if (self.home / name).exists() else []

    def await_set_up(self, condition):
        eventually(condition, (self.data / "setup.log").read_text)
        with lock(str(self.data), "setup"):
            pass

    def set_up(self):
        reply = self.fire()
        self.await_set_up((self.data / self.version / "ready").exists)
        return reply

    def pause(self):
        """The seconds until the next attempt, and what the user is told meanwhile."""
        until, _, message = (self.data / f"{VERSION}.wait").read_text().partition(" ")
        return int(until or 0) - time.time(), message

    def end_pause(self):
        (self.data / f"{VERSION}.wait").write_text('0 ""\n')


@pytest.fixture(params=["claude", "codex"])
def on_each_host(request, tmp_path):
    return Plugin(tmp_path, request.param)


@pytest.fixture
def plugin(tmp_path):
    return Plugin(tmp_path, "claude")


def test_racing_hooks_start_one_set_up_and_none_waits_for_it(on_each_host):
    plugin = on_each_host
    (slow := plugin.home / "slow").touch()
    try:
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(plugin.fire, ["SessionStart"] * 6))
        eventually(lambda: plugin.noted("installs"))
        assert plugin.fire("UserPromptSubmit") == plugin.fire("PreToolUse") == {}
    finally:
        slow.unlink()
    plugin.await_set_up((plugin.data / "news").exists)

    assert all("setting itself up" in reply["systemMessage"] for reply in replies)
    assert plugin.noted("installs") == [str(plugin.source)]


def test_the_user_is_told_once_where_the_command_is_and_no_reply_is_lost(plugin):
    plugin.set_up()
    assert plugin.fire("PreToolUse") == CONTEXT
    plugin.env["REPLY_TEXT"] = '{"systemMessage": "Saved."}'
    assert plugin.fire("UserPromptSubmit") == {"systemMessage": "Saved."}
    plugin.env["REPLY_TEXT"] = json.dumps(CONTEXT, ensure_ascii=False)

    told = {"systemMessage": f"otw is ready. Its command is {plugin.data}/bin/otw"}
    assert plugin.fire("UserPromptSubmit") == CONTEXT | told
    assert plugin.fire("UserPromptSubmit") == plugin.fire() == CONTEXT


def test_an_upgrade_is_set_up_while_the_old_version_serves(plugin):
    plugin.set_up()
    for version in ("7.0", "8.0"):
        plugin.upgrade(version)
        assert plugin.set_up().items() >= CONTEXT.items()

    assert (plugin.data / "bin/otw-hook").resolve() == plugin.data / "8.0/bin/otw-hook"
    assert sorted(path.parent.name for path in plugin.data.glob("*/ready")) == ["7.0", "8.0"]


def test_it_is_set_up_again_when_its_python_is_gone(plugin):
    plugin.set_up()
    (plugin.data / VERSION / "bin/python").unlink()

    plugin.set_up()

    assert len(plugin.noted("installs")) == 2


def test_a_failure_is_told_and_tried_again_after_a_growing_pause(plugin):
    (plugin.home / "offline").touch()
    for minutes in (5, 10):
        plugin.fire()
        plugin.await_set_up(lambda: "could not" in plugin.pause()[1])
        assert "`uv pip install` failed" in plugin.fire()["systemMessage"]
        assert plugin.fire("UserPromptSubmit") == {}
        assert minutes - 2 < plugin.pause()[0] / 60 <= minutes
        plugin.end_pause()
    assert len(plugin.noted("installs")) == 2

    (plugin.home / "offline").unlink()
    plugin.set_up()
    assert "otw is ready" in plugin.fire()["systemMessage"]


def test_with_its_marketplace_gone_it_installs_nothing_by_name(plugin):
    shutil.rmtree(plugin.source)
    plugin.fire()
    plugin.await_set_up((plugin.data / "news").exists)

    assert "marketplace is gone" in plugin.fire("UserPromptSubmit")["systemMessage"]
    assert plugin.noted("installs") == []


def test_a_uv_that_gets_no_python_is_told(plugin):
    (plugin.home / "no-python").touch()
    plugin.fire()
    eventually(lambda: "could not" in plugin.pause()[1])

    assert "could not start Python" in plugin.fire()["systemMessage"]


def test_with_neither_uv_nor_a_fit_python_it_says_so_once_a_session(plugin):
    (plugin.path / "uv").unlink()
    script(plugin.path / "python3", "#!/bin/sh\nexit 1\n")

    assert "needs uv, or Python 3.11" in plugin.fire()["systemMessage"]
    assert plugin.fire("UserPromptSubmit") == plugin.fire("Stop") == {}


def test_an_otw_on_the_path_is_used_but_not_one_in_the_project(plugin):
    script(plugin.home / "tools/otw-hook", HOOK)
    plugin.env["PATH"] = f"{plugin.home}/tools:{plugin.path}"
    assert plugin.fire() == CONTEXT
    assert not plugin.data.exists()

    plugin.env["PATH"] = f"tools:{plugin.path}"
    assert plugin.fire("PreToolUse") == {}


def test_it_stands_aside_for_hooks_that_otw_install_wired_while_they_work(on_each_host, tmp_path):
    plugin = on_each_host
    script(plugin.path / "otw-hook", HOOK)
    wired = script(tmp_path / "their bin/otw-hook", HOOK)
    line = {"claude": str(wired), "codex": f"'{wired}' codex || true"}[plugin.host]
    settings = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}}
    file = {"claude": "settings.json", "codex": "hooks.json"}[plugin.host]
    (plugin.folder / file).write_text(json.dumps(settings, indent=2), newline="\r\n")
    if plugin.host == "codex":
        assert plugin.fire() == CONTEXT, "they are not trusted yet"
        (plugin.folder / "config.toml").write_text(
            '[hooks.state."hooks.json:user_prompt_submit:0"]'
        )

    assert plugin.fire() == plugin.fire("PreToolUse") == {}
    wired.unlink()
    assert plugin.fire() == CONTEXT


def test_switched_off_or_deleted_it_does_nothing_and_blocks_nothing(plugin):
    plugin.env["OTW_OFF"] = "1"
    assert plugin.fire() == {}
    assert not plugin.data.exists()

    shutil.rmtree(plugin.root)
    assert plugin.fire("UserPromptSubmit") == {}
