"""The detached worker: only one, never stale, and nothing of the host's in its hands."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from otw.processes.stopping import stop_worker
from support.machine import HOSTS, Machine
from support.plugins import install_plugin
from support.troubles import (
    QUOTE,
    claude_payload,
    converse,
    fault_codes,
    is_alive,
    logged,
    otw,
    posix_only,
    quotes,
    run_worker,
    spawn,
    status,
    workers,
)
from support.verdicts import finding, verdict
from support.waiting import eventually


def start_worker(sandbox, **options):
    """Fire a hook that starts the worker, and read its output to the end."""
    env = {name: value for name, value in sandbox.env.items() if name != "OTW_WORKER"}
    payload = json.dumps(claude_payload(sandbox, prompt="ok")).encode()
    return spawn(sandbox, [*sandbox.command("otw-hook"), "claude"], payload, env=env, **options)


@pytest.fixture
def hanging(sandbox, cli):
    cli.does("hang()")
    converse(sandbox, QUOTE)
    return cli


def test_many_hooks_at_once_leave_one_worker_and_one_call(sandbox, hanging):
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda _: start_worker(sandbox), range(10)))
    eventually(lambda: hanging.children and len(workers(sandbox)) == 1)
    assert len(hanging.calls) == 1

    stop_worker(str(sandbox.home))

    eventually(lambda: not (hanging.survivors() or workers(sandbox)))
    assert status(sandbox)["queued"] == 1


def test_a_worker_ends_by_itself_when_its_judge_hangs(sandbox, hanging):
    sandbox.configure(plugins={"claude": {"timeout": 10}})
    start_worker(sandbox)
    eventually(lambda: hanging.children)
    eventually(lambda: not (hanging.survivors() or workers(sandbox)))


def test_a_worker_ends_though_a_plugin_has_left_a_thread_running(sandbox):
    lingering = """
    import threading

    @hookimpl
    def otw_triage(turns):
        threading.Thread(target=threading.Event().wait).start()
        return {turn.id: "never" for turn in turns}
    """
    install_plugin(sandbox, "judge", "lingering", lingering)
    converse(sandbox, QUOTE)
    run_worker(sandbox)
    assert status(sandbox)["queued"] == 0


@posix_only
def test_the_worker_holds_nothing_of_the_hosts(sandbox, hanging):
    reader, writer = os.pipe()
    high = os.dup2(writer, min(2000, os.sysconf("SC_OPEN_MAX") - 1))
    start_worker(sandbox, pass_fds=[writer, high])
    os.close(writer)
    os.close(high)
    eventually(lambda: hanging.children)

    [worker] = workers(sandbox)
    os.set_blocking(reader, False)
    with open(reader, "rb", buffering=0) as pipe:
        assert pipe.read() == b""
    assert os.getsid(worker.pid) != os.getsid(0)
    assert worker.cwd() == "/"


def test_the_next_worker_takes_over_from_one_that_was_killed(sandbox, hanging):
    start_worker(sandbox)
    eventually(lambda: hanging.children)
    [worker] = workers(sandbox)
    worker.kill()
    eventually(lambda: not (hanging.survivors() or is_alive(worker.pid)))

    waits = [sys.executable, "-S", "-c", "open(0).read()"]
    with subprocess.Popen(waits, stdin=subprocess.PIPE) as bystander:
        (sandbox.home / "worker.pid").write_text(str(bystander.pid))
        stop_worker(str(sandbox.home))
        hanging.does("answer()")
        run_worker(sandbox)
        assert bystander.poll() is None

    assert quotes(sandbox) == [QUOTE]
    assert len(logged(sandbox, "turn.judged")) == 1


def test_a_worker_that_cannot_start_does_not_cost_the_reply(sandbox):
    otw(sandbox, "add", QUOTE)
    converse(sandbox, "No, never use yarn.", session="earlier")
    gone = "import sys; sys.executable += '-gone'\nfrom otw_plugins.origin.rules import otw_origin"
    install_plugin(sandbox, "origin", "moved", gone)
    assert b"quokkapm" in start_worker(sandbox).stdout
    assert eventually(lambda: fault_codes(sandbox)) == {"worker-unstarted"}


@posix_only
def test_a_python_that_was_built_without_setsid_still_detaches_the_worker(sandbox, hanging):
    built_for_an_old_libc = """
    import os
    from otw_plugins.origin.rules import otw_origin

    def posix_spawn(*arguments, real=os.posix_spawn, **options):
        if options.get("setsid"):
            raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
        return real(*arguments, **options)

    os.posix_spawn = posix_spawn
    """
    install_plugin(sandbox, "origin", "old", built_for_an_old_libc)
    start_worker(sandbox)
    eventually(lambda: hanging.children)
    [worker] = workers(sandbox)
    assert os.getpgid(worker.pid) == worker.pid


@posix_only
@pytest.mark.real_host
@pytest.mark.parametrize("name", HOSTS)
def test_the_judges_own_run_fires_none_of_otws_hooks(tmp_path, name):
    with Machine(tmp_path) as machine:
        host = machine.install(name)
        host.api.on(structured=finding(verdict(QUOTE)))
        for prompt in ("ok", QUOTE):
            machine.run("otw-hook", name, stdin=json.dumps(claude_payload(machine, prompt=prompt)))
        before = len(machine.otw("log", "--json").splitlines())

        machine.otw("work")

        since = [json.loads(line) for line in machine.otw("log", "--json").splitlines()[before:]]
        assert machine.quotes() == [QUOTE]
        assert sum(request.wants_json for request in host.api.requests) == 1
        assert not {"window.opened", "prompt.submitted", "turn.queued"} & {e["type"] for e in since}
