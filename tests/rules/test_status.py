import pytest

from support.rule_files import write


@pytest.mark.parametrize("command", ["status", "doctor"])
def test_rules_that_wait_and_a_bad_team_file_are_reported(sandbox, command):
    write(sandbox.project, {".otw-team/tabs.toml": 'quote = "tabs"', ".otw-team/bad.toml": "?"})

    before = sandbox.attempt(command).stdout
    sandbox.run("trust", "--yes")
    after = sandbox.attempt(command).stdout

    assert ("1 rule from" in before, "otw trust" in before) == (True, True)
    assert ("otw trust" in after, ".otw-team/bad.toml:1" in after) == (False, True)


def test_the_users_own_edit_does_not_count_as_waiting(sandbox):
    write(sandbox.project, {"CLAUDE.md": "Use tabs."})
    sandbox.run("adopt", "--yes")

    write(sandbox.project, {"CLAUDE.md": "Use spaces.", ".otw-team/a.toml": 'quote = "be brief"'})

    assert sandbox.json("status")["rules"] == {"waiting": 1, "problems": []}


def test_status_names_the_stage_whose_plugin_is_not_installed(sandbox):
    write(sandbox.home, {"config.json": '{"stages": {"judge": "Local"}}'})

    shown = sandbox.run("status")

    assert '"stages.judge" names a plugin that is not installed. Did you mean "local"?' in shown
