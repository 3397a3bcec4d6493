"""What lets a new user do without the manual: help, suggestions, names and settings."""

import json
import shlex
import sys

import click
import pytest

from otw.cli import otw
from otw.cli.table import SECTIONS
from support.stories import given

ROWS = {name: row for section in SECTIONS.values() for name, row in section.items()}


@pytest.fixture
def file(sandbox):
    return sandbox.home / "config.json"


@pytest.mark.parametrize("name", ROWS)
def test_a_commands_help_has_examples_with_options_that_it_takes(name):
    command = otw.get_command(click.Context(otw), name)
    text = command.get_help(click.Context(command))

    assert ROWS[name]["examples"]
    for example in ROWS[name]["examples"]:
        words = shlex.split(example)
        assert example in text
        assert words[:2] == ["otw", name]
        assert all(text.count(word) > example.count(word) for word in words if word[:2] == "--")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(["lsit"], "list"), (["remove"], "forget"), (["list", "--jsno"], "--json")],
)
def test_a_slip_gets_a_suggestion(sandbox, typed, meant):
    done = sandbox.attempt(*typed)

    assert done.returncode == 2
    assert meant in done.stderr.partition("Did you mean")[2]


def test_help_is_a_command_too(sandbox):
    assert sandbox.run("help") == sandbox.run("--help")
    assert "For example" in sandbox.run("help", "add")


def test_a_habit_is_named_by_whole_words_that_only_it_has(sandbox):
    given(sandbox, "always use pnpm", "never run npm publish", "never run git stash")

    assert sandbox.json("show", "npm")["quote"] == "never run npm publish"
    assert sandbox.json("show", "Stash", "git")["quote"] == "never run git stash"
    doubt = sandbox.attempt("show", "never", "run")
    assert doubt.returncode == 1
    assert all(part in doubt.stderr for part in ("2 habits", "npm publish", "git stash"))


def test_a_setting_is_changed_and_the_rest_of_the_file_stays(sandbox, file):
    sandbox.run("config", "set", "keepDays", "7")
    sandbox.run("config", "set", "stages.retriever", "tfidf")
    sandbox.run("config", "set", "exclude", "~/clients")
    sandbox.run("config", "set", "exclude", "2024")
    sandbox.run("config", "set", "plugins.claude.timeout", "90")

    assert json.loads(file.read_bytes()) == {
        "stages": {"judge": "local", "retriever": "tfidf"},
        "keepDays": 7,
        "exclude": ["~/clients", "2024"],
        "plugins": {"claude": {"timeout": 90}},
    }
    assert sandbox.run("config", "get", "stages.judge") == "local\n"
    assert sandbox.run("config", "get", "briefChars") == "6000\n"


@pytest.mark.parametrize(
    ("key", "value", "hint"),
    [
        ("keepDays", "-1", "a whole number"),
        ("capture", "maybe", "true or false"),
        ("keepdys", "7", 'Did you mean "keepDays"?'),
        ("stages.judge", "gpt", "Choose from auto"),
        ("exclude", "[oops", "a list"),
    ],
)
def test_a_bad_value_is_refused_and_the_file_is_as_it_was(sandbox, file, key, value, hint):
    before = file.read_bytes()

    done = sandbox.attempt("config", "set", key, value)

    assert (done.returncode, file.read_bytes()) == (1, before)
    assert hint in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_linked_file_stays_a_link_and_a_bad_edit_is_not_saved(sandbox, file):
    file.symlink_to(file.rename(sandbox.folder / "dotfile.json"))

    def edit(text):
        script = f"import sys; open(sys.argv[1], 'w').write({text!r})"
        sandbox.env["EDITOR"] = shlex.join([sys.executable, "-c", script])
        return sandbox.attempt("config", "edit")

    assert edit('{"keepDays": 3}').returncode == 0
    assert 'Did you mean "recall"?' in edit('{"recal": false}').stderr
    assert file.is_symlink()
    assert json.loads(file.read_bytes()) == {"keepDays": 3}
