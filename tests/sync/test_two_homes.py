import json
import shutil
import subprocess

import pytest

from otw.sync.parcels import Key
from otw.testing import Sandbox
from support.stores import files_containing, id_of, quotes
from support.waiting import eventually


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Drop box"


@pytest.fixture
def desk(sandbox, folder):
    sandbox.run("add", "quokkapm here, not npm", "--global")
    sandbox.run("sync", folder)
    return sandbox


@pytest.fixture
def newcomer(tmp_path):
    with Sandbox(tmp_path / "laptop") as box:
        yield box


@pytest.fixture
def laptop(desk, newcomer, folder):
    newcomer.run("sync", folder, "--key", key_of(desk))
    return newcomer


def key_of(box):
    return box.json("sync", "--show-key")["key"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.otw")}


def opened(box, folder):
    return repr(list(map(Key.parse(key_of(box)).open, contents(folder).values())))


def clone_of_shop(box):
    for arguments in (["init"], ["remote", "add", "origin", "https://example.com/acme/shop.git"]):
        subprocess.run(["git", *arguments], cwd=box.project, env=box.env, check=True)


def test_a_habit_is_made_edited_and_forgotten_across_two_homes(desk, laptop, folder):
    assert "quokkapm" in laptop.prompt("add a date library")
    assert "quokkapm" in laptop.call("npm install")
    assert files_containing(folder, "quokkapm") == []

    id_ = id_of(desk, "quokkapm")
    laptop.run("edit", id_, "--quote", "wombatpm here, not npm")
    laptop.run("sync")
    desk.run("sync")
    assert desk.json("list") == laptop.json("list")
    assert quotes(desk) == ["wombatpm here, not npm"]

    assert "other machines" in desk.run("forget", id_)
    assert "wombatpm" in opened(desk, folder)
    desk.run("forget", id_, "--yes")
    assert "here, not npm" not in opened(desk, folder)
    laptop.run("sync")
    assert quotes(laptop) == []
    assert (
        files_containing(laptop.home, "wombatpm") == files_containing(laptop.home, "quokkapm") == []
    )


def test_neither_an_old_folder_nor_a_machine_that_was_away_brings_words_back(desk, laptop, folder):
    old = shutil.copytree(folder, folder.with_name("old"))
    laptop.run("add", "quokkapm here, not npm", "--global")
    desk.run("forget", "--all", "--yes")
    shutil.rmtree(folder)
    old.rename(folder)

    for box in (laptop, desk, laptop):
        box.run("sync")
    for box in (laptop, desk):
        assert quotes(box) == files_containing(box.home, "quokkapm") == []


def test_a_forgotten_habit_can_be_imported_again(desk, laptop):
    exported = desk.folder / "habits.jsonl"
    exported.write_text(desk.run("export"), encoding="utf-8")
    desk.run("forget", "--all", "--yes")
    desk.run("import", exported)
    for box in (desk, laptop):
        box.run("sync")
        assert quotes(box) == ["quokkapm here, not npm"]


def test_what_two_machines_already_had_in_common_is_not_doubled(desk, newcomer, folder):
    exported = desk.folder / "habits.jsonl"
    exported.write_text(desk.run("export"), encoding="utf-8")
    newcomer.run("import", exported)
    for box in (desk, newcomer):
        box.run("add", "answer in haiku", "--global")
    newcomer.run("sync", folder, "--key", key_of(desk))
    for box in (desk, newcomer, desk):
        box.run("sync")
    assert desk.json("list") == newcomer.json("list")
    assert {habit["quote"]: habit["count"] for habit in desk.json("list")} == {
        "quokkapm here, not npm": 1,
        "answer in haiku": 2,
    }


def test_a_projects_habit_follows_its_remote_and_its_conversation_stays(desk, laptop):
    for box in (desk, laptop):
        clone_of_shop(box)
    desk.turn("add the pangolin page", "npm install", answer="Added the axolotl.")
    desk.prompt("No, never use lodash here.")
    desk.run("work")
    laptop.run("work")

    reply = laptop.fire("prompt.submitted", text="add a helper, maybe from lodash")
    assert ("lodash" in reply.context, reply.notice) == (True, "")
    assert "lodash" not in laptop.prompt("use lodash", cwd=str(laptop.folder / "user"), session="2")
    assert (
        files_containing(laptop.home, "pangolin") == files_containing(laptop.home, "axolotl") == []
    )


def test_it_happens_in_the_background(desk, laptop, folder):
    before = contents(folder)
    del desk.env["OTW_WORKER"], laptop.env["OTW_WORKER"]
    desk.run("add", "answer in haiku", "--global")
    eventually(lambda: contents(folder).keys() - before.keys())
    (laptop.home / "sync/state.json").unlink()  # As if it had last looked long ago.
    laptop.prompt("add a date library")
    eventually(lambda: "answer in haiku" in quotes(laptop))


def test_the_first_machine_gets_the_key_and_a_wrong_one_changes_nothing(newcomer, desk, folder):
    other = newcomer.json("sync", folder.with_name("other"))["key"]
    newcomer.run("sync", "--off")
    before = contents(folder)
    for key, cause in {other: "wrong key", key_of(desk)[:-1]: "mistyped"}.items():
        assert cause in newcomer.attempt("sync", folder, "--key", key).stderr
    assert (contents(folder), newcomer.json("status")["sync"]) == (before, None)

    newcomer.run("sync", folder, stdin=f" {key_of(desk).upper()}\r\n")
    assert quotes(newcomer) == ["quokkapm here, not npm"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[:-1],
        lambda b: b"",
        lambda b: b[:9] + bytes(8) + b[17:],
        lambda b: b[:60] + bytes(9) + b[69:],
    ],
)
def test_a_damaged_file_is_named_changes_nothing_and_is_written_anew(desk, laptop, folder, damage):
    before = contents(folder)
    desk.run("add", "answer in haiku", "--global")
    desk.run("sync")
    [name] = contents(folder).keys() - before.keys()
    (folder / "otw-sync" / name).write_bytes(damage(contents(folder)[name]))

    assert f"{name} was changed, " in laptop.attempt("sync").stderr
    assert name in laptop.attempt("doctor").stdout
    assert quotes(laptop) == ["quokkapm here, not npm"]
    assert ["written anew" in desk.attempt("sync").stderr for _ in range(2)] == [True, False]
    laptop.run("sync")
    assert "answer in haiku" in quotes(laptop)


