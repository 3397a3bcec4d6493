"""Whatever goes wrong, the status is 0, the reply is valid, and `otw status` has word of it."""

import json
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from otw import faults
from otw_launch.request import deadline
from support.troubles import (
    QUOTE,
    TIMEOUT_SECONDS,
    claude_payload,
    fault_codes,
    logged,
    otw,
    posix_only,
    spawn,
    status,
)

BAD_PAYLOADS = {
    "empty": (b"", "payload-malformed"),
    "cut off": (b'{"hook_event_name": "UserPromptSubmit", "prom', "payload-malformed"),
    "binary": (bytes(range(256)), "payload-malformed"),
    "a list": (b"[1, 2]", "payload-malformed"),
    "no fields": (b'{"hello": 1}', "payload-malformed"),
    "a huge number": (b'{"a": %s}' % (b"9" * 5000), "payload-malformed"),
    "over 16 MB": (b'{"prompt": "%s"}' % (b"x" * 2**24), "payload-too-large"),
    "201 deep": (b'{"a":' * 201 + b"1" + b"}" * 201, "payload-too-deep"),
    "100,000 deep": (b"[" * 100_000, "payload-too-deep"),
}


def fire(sandbox, *arguments, data=None, before=(), **options):
    data = json.dumps(claude_payload(sandbox)).encode() if data is None else data
    return spawn(sandbox, [*before, *sandbox.command("otw-hook"), *arguments], data, **options)


def assert_let_through(done):
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout in {b"", b"{}"}


def assert_told(done, trouble):
    assert (done.returncode, done.stderr) == (0, b"")
    [(field, line)] = json.loads(done.stdout).items()
    assert field == "systemMessage"
    assert trouble in line


def noted(sandbox):
    return [code for _, code, _ in faults.noted(str(sandbox.home))]


def shell(line):
    """What goes before a command to have a shell run it as `"$@"`."""
    return ["/bin/sh", "-c", line, "sh"]


@pytest.mark.parametrize(
    ("host", "name"),
    [*(("claude", name) for name in BAD_PAYLOADS), ("codex", "empty"), ("codex", "no fields")],
)
def test_a_bad_payload_is_let_through_and_noted(sandbox, host, name):
    data, code = BAD_PAYLOADS[name]
    assert_let_through(fire(sandbox, host, data=data))
    assert noted(sandbox) == [code]


def test_status_shows_that_a_hook_failed(sandbox):
    fire(sandbox, "claude", data=b"{")
    assert "payload-malformed" in otw(sandbox, "status")


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_an_event_from_a_newer_host_is_no_fault(sandbox, host):
    payload = claude_payload(sandbox, "Teleported", novelty={"a": [1]})
    assert_let_through(fire(sandbox, host, data=json.dumps(payload).encode()))
    assert noted(sandbox) == []


def test_a_payload_just_within_the_limits_is_answered(sandbox):
    otw(sandbox, "add", QUOTE)
    deep = json.loads("[" * 199 + "]" * 199)
    payload = claude_payload(sandbox, prompt="add zod " * 1_900_000, extra=deep)
    assert "quokkapm" in sandbox.hook("claude", payload)


@pytest.mark.parametrize("arguments", [["emacs"], ["--help"], ["../../x y"]], ids=str)
def test_an_unknown_host_is_let_through_and_has_its_payload_read(sandbox, arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*sandbox.command("otw-hook"), *arguments]
    with subprocess.Popen(command, env=sandbox.env, **pipes) as hook:
        hook.stdin.write(b" " * 2**20)  # A host takes a broken pipe for a failed hook.
        assert hook.communicate(timeout=TIMEOUT_SECONDS) == (b"", b"")
    assert (hook.returncode, noted(sandbox)) == (0, ["plugin-missing"])


def test_stdin_left_open_ends_at_the_deadline(sandbox):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = sandbox.env | {"OTW_DEADLINE": "4"}
    with subprocess.Popen([*sandbox.command("otw-hook"), "claude"], env=env, **pipes) as hook:
        hook.stdin.write(b'{"hook_event_name": ')
        hook.stdin.flush()
        assert hook.wait(TIMEOUT_SECONDS) == 0
        assert (hook.stdout.read(), hook.stderr.read()) == (b"{}", b"")
    assert noted(sandbox) == ["payload-unfinished"]


@posix_only
def test_a_closed_stdin_is_an_empty_payload(sandbox):
    assert_let_through(fire(sandbox, "claude", before=shell('exec "$@" <&-')))
    assert noted(sandbox) == ["payload-malformed"]


