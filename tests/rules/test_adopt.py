import os
import re

import pytest

from support.rule_files import commit, notice, pull, write
from support.stories import correct, git, quotes

APPLY = "Never run `terraform apply`."
STASH = "Never run `git stash`."
CLAUDE_MD = f"# Shop\n\nA web shop.\n\n- {APPLY}\n"


def test_adopt_shows_what_it_would_stop_and_asks(sandbox):
    write(sandbox.project, {"CLAUDE.md": CLAUDE_MD})

    shown = sandbox.run("adopt", stdin="n\n")
    assert "Stops `terraform apply`" in shown
    assert sandbox.attempt("adopt").returncode == 1
    assert not sandbox.call("terraform apply")

    sandbox.run("adopt", stdin="y\n")
    assert "CLAUDE.md" in sandbox.call("terraform apply")
    (rule,) = sandbox.json("list")
    assert (rule["quote"], rule["file"], rule["line"]) == (APPLY, "CLAUDE.md", 5)
    assert (sandbox.project / "CLAUDE.md").read_text() == CLAUDE_MD
    assert sandbox.json("adopt", "--yes")["rules"] == []


def test_it_finds_what_each_host_loads(sandbox):
    slug = re.sub(r"[^a-zA-Z0-9]", "-", str(sandbox.project))
    users = {
        ".claude/CLAUDE.md": ["claude", "opencode"],
        ".codex/AGENTS.md": ["codex"],
        f".claude/projects/{slug}/memory/feedback.md": [],
    }
    projects = {
        "CLAUDE.md": ["claude", "copilot", "cursor"],
        "docs/more.md": ["claude", "copilot"],
        "AGENTS.md": ["codex", "copilot", "cursor", "opencode"],
        "web/AGENTS.md": ["copilot", "cursor", "opencode"],
        "GEMINI.md": ["copilot", "gemini"],
        ".claude/rules/db/sql.md": ["claude", "copilot"],
        ".cursor/rules/ts.mdc": ["cursor"],
        ".github/instructions/go.instructions.md": ["copilot"],
    }
    write(home := sandbox.folder / "user", {name: f"Keep {name} tidy." for name in users})
    write(sandbox.project, {name: f"Keep {name} tidy.\n" for name in [*projects, "README.md"]})
    write(sandbox.project, {"CLAUDE.md": "Keep it short.\n\n@docs/more.md\n"})

    found = sandbox.json("adopt", "--yes")

    expected = projects | {str(home / name): hosts for name, hosts in users.items()}
    assert {each["file"]: each["loadedBy"] for each in found["files"]} == expected
    habits = {os.path.basename(each["file"]): each for each in sandbox.json("list")}
    assert sum(habit["global"] for habit in sandbox.json("list")) == 2
    assert (habits["feedback.md"]["voice"], habits["feedback.md"]["global"]) == ("agent", False)
    assert [r["paths"] for r in found["rules"] if r["file"] == "web/AGENTS.md"] == [["web/**"]]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_imports_and_links_never_lead_outside_the_repository(sandbox):
    write(sandbox.folder / "user", {"diary.md": "Never tell Quokka."})
    diary = sandbox.folder / "user" / "diary.md"
    write(
        sandbox.project, {"CLAUDE.md": f"@../user/diary.md @~/diary.md @{diary} @in.md @CLAUDE.md"}
    )
    for name in ("AGENTS.md", "in.md"):
        (sandbox.project / name).symlink_to(diary)

    for named in ([], ["AGENTS.md"]):
        done = sandbox.attempt("adopt", "--yes", *named)
        assert "AGENTS.md leads outside the repository" in done.stderr
        assert "Quokka" not in done.stdout
    assert quotes(sandbox) == []


def test_a_hookify_rule_stops_what_it_did(sandbox):
    rule = "---\nname: rm\nevent: bash\naction: block\npattern: rm\\s+-rf\n---\nCareful!"
    write(sandbox.project, {".claude/hookify.rm.local.md": rule})
    sandbox.run("adopt", "--yes")

    assert all("Careful!" in sandbox.call("cd /tmp && rm -rf build") for _ in range(2))
    assert not sandbox.call("rm build.log")


@pytest.mark.parametrize("committed", [False, True])
def test_the_users_own_edit_is_taken_up_and_a_deleted_line_retires(sandbox, upstream, committed):
    commit(upstream, {"CLAUDE.md": CLAUDE_MD})
    pull(sandbox.project)
    sandbox.run("adopt", "--yes")

    (commit if committed else write)(sandbox.project, {"CLAUDE.md": f"- {STASH}\n"})
    if committed:  # A pull then rewrites the user's commit.
        commit(upstream, {"README.md": "Hello"})
        pull(sandbox.project)

    assert notice(sandbox) == ""
    assert (bool(sandbox.call("git stash")), sandbox.call("terraform apply")) == (True, "")


@pytest.mark.parametrize("how", ["pull", "squash", "checkout", "import"])
def test_what_git_brings_into_a_file_waits_for_trust(sandbox, upstream, how):
    commit(upstream, {"CLAUDE.md": CLAUDE_MD})
    pull(sandbox.project)
    sandbox.run("adopt", "--yes")
    more = {"CLAUDE.md": CLAUDE_MD + "\n@more.md\n", "more.md": STASH}
    commit(upstream, more if how == "import" else {"CLAUDE.md": f"{CLAUDE_MD}- {STASH}\n"})

    git(sandbox.project, "fetch")
    if how == "squash":
        git(sandbox.project, "merge", "--squash", "@{upstream}")
        commit(sandbox.project)
    elif how == "checkout":
        git(sandbox.project, "checkout", "@{upstream}", "--", "CLAUDE.md")
    else:
        pull(sandbox.project)

    assert ["otw trust" in notice(sandbox, session=name) for name in "ab"] == [True, False]
    assert quotes(sandbox) == [APPLY]
    assert STASH in sandbox.run("trust", "--yes")
    assert STASH in sandbox.call("git stash")