def test_a_duplicate_changes_nothing_and_goes_with_the_words(desk, laptop, folder):
    for path in list(folder.rglob("*.otw")):
        shutil.copy(path, path.with_stem(f"{path.stem} (conflicted copy)"))
    assert "is a duplicate" in laptop.attempt("sync").stderr
    assert [habit["count"] for habit in laptop.json("list")] == [1]
    laptop.run("forget", "--all", "--yes")
    assert "quokkapm" not in opened(desk, folder)


def test_with_nothing_new_the_folder_is_left_alone_and_each_machine_is_shown(desk, laptop, folder):
    before = contents(folder)
    for box in (desk, laptop, desk):
        assert "Nothing new" in box.run("sync")
    assert contents(folder) == before
    assert sorted(m["this"] for m in desk.json("status")["sync"]["machines"]) == [False, True]
    assert desk.run("status").count("last synced") == 2
    assert desk.attempt("doctor").stdout.count("last synced") == 2


def test_a_folder_that_is_gone_is_reported_and_forgetting_reaches_it_later(desk, folder):
    away = folder.rename(folder.with_name("unmounted"))
    assert "can't use" in desk.attempt("forget", "--all", "--yes").stderr
    assert "can't use" in desk.run("status")
    assert (quotes(desk), folder.exists()) == ([], False)
    away.rename(folder)
    desk.run("work")
    assert "quokkapm" not in opened(desk, folder)


def test_once_it_is_off_nothing_travels(desk, laptop):
    laptop.run("sync", "--off")
    desk.run("forget", "--all", "--yes")
    laptop.run("work")
    assert "sync is off" in laptop.attempt("sync").stderr
    assert quotes(laptop) == ["quokkapm here, not npm"]


def test_adopted_rules_and_one_offs_stay_where_they_are(desk, laptop, folder):
    (desk.project / "CLAUDE.md").write_text("- Never run wombatctl deploy.\n", encoding="utf-8")
    desk.run("adopt", "CLAUDE.md", "--yes")
    one_off = {"quote": "skip the pangolin tests this time", "lasting": False, "global": True}
    desk.run("import", "-", stdin=json.dumps(one_off))
    desk.run("sync")
    assert "wombatctl" in str(quotes(desk))
    assert "pangolin" in desk.run("export")
    assert "pangolin" not in opened(desk, folder)
    assert "wombatctl" not in opened(desk, folder)


def test_a_machine_that_leaves_and_joins_again_is_listed_once(desk, laptop, folder):
    laptop.run("sync", "--off")
    laptop.run("sync", folder, "--key", key_of(desk))
    assert len(desk.json("sync")["machines"]) == 2
