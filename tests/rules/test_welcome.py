import os
import subprocess

import pytest

from support.rule_files import write
from support.stories import quotes


def test_install_offers_adoption_on_a_terminal_and_only_names_it_elsewhere(sandbox):
    pty = pytest.importorskip("pty")
    write(sandbox.project, {"AGENTS.md": "Never run `terraform apply`."})
    assert "otw adopt" in sandbox.run("install", "copilot")
    assert quotes(sandbox) == []

    screen, terminal = pty.openpty()
    os.write(screen, b"y\ny\nn\n")
    subprocess.run(
        [*sandbox.command("otw"), "install", "copilot"],
        cwd=sandbox.project,
        env=sandbox.env,
        stdin=terminal,
        stdout=terminal,
        timeout=120,
        check=True,
    )
    os.set_blocking(screen, False)
    shown = os.read(screen, 65536).decode()
    for end in (screen, terminal):
        os.close(end)

    assert "otw now knows 1 habit here" in shown
    assert sandbox.call("terraform apply")
