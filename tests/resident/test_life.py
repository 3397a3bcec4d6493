"""Nobody starts, stops or notices the resident."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from otw.api import Reply
from otw.config import Config
from otw.pipeline import admit
from otw.plugin_host.registry import Plugins
from otw.testing import Sandbox
from otw_launch import client
from support.plugins import install_plugin
from support.residents import background, begin_prompt, context, prompts, the_resident
from support.troubles import doctor, is_alive, logged, otw, posix_only, quotes, status
from support.waiting import eventually

RULE = "@hookimpl\ndef otw_render(): return {!r}"


def ends(process):
    return eventually(lambda: not is_alive(process))


def test_a_race_of_first_hooks_leaves_one_resident_and_each_event_once(sandbox):
    replies = [begin_prompt(sandbox, f"prompt {n}", session=f"s{n}") for n in range(12)]

    assert all("quokkapm" in reply()["context"] for reply in replies)
    assert sorted(prompts(sandbox)) == sorted(f"prompt {n}" for n in range(12))
    resident = the_resident(sandbox)
    assert "quokkapm" in context(sandbox)
    assert background(sandbox) == status(sandbox)["residents"] == [resident]
    assert str(resident) in doctor(sandbox)["store", "resident"]["message"]


@posix_only
def test_it_listens_only_on_a_socket_that_is_the_users_alone_however_long_the_paths(sandbox):
    deep = sandbox.folder / ("long " * 30)
    deep.mkdir()
    assert "quokkapm" in context(sandbox, TMPDIR=str(deep), XDG_RUNTIME_DIR=str(deep))

    resident = psutil.Process(the_resident(sandbox))
    assert resident.net_connections("inet") == []
    [address] = {Path(each.laddr) for each in resident.net_connections("unix") if each.laddr}
    assert stat.S_IMODE(address.parent.stat().st_mode) == 0o700
    assert resident.cwd() == os.sep
    resident.terminate()
    eventually(lambda: not address.parent.exists())


@posix_only
def test_a_socket_that_others_can_reach_is_not_trusted(sandbox):
    context(sandbox)
    [card] = sandbox.home.glob("residents/*.card")
    Path(card.read_text().split("\n")[1]).parent.chmod(0o777)

    assert "quokkapm" in context(sandbox, session="another")
    assert sandbox.faults() == ["resident-unstarted"]


@posix_only
def test_where_none_can_run_the_hook_gives_the_same_answer_itself(sandbox):
    through_the_resident = context(sandbox, session="one")
    otw(sandbox, "uninstall")
    eventually(lambda: not background(sandbox))
    shutil.rmtree(sandbox.home / "residents")
    (sandbox.home / "residents").touch()

    assert context(sandbox, session="two") == through_the_resident != ""
    assert background(sandbox) == []
    assert doctor(sandbox)["recent faults", "resident-unstarted"]["status"] == "warn"


@pytest.mark.parametrize("variable", ["OTW_WORKER=off", "OTW_OFF=1"])
def test_a_hook_that_may_leave_nothing_behind_starts_none(sandbox, variable):
    name, value = variable.split("=")
    assert ("quokkapm" in context(sandbox, **{name: value})) == (name == "OTW_WORKER")
    assert background(sandbox) == sandbox.faults() == []


def test_the_clients_own_reply_is_the_neutral_one_of_each_host_that_it_lists(tmp_path):
    adapters = {host: Plugins(str(tmp_path), Config()).get("host", host) for host in client.NEUTRAL}
    neutral = {host: admit.worded(adapter, {}, Reply()) for host, adapter in adapters.items()}
    assert neutral == client.NEUTRAL


def test_a_sandbox_ends_its_own():
    with Sandbox() as sandbox:
        sandbox.stop()
        resident = the_resident(sandbox)
    ends(resident)


def test_it_ends_when_it_has_been_idle(sandbox):
    impatient = "import otw.resident.server as server\nserver.IDLE_SECONDS = 1\n"
    install_plugin(sandbox, "renderer", "impatient", impatient + RULE.format("Choose well."))
    assert "Choose well." in context(sandbox)
    eventually(lambda: not background(sandbox))


@posix_only
@pytest.mark.parametrize("gone", ["the folder", "the database", "replaced", "written over"])
def test_it_ends_with_its_store(sandbox, gone):
    context(sandbox)
    resident = the_resident(sandbox)
    if gone == "the folder":
        shutil.rmtree(sandbox.home)
    elif gone == "the database":
        (sandbox.home / "otw.db").unlink()
    else:
        with Sandbox() as other:
            otw(other, "add", "answer in haiku", "--global")
            if gone == "replaced":
                for file in sandbox.home.glob("otw.db*"):
                    file.unlink()
            else:
                eventually(lambda: not (sandbox.home / "otw.db-wal").stat().st_size)
            shutil.copy(other.home / "otw.db", sandbox.home)

    ends(resident)

    assert (sandbox.home / "otw.db").exists() == (gone in {"replaced", "written over"})
    if (sandbox.home / "otw.db").exists():
        assert "haiku" in context(sandbox)


def test_an_idle_one_leaves_the_database_file_whole(sandbox):
    context(sandbox, "feed the wombat")
    eventually(lambda: b"feed the wombat" in (sandbox.home / "otw.db").read_bytes())
    resident = the_resident(sandbox)
    assert "quokkapm" in context(sandbox, session="later")
    assert background(sandbox) == [resident]


def test_it_never_answers_with_older_code_than_is_installed(sandbox):
    module = install_plugin(sandbox, "renderer", "mine", RULE.format("First."))
    assert "First." in context(sandbox, session="1")
    first = the_resident(sandbox)
    assert "First." in context(sandbox, session="2")
    assert background(sandbox) == [first]

    install_plugin(sandbox, "renderer", "mine", RULE.format("The second."))
    assert "The second." in context(sandbox, session="3")

    ends(first)
    second = the_resident(sandbox)
    shutil.rmtree(next(module.parent.glob("*.dist-info")))
    ends(second)


@pytest.mark.parametrize("how", ["forget", "undo in the chat"])
def test_an_erasure_reaches_its_memory(sandbox, how):
    begin_prompt(sandbox, "otw remember: never touch wombat.toml")()
    assert "wombat" in context(sandbox, session="before")
    resident = the_resident(sandbox)

    if how == "forget":
        sandbox.run("forget", "--all", "--yes")
        assert resident not in status(sandbox)["residents"]
    else:
        begin_prompt(sandbox, "otw undo")()

    ends(resident)
    assert "wombat" not in context(sandbox, session="after")


def test_it_stays_clear_of_libraries_that_only_commands_need():
    heavy = {"click", "cryptography", "jinja2", "markdown_it", "psutil", "sklearn", "yaml"}
    show = "import sys, otw.resident.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", show], text=True).split()
    assert "otw.pipeline.steps" in loaded
    assert heavy.isdisjoint(loaded)


def test_no_worker_is_started_for_a_turn_that_needs_no_judge(tmp_path):
    with Sandbox(tmp_path) as sandbox:
        sandbox.run("add", "answer in haiku")
        del sandbox.env["OTW_WORKER"]
        (transcript := tmp_path / "transcript.jsonl").touch()

        sandbox.stop(transcript=str(transcript))
        eventually(lambda: logged(sandbox, "transcript.read"))
        assert not (sandbox.home / "worker.pid").exists()

        sandbox.prompt("No, never use lodash here.")
        eventually(lambda: len(quotes(sandbox)) == 2)
        assert (sandbox.home / "worker.pid").exists()
