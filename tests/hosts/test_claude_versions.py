"""otw wires only what the installed Claude Code knows."""

import json

import pytest

from otw.api import Context
from otw_hostadapters.claude import setup
from support.stand_in import stand_in


def claude(folder, version):
    source = f"print('[mise] node 22.1.0'); print('{version} (Claude Code)')"
    return Context(env=stand_in(folder, "claude", source))


def install(context):
    return setup.otw_install(["otw-hook", "claude"], context)


def wired_events(folder):
    return json.loads((folder / ".claude/settings.json").read_bytes())["hooks"].keys()


def version_problems(context):
    return [found.fix for found in setup.otw_diagnose(context) if found.subject == "version"]


@pytest.mark.parametrize(
    ("version", "known"), [("2.1.139", False), ("2.1.334", False), ("2.1.335", True), ("?", True)]
)
def test_an_event_is_wired_unless_the_version_does_not_know_it(tmp_path, version, known):
    context = claude(tmp_path, version)
    install(context)
    assert ("Interrupt" in wired_events(tmp_path)) is known
    assert version_problems(context) == []


def test_a_version_that_would_skip_the_whole_file_is_refused(tmp_path):
    [refusal] = install(claude(tmp_path, "2.1.138"))
    assert (refusal.status, refusal.fix) == ("fail", "claude update")
    assert not (tmp_path / ".claude").exists()


def test_after_a_downgrade_the_doctor_asks_for_an_install_that_takes_the_event_out(tmp_path):
    install(claude(tmp_path, "2.1.358"))
    older = claude(tmp_path, "2.1.200")
    assert version_problems(older) == ["otw install claude"]
    install(older)
    assert "Interrupt" not in wired_events(tmp_path)
