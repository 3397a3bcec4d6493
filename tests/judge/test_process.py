import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from otw.api import Unavailable
from otw_hostadapters.running.process import find_program, open_program, shim_command
from otw_policies.judging.briefing import SCHEMA
from support.stand_in import stand_in
from support.waiting import PATIENCE_SECONDS, eventually

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or process groups")

SPAWNS = """
nap = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
pids = [os.getpid(), subprocess.Popen(nap).pid]
if "detach" in sys.argv:
    pids.append(subprocess.Popen(nap, start_new_session=True).pid)
with open(os.environ["NOTE"] + ".part", "w") as note:
    json.dump({"pids": pids, "cwd": os.getcwd()}, note)
os.replace(note.name, os.environ["NOTE"])
"""
HANGS = SPAWNS + "time.sleep(300)"
CALLER = """
import os
from otw_hostadapters.running.process import open_program
with open_program("cli", os.environ, 300) as cli:
    cli.run(["detach"])
"""


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_nothing_is_left(note):
    started = json.loads(note.read_text())
    eventually(lambda: not any(map(running, started["pids"])))
    eventually(lambda: not Path(started["cwd"]).parent.exists())


def run(env, args=(), stdin="", seconds=PATIENCE_SECONDS):
    with open_program("cli", env, seconds) as cli:
        return cli.run(args, stdin)


@pytest.fixture
def note(tmp_path):
    return tmp_path / "note.json"


@pytest.fixture
def install(tmp_path, note):
    folder = tmp_path / "Ana O'Neil & Co"
    return lambda source: stand_in(folder, "cli", source) | {"NOTE": str(note)}


def test_text_and_arguments_arrive_exactly(install):
    env = install("print(json.dumps([sys.argv[1:], sys.stdin.read()])); sys.exit(3)")
    text = "npm 말고 pnpm " * 50_000
    finished = run(env, ["", "two words", SCHEMA], text)
    assert finished.status == 3
    assert json.loads(finished.stdout) == [["", "two words", SCHEMA], text]


def test_the_cli_runs_in_an_empty_private_folder_that_is_then_removed(install):
    env = install("print(json.dumps([os.getcwd(), os.listdir(), os.stat('..').st_mode & 0o77]))")
    folder, files, open_to_others = json.loads(run(env, stdin="private words").stdout)
    assert files == []
    assert sys.platform == "win32" or not open_to_others
    assert not Path(folder).parent.exists()


def test_the_cli_keeps_logins_and_loses_ties_to_the_session(install):
    kept = ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "HTTPS_PROXY"]
    ties = ["CLAUDECODE", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CODEX_THREAD_ID", "GIT_DIR"]
    env = install("print(json.dumps(dict(os.environ)))") | dict.fromkeys(kept + ties, "set")
    seen = json.loads(run(env).stdout)
    assert [name for name in kept + ties if name in seen] == kept
    assert seen["OTW_OFF"] == "1"


def test_the_deadline_ends_a_cli_that_reads_nothing_and_all_its_children(install, note):
    with pytest.raises(Unavailable, match="timed-out"):
        run(install(HANGS), ["detach"], "x" * 1_000_000, seconds=10)
    assert_nothing_is_left(note)


@posix_only
def test_a_child_that_outlives_the_cli_neither_holds_up_the_answer_nor_stays(install, note):
    assert run(install(SPAWNS + "print('done')")).stdout == "done\n"
    assert_nothing_is_left(note)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_flood_of_output_is_cut_off(install, note, stream):
    with pytest.raises(Unavailable, match="bad-answer"):
        run(install(SPAWNS + f"while True: sys.{stream}.write('x' * 65536)"))
    assert_nothing_is_left(note)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_a_caller_that_is_stopped(install, note, name):
    # A shell's background jobs ignore SIGINT, and so would their children.
    source = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + CALLER
    with subprocess.Popen(
        [sys.executable, "-c", source], env=install(HANGS), start_new_session=True
    ) as caller:
        eventually(note.exists)
        assert all(map(running, json.loads(note.read_text())["pids"]))
        os.killpg(caller.pid, signal.Signals[name])
    assert_nothing_is_left(note)


def test_a_program_in_the_project_is_never_taken_for_the_cli(tmp_path, monkeypatch):
    assert find_program("cli", stand_in(tmp_path, "cli", ""))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Unavailable, match="not-installed"):
        run({"PATH": f".{os.pathsep}"})


@posix_only
def test_a_program_that_cannot_start_has_failed(install):
    env = install("")
    Path(env["PATH"], "cli").write_text("#!/no/such/node\n")
    with pytest.raises(Unavailable, match="failed"):
        run(env)


def test_a_windows_shim_gets_its_path_from_a_variable():
    assert shim_command(["--tools", ""], {"SYSTEMROOT": r"D:\Win"}) == (
        r'"D:\Win\System32\cmd.exe" /d /v:off /s /c ""%OTW_SHIM%" --tools """'
    )


@pytest.mark.parametrize("arg", ["a&b", "%PATH%", "a\nb", "x" * 8000], ids=range(4))
def test_a_windows_shim_is_never_given_what_cmd_would_misread(arg):
    assert shim_command([SCHEMA], {})
    with pytest.raises(Unavailable, match="failed"):
        shim_command([arg], {})
