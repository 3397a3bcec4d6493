import json

import pytest

from otw.api import Context
from otw_hostadapters.claude import setup as claude
from otw_hostadapters.codex import setup as codex
from support.installing import CHECKOUT
from support.marketplace import VERSION

PLUGIN = CHECKOUT / "marketplace"


def without_commands(file):
    events = json.loads(file.read_text("utf-8"))["hooks"]
    for [group] in events.values():
        for key in ("command", "commandWindows", "args"):
            group["hooks"][0].pop(key, None)
    return events


@pytest.mark.parametrize(("setup", "file"), [(claude, "settings.json"), (codex, "hooks.json")])
def test_the_plugin_has_the_hooks_that_otw_install_wires(tmp_path, setup, file):
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path), "CODEX_HOME": str(tmp_path)}
    setup.otw_install(["/opt/otw-hook", setup.HOST], Context(env=env))

    shipped = without_commands(PLUGIN / "hooks" / f"{setup.HOST}.json")

    assert shipped == without_commands(tmp_path / file)


def test_the_plugin_has_the_version_of_the_package():
    manifests = [json.loads(path.read_bytes()) for path in PLUGIN.glob(".*-plugin/plugin.json")]

    assert [manifest["version"] for manifest in manifests] == [VERSION, VERSION]
    assert f"\nversion={VERSION}\n" in (PLUGIN / "launch.sh").read_text("utf-8")


@pytest.mark.parametrize("enabled", [True, False])
def test_status_counts_an_enabled_plugin_as_wired_before_any_hook_fires(sandbox, enabled):
    settings = json.dumps({"enabledPlugins": {"otw@otw": enabled}})
    (sandbox.folder / "settings.json").write_text(settings, encoding="utf-8-sig")
    sandbox.env["CLAUDE_CONFIG_DIR"] = str(sandbox.folder)

    assert ("claude" in sandbox.json("status")["hosts"]) is enabled
