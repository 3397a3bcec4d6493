"""Decisions that matter on Windows, as far as any system can check them."""

import ntpath
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from otw import files
from otw.actions import status
from otw.store.locks import lock
from otw_launch.windows import Detached
from support.troubles import QUOTE, claude_payload, otw, posix_only

BREAKAWAY_FROM_JOB = 0x01000000
NO_WINDOW = 0x08000000
DETACHED_PROCESS = 0x00000008


@pytest.mark.parametrize("may_leave", [True, False])
def test_the_worker_leaves_the_hosts_job_if_it_may_and_opens_no_window(monkeypatch, may_leave):
    started = []

    def create_process(command, *, creationflags, **options):
        if creationflags & BREAKAWAY_FROM_JOB and not may_leave:
            raise PermissionError
        started.append(creationflags)
        assert {options[name] for name in ("stdin", "stdout", "stderr")} == {subprocess.DEVNULL}

    monkeypatch.setattr(subprocess, "Popen", create_process)
    Detached([sys.executable], {})

    [flags] = started
    assert flags & (NO_WINDOW | DETACHED_PROCESS) == NO_WINDOW
    assert bool(flags & BREAKAWAY_FROM_JOB) == may_leave


def test_a_store_on_a_drive_that_is_not_there_is_unwritable(monkeypatch):
    def makedirs(path, *_, **__):
        raise FileNotFoundError(path)

    missing = {"isdir": lambda path: False, "exists": lambda path: False}
    windows = SimpleNamespace(path=SimpleNamespace(**vars(ntpath) | missing), makedirs=makedirs)
    for module in (files, status):
        monkeypatch.setattr(module, "os", windows)

    assert not status.has_room(r"Z:\me\.otw")
    with pytest.raises(FileNotFoundError):
        files.make_folder(r"Z:\me\.otw")


def test_a_store_works_in_a_folder_of_any_name(sandbox):
    sandbox.env["OTW_HOME"] = str(sandbox.folder / "Ana O'Neil & Co" / "100%25 #1 저장소")
    otw(sandbox, "add", QUOTE)
    otw(sandbox, "rebuild")
    assert "quokkapm" in sandbox.hook("claude", claude_payload(sandbox))


@posix_only
def test_a_lock_is_freed_though_a_child_still_has_its_file(tmp_path):
    with lock(str(tmp_path), "worker"):
        held = (tmp_path / "worker.lock").stat()
        [descriptor] = [fd for fd in map(int, os.listdir("/dev/fd")) if is_open_on(fd, held)]
        child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[descriptor])
    with child, lock(str(tmp_path), "worker", wait=False) as taken:
        assert taken


def is_open_on(descriptor, file):
    try:
        return os.path.samestat(os.fstat(descriptor), file)
    except OSError:
        return False
