import json
import subprocess

import pytest

from support.payloads import captured
from support.stories import NPM, given

HEAVY = {
    "cattrs", "click", "hashlib", "importlib.metadata", "logging", "msgspec", "numpy", "pathlib",
    "psutil", "sklearn", "structlog", "subprocess",
}  # fmt: skip

# `-X importtime` misses modules that are imported by name, so ask at the very end.
SPY = """
import os, sys
before, leave = set(sys.modules), os._exit
def report(status):
    with open(os.environ["MODULES"], "w") as file:
        file.write(" ".join(set(sys.modules) - before))
    leave(status)
os._exit = report
import otw_launch
otw_launch.hook()
"""


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows needs subprocess for the worker")
@pytest.mark.parametrize(
    ("host", "name", "handler"),
    [
        ("claude", "prompt-typed", "otw.pipeline.prompt"),
        ("claude", "pre-tool-bash", "otw.pipeline.send_back"),
        ("claude", "stop", "otw.pipeline.guard"),
        ("codex", "prompt", "otw.pipeline.prompt"),
        ("codex", "pre-tool-apply-patch", "otw.pipeline.guard"),
    ],
)
def test_a_hook_loads_no_heavy_package(sandbox, tmp_path, host, name, handler):
    given(sandbox, {"quote": "pnpm here, not npm", "check": NPM})
    where = {"cwd": str(sandbox.project), "session_id": "s"}
    sandbox.hook(host, captured(host, "subagent-start") | where)

    subprocess.run(
        [*sandbox.command("otw-hook")[:-1], SPY, host],
        input=json.dumps(captured(host, name) | where).encode(),
        env=sandbox.env | {"MODULES": str(tmp_path / "modules")},
        capture_output=True,
        check=True,
    )

    loaded = set((tmp_path / "modules").read_text().split())
    assert handler in loaded
    assert loaded & HEAVY == set()
