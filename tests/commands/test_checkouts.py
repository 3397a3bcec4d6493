"""A checkout keeps its habits when it becomes another project."""

import shutil
import time

import pytest

from support.stores import files_containing
from support.stories import correct, git, quotes, repository

PNPM = "pnpm here, not npm"
STARTER = "https://git.example/team/starter.git"
SHOP = "https://git.example/team/shop.git"


@pytest.fixture
def clone(tmp_path):
    source = repository(tmp_path / "source")

    def make(name):
        git(tmp_path, "-c", f"url.{source.as_uri()}.insteadOf={STARTER}", "clone", STARTER, name)
        return tmp_path / name

    return make


def test_git_init_keeps_the_habits_of_the_folder_and_of_those_in_it(sandbox):
    (inner := sandbox.project / "web").mkdir()
    sandbox.run("add", "indent with tabs", cwd=inner)
    sandbox.run("edit", sandbox.json("add", PNPM)["id"], "--firm")

    git(sandbox.project, "init")

    assert "indent with tabs" in sandbox.prompt("add zod")
    assert all(sandbox.call("npm install") for _ in range(2))
    assert sorted(quotes(sandbox)) == ["indent with tabs", PNPM]


def test_what_a_session_learns_after_git_init_follows_too(sandbox):
    sandbox.prompt("start a repository")
    git(sandbox.project, "init")
    assert quotes(sandbox) == []

    correct(sandbox, "No, use pnpm here, not npm.")

    assert quotes(sandbox) == ["No, use pnpm here, not npm."]


@pytest.mark.parametrize(
    "steps",
    [
        [("remote", "set-url", "origin", SHOP)],
        [("remote", "rename", "origin", "upstream"), ("remote", "add", "origin", SHOP)],
        [("remote", "remove", "origin")],
    ],
    ids=["renamed", "forked", "parted"],
)
def test_a_clone_takes_a_copy_of_what_was_learned_in_it_alone(sandbox, clone, steps):
    mine, other = clone("mine"), clone("other")
    sandbox.run("add", PNPM, cwd=mine)
    sandbox.run("add", "indent with tabs", cwd=other)

    mine = mine.rename(mine.with_name("shop"))
    for step in steps:
        git(mine, *step)
    assert quotes(sandbox, cwd=mine) == [PNPM]

    sandbox.run("add", "money is integer cents", cwd=mine)
    sandbox.run("add", "sign every commit", cwd=other)
    assert sorted(quotes(sandbox, cwd=mine)) == ["money is integer cents", PNPM]
    assert sorted(quotes(sandbox, cwd=other)) == ["indent with tabs", PNPM, "sign every commit"]


def test_a_forgotten_copy_is_not_taken_again_and_the_original_stays(sandbox, clone):
    mine, other = clone("mine"), clone("other")
    sandbox.run("add", PNPM, cwd=mine)
    git(mine, "remote", "set-url", "origin", SHOP)

    sandbox.run("forget", sandbox.json("list", cwd=mine)[0]["id"], "--yes")

    assert (quotes(sandbox, cwd=mine), quotes(sandbox, cwd=other)) == ([], [PNPM])


def test_a_new_checkout_at_an_old_ones_path_takes_nothing(sandbox, clone):
    sandbox.run("add", PNPM, cwd=(first := clone("app")))
    first.rename(first.with_name("old"))
    time.sleep(1)  # Git dates a clone to the second, and that is what tells these two apart.

    git(second := clone("app"), "remote", "set-url", "origin", SHOP)

    assert quotes(sandbox, cwd=second) == []


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_folder_that_moves_keeps_its_habits_and_a_copy_has_none(sandbox, tmp_path, is_repository):
    (shop := tmp_path / "shop").mkdir()
    (shop / "README.md").touch()
    if is_repository:
        repository(shop)
    sandbox.run("add", PNPM, cwd=shop)
    copy = shutil.copytree(shop, tmp_path / "copy")
    assert quotes(sandbox, cwd=copy) == []

    moved = shop.rename(tmp_path / "moved")

    assert quotes(sandbox, cwd=moved) == [PNPM]


def test_a_deleted_worktree_that_otw_has_seen_is_still_its_repositorys(sandbox, tmp_path):
    shop = repository(tmp_path / "shop")
    git(shop, "worktree", "add", fix := tmp_path / "fix")
    sandbox.prompt("fix the login", cwd=fix)
    git(shop, "worktree", "remove", fix)

    sandbox.run("add", PNPM, "--cwd", fix)

    assert quotes(sandbox, cwd=shop) == [PNPM]


@pytest.mark.parametrize("by_id", [True, False])
def test_forgetting_after_git_init_reaches_the_plain_folders_record(sandbox, by_id):
    sandbox.run("add", "never mention the pangolin")
    git(sandbox.project, "init")
    [copy] = sandbox.json("list")

    sandbox.run("forget", copy["id"] if by_id else "--project", "--yes")

    assert files_containing(sandbox.home, "pangolin") == []


def test_a_habit_that_is_forgotten_after_a_rename_is_undone_stays_gone(sandbox, clone):
    sandbox.run("add", PNPM, cwd=(mine := clone("mine")))
    for url in (SHOP, STARTER):
        git(mine, "remote", "set-url", "origin", url)
        [habit] = sandbox.json("list", cwd=mine)

    sandbox.run("forget", habit["id"], "--yes")

    assert quotes(sandbox, cwd=mine) == []


@pytest.mark.parametrize("step", [("init",), ("remote", "set-url", "origin", SHOP)])
def test_a_pause_follows_the_checkout_until_it_is_lifted(sandbox, clone, step):
    folder = sandbox.project if step == ("init",) else clone("mine")
    sandbox.run("pause", "--project", cwd=folder)
    git(folder, *step)

    sandbox.prompt("about the pangolin", cwd=folder)
    assert files_containing(sandbox.home, "pangolin") == []

    assert sandbox.run("resume", "--project", cwd=folder) == "otw is running.\n"
    sandbox.prompt("about the pangolin", cwd=folder)
    assert files_containing(sandbox.home, "pangolin")


def test_a_running_session_follows_its_checkout_to_the_new_project(sandbox, clone):
    sandbox.prompt("tidy up", cwd=(mine := clone("mine")))
    git(mine, "remote", "set-url", "origin", SHOP)

    sandbox.run("add", "never run git stash", cwd=mine)

    assert sandbox.call("git stash", cwd=mine)
