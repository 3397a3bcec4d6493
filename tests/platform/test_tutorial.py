"""Follow docs/plugins.md as a new author would: write its files, and run its commands."""

import re
import shlex
from copy import copy
from datetime import UTC, datetime

from otw.api import Habit, Query
from support.installing import CHECKOUT

PAGE = (CHECKOUT / "docs" / "plugins.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"(?:^`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_opening_example_is_a_whole_retriever():
    module = {}
    exec(BLOCKS[0][2], module)
    now = datetime.now(UTC)
    habits = {quote: Habit(id=quote, quote=quote, time=now) for quote in ("use pnpm", "be brief")}

    matches = module["otw_retrieve"](Query(prompt="run pnpm"), habits)

    assert [match.habit for match in matches] == ["use pnpm"]


def test_the_tutorial_ends_with_a_retriever_that_is_in_use_and_tested(installed, tmp_path):
    author = copy(installed)
    author.env = installed.env | dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    (folder := tmp_path / "otw-bm25").mkdir()
    printed = {}
    try:
        for name, language, body in BLOCKS[1:]:
            if name:
                path = tmp_path / name[2:] if name.startswith("~/") else folder / name
                path.parent.mkdir(exist_ok=True)
                path.write_text(body, encoding="utf-8")
            else:
                assert language == "sh", f"nothing would run this block:\n{body}"
                for command in map(shlex.split, body.splitlines()):
                    printed[" ".join(command[:2])] = run(author, command, folder)
    finally:
        installed.uninstall("otw-bm25")

    assert re.search(r"retriever +bm25 +otw-bm25", printed["otw plugins"])
    assert "must be reversible" in printed["otw explain"].partition("Best matches")[2]
    assert (tmp_path / ".otw" / "projections" / "retriever.bm25.db").exists()
    assert int(re.search(r"(\d+) passed", printed["pytest"])[1]) > 10


def run(author, command, folder):
    match command:
        case ["pip", "install", "."]:
            return author.install(folder)
        case ["pytest"]:
            return author.pytest(folder)
    return author.run(*command, cwd=folder)
