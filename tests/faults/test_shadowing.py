"""Nothing in the user's project is ever imported, whatever `PYTHONPATH` says."""

import json
import os

import pytest

from otw_launch import __file__ as launcher
from support.troubles import QUOTE, claude_payload, converse, otw, quotes, script, spawn, workers
from support.waiting import eventually

SHADOWS = (
    *("json.py", "sqlite3.py", "pluggy.py", "attrs.py", "click.py", "shutil.py", "psutil.py"),
    *(f"{name}/__init__.py" for name in ("otw", "events", "plugins", "policies", "otw_plugins")),
)


@pytest.mark.parametrize(
    ("folder", "path"),
    [(".", None), (".", "."), (".", f"{os.pathsep}lib"), (".", "{}"), ("src", "{}/src")],
    ids=["unset", "a dot", "an empty entry", "the project", "its src"],
)
def test_hook_worker_and_commands_import_nothing_from_the_project(sandbox, cli, folder, path):
    marker = sandbox.folder / "marker"
    otw(sandbox, "add", "Never push to main.")
    converse(sandbox, QUOTE, session="earlier")
    for name in SHADOWS:
        shadow = sandbox.project / folder / name
        shadow.parent.mkdir(parents=True, exist_ok=True)
        shadow.write_text(f"open({str(marker)!r}, 'a').write(__name__)")
    env = {k: v for k, v in sandbox.env.items() if k not in {"OTW_WORKER", "PYTHONPATH"}}
    env |= {"PYTHONPATH": path.format(sandbox.project)} if path else {}

    payload = json.dumps(claude_payload(sandbox, prompt="ok")).encode()
    reply = spawn(sandbox, [script("otw-hook"), "claude"], payload, env=env).stdout
    eventually(lambda: QUOTE in quotes(sandbox) and not workers(sandbox))
    command = "doctor" if path == "." else "status"
    done = spawn(sandbox, [script("otw"), command], env=env)

    assert not marker.exists(), marker.read_text()
    assert b"Never push to main." in reply
    assert (b"ok  trial" if command == "doctor" else b"habits") in done.stdout


def test_otw_runs_inside_the_folder_that_it_is_installed_in(sandbox):
    folder = os.path.dirname(os.path.dirname(launcher))
    assert spawn(sandbox, [script("otw"), "status"], cwd=folder).returncode == 0
