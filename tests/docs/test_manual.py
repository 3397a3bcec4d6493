"""The manual is complete, and what it tells a reader to type works."""

import json
import re
import shlex
from pathlib import Path

import click
import pytest

from otw import config
from otw.cli import otw

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CHAT_ONLY = {"undo", "remember", "remember:", "keep", "drop", "help"}
NOT_RUN = tuple(f"otw {name}" for name in ("install", "doctor", "bench", "uninstall", "ui", "sync"))
"""These need a host, a browser or a synced folder."""


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def command(name):
    return otw.get_command(click.Context(otw), name)


def options(name):
    commands = (command(name), *getattr(command(name), "commands", {}).values())
    found = (param for each in commands for param in each.params if isinstance(param, click.Option))
    return {flag for option in found for flag in (*option.opts, *option.secondary_opts)}


def script(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith("otw ") and not line.startswith(NOT_RUN)]


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)
    titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def without_ids(text):
    return re.sub(r"\bc[0-9a-f]{6}\b", "ID", text)


# The plugin tutorial's commands need its plugin. tests/platform runs that page from start to end.
RUNNABLE = [page for page in PAGES if script(page) and page.name != "plugins.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_pages_commands_run(page, sandbox):
    for line in script(page):
        assert sandbox.attempt(*shlex.split(line, comments=True)[1:]).returncode == 0, line


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/checks.md", "docs/recall.md"])
def test_a_pages_examples_print_what_it_shows(page, sandbox):
    examples = re.findall(
        r"^\$ otw (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    )

    assert examples
    for line, shown in examples:
        assert without_ids(sandbox.run(*shlex.split(line))).startswith(without_ids(shown)), line


@pytest.mark.parametrize("language", ["ja", "ko", "zh"])
def test_a_quick_starts_rule_stops_its_call(language, sandbox):
    trying = script(f"docs/quickstart.{language}.md")[-1]

    assert sandbox.json(*shlex.split(trying)[1:])["stopped"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_that_a_page_names_exists(page):
    named = re.findall(r"(`|^\$ |^)otw ([a-z:]+)([^`\n#|]*)", read(page), re.MULTILINE)
    for opening, name, rest in named:
        if name not in CHAT_ONLY and (opening or command(name)):
            assert command(name), f"otw {name}"
            assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= options(name) | {"--help"}, name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read("README.md")] == []


@pytest.mark.parametrize("name", otw.list_commands(click.Context(otw)))
def test_every_command_and_option_is_documented(name):
    rows = [row for row in read("docs/commands.md").splitlines() if f"`otw {name}" in row]
    flags = {flag for flag in options(name) if flag.startswith("--")} - {"--cwd", "--json"}

    assert rows
    assert {flag for flag in flags if f"`{flag}" not in "".join(rows)} == set()


def test_every_setting_is_documented_with_its_default():
    page = read("docs/settings.md")
    rows = [f"| `{k}` | `{json.dumps(v)}`" for k, v in config.DEFAULTS.items() if k != "stages"]
    stages = [rf"\| `{k}` \| \[?`{v}`" for k, v in config.DEFAULTS["stages"].items()]

    assert [row for row in rows if row not in page] == []
    assert [row for row in stages if not re.search(row, page)] == []


def test_the_example_settings_and_correction_are_accepted(sandbox):
    (sandbox.home / "config.json").write_text(blocks("docs/settings.md", "json")[0])

    sandbox.run("import", "-", stdin=blocks("docs/sync.md", "json")[0])

    status = sandbox.json("status")
    assert (status["config"], status["corrections"]) == ("ok", 1)
