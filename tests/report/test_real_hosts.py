import sys

import pytest

from support.hosts import Claude, Codex
from support.reports import past
from support.verdicts import finding, verdict

QUOTE = "quokkapm here, not npm"


@pytest.mark.skipif(sys.platform == "win32", reason="the harness needs a POSIX shell")
@pytest.mark.parametrize("kind", [Claude, Codex])
def test_a_hosts_own_cli_judges_history_once_and_adds_nothing_to_it(sandbox, tmp_path, kind):
    history = past(sandbox, QUOTE, opening="add zod")
    with kind.running(tmp_path / "home") as host:
        host.api.on(structured=finding(verdict(QUOTE, cues=["add a library"])))
        sandbox.env = host.env | {"OTW_HOME": str(sandbox.home), "OTW_WORKER": "off"}
        command = ("report", "--claude-dir", history.parent, "--judge", host.name)
        reports = sandbox.json(*command), sandbox.json(*command, "--seed")
        own = sandbox.json("report", "--dry-run")

    assert [(report["calls"], report["kinds"]) for report in reports] == [
        (1, {"tooling": 1}),
        (0, {"tooling": 1}),
    ]
    assert sandbox.json("list")[0]["cues"] == ["add a library"]
    assert own["turns"] == 0