@posix_only
def test_a_closed_stderr_does_not_cost_the_reply(sandbox):
    otw(sandbox, "add", QUOTE)
    assert b"quokkapm" in fire(sandbox, "claude", before=shell('exec "$@" 2>&-')).stdout


@posix_only
def test_a_closed_stdout_does_not_cost_the_event(sandbox):
    assert_let_through(fire(sandbox, "claude", before=shell('exec "$@" >&-')))
    assert len(logged(sandbox, "prompt.submitted")) == 1


@posix_only
def test_a_deleted_working_directory_does_not_cost_the_reply(sandbox):
    otw(sandbox, "add", QUOTE)
    before = shell('mkdir ../gone && cd ../gone && rmdir ../gone && exec "$@"')
    assert b"quokkapm" in fire(sandbox, "claude", before=before).stdout


@pytest.mark.parametrize("seconds", ["soon", "nan", "inf", "-1"])
def test_a_nonsensical_deadline_is_the_usual_one(seconds, monkeypatch):
    monkeypatch.setenv("OTW_DEADLINE", seconds)
    assert deadline() == 2


def test_a_locked_store_still_answers_and_keeps_the_event(sandbox):
    otw(sandbox, "add", QUOTE)
    with closing(sqlite3.connect(sandbox.home / "otw.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert b"quokkapm" in fire(sandbox, "claude").stdout
    assert fault_codes(sandbox) == {"store-locked"}
    assert len(logged(sandbox, "prompt.submitted")) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda data: b"not a database" * 500, id="overwritten"),
        pytest.param(lambda data: b"", id="emptied"),
        pytest.param(lambda data: data[:6000], id="cut off"),
        pytest.param(lambda data: data[:4096] + bytes(len(data) - 4096), id="zeroed"),
    ],
)
def test_a_damaged_store_is_let_through_and_left_as_it_is(sandbox, spoil):
    sandbox.prompt("ok")
    path = sandbox.home / "otw.db"
    path.write_bytes(damaged := spoil(path.read_bytes()))
    assert_told(fire(sandbox, "claude"), "is damaged")
    assert status(sandbox)["store"] == "store-damaged"
    assert path.read_bytes() == damaged


def test_a_home_that_is_a_file_is_let_through(sandbox):
    sandbox.env["OTW_HOME"] = str(sandbox.home / "config.json")
    assert_told(fire(sandbox, "claude"), "cannot be written")
    assert status(sandbox)["store"] == "store-unwritable"


@posix_only
def test_a_limit_on_file_size_is_let_through(sandbox):
    sandbox.prompt("ok")
    limited = fire(sandbox, "claude", before=shell('ulimit -f 1; exec "$@"'))
    assert_told(limited, "cannot be written")
    assert fault_codes(sandbox) == {"store-unwritable"}


@pytest.mark.parametrize("stored", [False, True], ids=["no store", "a store"])
@pytest.mark.parametrize(
    "spoil",
    ['mount -o remount,ro "$OTW_HOME"', 'cat /dev/zero > "$OTW_HOME/filler" 2> /dev/null'],
    ids=["read-only", "full"],
)
def test_a_disk_that_takes_no_write_is_let_through_and_shown(sandbox, spoil, stored):
    unshare = ["unshare", "--map-root-user", "--mount"]
    mount = 'mount -t tmpfs -o size=2m,mode=700 otw "$OTW_HOME"'
    if not shutil.which("unshare") or spawn(sandbox, [*unshare, *shell(mount)]).returncode:
        pytest.skip("needs a mount namespace")
    hook, cli = (shlex.join(sandbox.command(name)) for name in ("otw-hook", "otw"))
    steps = [
        mount,
        f"{cli} add 'quokkapm here' > /dev/null" if stored else ":",
        spoil,
        f'reply=$({hook} claude); echo "$? $reply"',
        f"{cli} status --json | tr -d '\\n'; echo",
        f"{cli} doctor 2>&1",
    ]
    payload = json.dumps(claude_payload(sandbox)).encode()
    done = spawn(sandbox, [*unshare, *shell("\n".join(steps))], payload)
    reply, shown, diagnosis = done.stdout.decode().split("\n", 2)
    assert (reply[:2], done.stderr) == ("0 ", b"")
    assert "cannot be written" in json.loads(reply[2:])["systemMessage"]
    assert json.loads(shown)["store"] == "store-unwritable"
    assert "Free some disk space, or make the folder writable." in diagnosis