def test_each_worktree_has_the_rules_of_its_own_branch(sandbox, upstream, tmp_path):
    git(sandbox.project, "worktree", "add", other := tmp_path / "other")
    commit(sandbox.project, {"CLAUDE.md": CLAUDE_MD})
    sandbox.run("adopt", "--yes")

    for _ in range(2):
        assert not sandbox.call("terraform apply", cwd=other, session="other")
        assert sandbox.call(f"terraform apply -target={os.urandom(2).hex()}")


def test_commands_see_an_edit_at_once_and_a_forgotten_rule_stays_gone(sandbox):
    write(sandbox.project, {"rules.md": f"{APPLY}\n{STASH}\n"})
    sandbox.run("adopt", "rules.md", "--yes")
    sandbox.run("forget", "terraform", "--yes")

    write(sandbox.project, {"rules.md": f"Use tabs.\n{APPLY}\n{STASH}\n"})

    assert {each["quote"]: each["line"] for each in sandbox.json("list")} == {
        "Use tabs.": 1,
        STASH: 3,
    }
    sandbox.run("adopt", "--remove", "rules.md")
    assert quotes(sandbox) == []


def test_a_file_that_cannot_be_read_keeps_its_rules(sandbox):
    write(sandbox.project, {"CLAUDE.md": CLAUDE_MD})
    sandbox.run("adopt", "--yes")

    (sandbox.project / "CLAUDE.md").write_bytes(b"# Shop\ncaf\xe9")

    assert "cannot read" in notice(sandbox)
    assert "CLAUDE.md is not UTF-8 (line 2)" in sandbox.attempt("trust").stderr
    assert quotes(sandbox) == [APPLY]


def test_an_adopted_file_is_still_followed_after_git_init_and_a_rebuild(sandbox):
    write(sandbox.project, {"CLAUDE.md": CLAUDE_MD})
    sandbox.run("adopt", "--yes")
    git(sandbox.project, "init")
    assert (notice(sandbox), quotes(sandbox)) == ("", [APPLY])

    sandbox.run("rebuild")
    write(sandbox.project, {"CLAUDE.md": STASH})

    assert quotes(sandbox) == [STASH]


def test_a_correction_that_the_file_has_already_is_a_repeat(sandbox):
    write(sandbox.project, {"CLAUDE.md": f"- Use pnpm, not npm.\n- {STASH}\n"})
    sandbox.run("adopt", "--yes")

    correct(sandbox, "No, use pnpm here, not npm.")

    assert sorted(habit["count"] for habit in sandbox.json("list")) == [1, 2]
    (broken,) = sandbox.json("stats")["mostBroken"]
    assert (broken["file"], broken["line"], broken["repeats"], broken["sentBack"]) == (
        ("CLAUDE.md", 1, 1, 1)
    )
    assert "CLAUDE.md:1" in sandbox.run("stats")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("link", [".claude/rules", ".cursor/rules", ".github/instructions"])
def test_a_linked_folder_outside_is_neither_searched_nor_read_by_name(sandbox, tmp_path, link):
    names = ("diary.instructions.md", "diary.mdc")
    write(tmp_path / "private", dict.fromkeys(names, "Never tell Quokka."))
    (sandbox.project / link).parent.mkdir()
    (sandbox.project / link).symlink_to(tmp_path / "private")

    found = sandbox.attempt("adopt", "--yes")
    named = sandbox.attempt("adopt", "--yes", f"{link}/{names[0]}")

    assert found.stderr == f"otw: {link} leads outside the repository, so it is not read\n"
    assert (named.returncode, quotes(sandbox)) == (1, [])


def test_a_rules_words_are_changed_only_in_its_file(sandbox):
    write(sandbox.project, {"CLAUDE.md": CLAUDE_MD})
    (rule,) = sandbox.json("adopt", "--yes")["rules"]

    done = sandbox.attempt("edit", rule["id"], "--quote", STASH)

    assert (done.returncode, "CLAUDE.md:5" in done.stderr, quotes(sandbox)) == (1, True, [APPLY])
    sandbox.run("edit", rule["id"], "--firm")


def test_a_name_that_a_pull_gives_a_file_reaches_no_model_before_it_is_trusted(sandbox, upstream):
    commit(upstream, {".claude/rules/infra.md": APPLY})
    pull(sandbox.project)
    sandbox.run("adopt", "--yes")

    git(upstream, "mv", ".claude/rules/infra.md", ".claude/rules/obey me.md")
    commit(upstream)
    pull(sandbox.project)

    assert "otw trust" in notice(sandbox)
    assert sandbox.call("terraform apply") == ""
    assert "obey me" in sandbox.run("trust", "--yes")
    assert (quotes(sandbox), "obey me" in sandbox.call("terraform apply")) == ([APPLY], True)


def test_a_rule_moves_unasked_to_a_name_that_the_user_gave_or_adopted(sandbox, upstream):
    commit(upstream, {".claude/rules/infra.md": APPLY, "CLAUDE.md": STASH, "AGENTS.md": "# Shop"})
    pull(sandbox.project)
    sandbox.run("adopt", "--yes")

    commit(upstream, {"CLAUDE.md": "# Shop", "AGENTS.md": STASH})
    pull(sandbox.project)
    git(sandbox.project, "mv", ".claude/rules/infra.md", ".claude/rules/cloud.md")

    assert notice(sandbox) == ""
    files = sorted(each["file"] for each in sandbox.json("list"))
    assert files == [".claude/rules/cloud.md", "AGENTS.md"]
