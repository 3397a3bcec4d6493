"""Lines on the terminal that a new user could misread."""

from pathlib import Path


def test_a_rule_that_was_only_sent_back_is_not_said_zero_times(sandbox):
    (sandbox.project / "CLAUDE.md").write_text("- Never run `git stash`.\n")
    sandbox.run("adopt", "--yes")
    sandbox.turn("tidy up", "git stash")
    assert '`git stash`." sent back ×1\n' in sandbox.run("stats")


def test_a_reminder_names_its_paths(sandbox):
    sandbox.run("add", "be gentle with the data")
    shown = sandbox.run("edit", "gentle", "--paths", "billing/")
    assert "A reminder only, for `billing/`: it stops nothing." in shown


def test_an_uninstall_does_not_say_wired(sandbox):
    Path(sandbox.env["HOME"], ".claude").mkdir()
    assert "ok  wired: " in sandbox.run("install", "claude")
    assert "ok  otw's hooks were taken out" in sandbox.run("uninstall")
