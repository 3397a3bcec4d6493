import json
import os
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
import wcwidth

from otw.lab.report.sharing import forum_at
from support.reports import PaidJudge, past


def test_the_json_gives_each_correction_with_its_reply_and_can_be_imported(sandbox):
    PaidJudge(sandbox)
    past(sandbox, "scope: leave it alone", "tooling: pnpm here", "ok", "tooling: uv, not pip")

    report = sandbox.json("report")

    assert (report["turns"], list(report["kinds"].items())) == (4, [("tooling", 2), ("scope", 1)])
    assert report["hosts"] == {"claude": {"turns": 4, "corrections": 3, "per100": 75}}
    first = report["corrections"][0]
    assert (first["quote"], first["reply"]) == ("leave it alone", "scope: leave it alone")
    assert (first["request"], first["cwd"]) == ("chore of the day", str(sandbox.project))
    sandbox.run("import", "-", stdin="\n".join(map(json.dumps, report["corrections"])))
    assert len(sandbox.json("list")) == 3


def test_the_example_needs_no_history_and_leaves_no_store(sandbox):
    report, text = sandbox.json("report", "--example"), sandbox.run("report", "--example")

    assert set(report["hosts"]) == {"claude", "codex"}
    assert min(len(report[part]) for part in ("projects", "weeks", "repeated", "retyped")) >= 3
    assert "an invented example" in text
    assert "The labels are a model's" in text
    assert text.splitlines()[-1].startswith("Next:")
    assert os.listdir(sandbox.home) == ["config.json"]


def test_someone_with_no_history_is_pointed_to_the_example(sandbox):
    assert "--example" in sandbox.run("report", "--html", "page.html")
    assert sandbox.json("report")["turns"] == 0


@pytest.mark.parametrize("columns", [45, 80])
def test_every_line_fits_the_terminal(sandbox, columns):
    PaidJudge(sandbox)
    sandbox.env["COLUMNS"] = str(columns)
    long = "format: " + "説明はもっと短くしてください" * 9
    past(sandbox, long, "style: " + "x" * 150, days_ago=80, cwd=sandbox.folder / ("買い物" * 12))
    past(sandbox, long)
    text = sandbox.run("report")
    assert "説明" in text
    assert max(map(wcwidth.width, text.splitlines())) <= columns


@pytest.mark.parametrize("flags", [[], ["--dry-run"], ["--json"]])
def test_a_quote_cannot_act_on_the_terminal(sandbox, flags):
    PaidJudge(sandbox)
    for _ in range(3):
        hostile = "style: never \x1b]0;title\x07use \x9b2J\u202e**bold** <b>text</b>"
        past(sandbox, hostile, cwd=sandbox.folder / "a\x1b[2Jb")
    text = sandbox.run("report", *flags)
    assert "**bold** <b>text</b>" in text
    assert not set(text) & set("\x1b\x07\x9b\u202e")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_the_user_wants_none(sandbox, no_color, coloured):
    past(sandbox, "pnpm here, not npm")
    screen, terminal = os.openpty()
    command, env = [*sandbox.command("otw"), "report"], sandbox.env | {"NO_COLOR": no_color}
    subprocess.run(command, env=env, stdout=terminal, check=True, timeout=120)
    shown = os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)
    assert b"pnpm" in shown
    assert (b"\x1b[" in shown) == coloured


def test_a_post_has_the_top_three_kinds_and_none_of_the_users_words(sandbox):
    PaidJudge(sandbox)
    kinds = ["scope"] * 4 + ["style"] * 3 + ["tooling"] * 2 + ["safety"]
    past(sandbox, *(f"{kind}: quokka rule {number}" for number, kind in enumerate(kinds)))

    post = sandbox.run("report", "--share").strip()
    linked = sandbox.run("report", "--share", "https://forge.example/me/otw/discussions")

    assert all(line in post for line in ("1. scope: 4", "2. style: 3", "3. tooling: 2"))
    assert not any(word in linked for word in ("quokka", "safety", "shop"))
    link = urlsplit(linked.split()[-1])
    assert (link.path, parse_qs(link.query)["body"]) == ("/me/otw/discussions/new", [post])
    assert "share" not in sandbox.json("report")
    assert post.splitlines()[0] not in sandbox.run("report")


@pytest.mark.parametrize(
    ("end", "category"),
    [("/", "general"), ("/categories/show-and-tell", "show-and-tell"), ("/new?category=a", "a")],
)
def test_a_link_keeps_the_category_of_the_page(end, category):
    page = "https://forge.example/me/otw/discussions"
    assert forum_at(page + end) == (page, category)
