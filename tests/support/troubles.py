"""What the fault tests share: raw hook runs, many turns at once, and a judge that misbehaves."""

import json
import os
import subprocess
import sys
import sysconfig
from contextlib import chdir
from unittest import mock

import psutil
import pytest
from click.testing import CliRunner

from otw import cli
from support.plugins import install_plugin
from support.stand_in import stand_in

QUOTE = "No, always use quokkapm here, not npm."
REQUEST = "add a date library with npm or quokkapm"
TIMEOUT_SECONDS = 120

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")

MANY_EVENTS = """
from otw_hostadapters import plain
from otw_hostadapters.plain import otw_format

@hookimpl
def otw_parse(payload):
    return [seen for event in payload.get("events", ()) for seen in plain.otw_parse(event)]
"""
JUDGE = """
folder = os.path.dirname(os.path.abspath(__file__))
if "auth" in sys.argv:
    sys.exit(print('{"loggedIn": true}'))
briefing = sys.stdin.buffer.read().decode()
turns = json.loads(briefing)["turns"]
with open(os.path.join(folder, "calls"), "a") as calls:
    replies = [turn["reply"] for turn in turns]
    calls.write(json.dumps({"pid": os.getpid(), "size": len(briefing), "replies": replies}) + "\\n")

def say(**result):
    print(json.dumps({"type": "result", **result}))

def answer(quote=lambda reply: reply if "quokkapm" in reply else None):
    found = [(turn["id"], quote(turn["reply"])) for turn in turns]
    entries = [{"id": id_, "verdicts": [{"quote": q}] if q else []} for id_, q in found]
    say(structured_output={"turns": entries})

def hang():
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
    with open(os.path.join(folder, "children"), "a") as children:
        children.write(f"{child.pid}\\n")
    time.sleep(300)
"""


def script(name):
    """The console script as pip installed it."""
    return os.path.join(sysconfig.get_path("scripts"), name + sysconfig.get_config_var("EXE"))


def spawn(sandbox, command, data=b"", **options):
    """Run a process to its end, and keep its status and raw output."""
    usual = {"cwd": sandbox.project, "env": sandbox.env, "timeout": TIMEOUT_SECONDS}
    return subprocess.run(command, input=data, capture_output=True, check=False, **usual | options)


def claude_payload(sandbox, event="UserPromptSubmit", **fields):
    """Codex reads the same fields."""
    usual = {"hook_event_name": event, "session_id": "s", "cwd": str(sandbox.project)}
    if event == "UserPromptSubmit":
        turn = os.urandom(4).hex()
        usual |= {"prompt": REQUEST, "prompt_id": turn, "turn_id": turn}
    return usual | fields


def conversation(sandbox, replies, *, session="s", **fields):
    """The events of a session in which each reply follows an answer."""
    where = {"session": session, "cwd": str(sandbox.project), **fields}
    events = [{"type": "prompt.submitted", "text": "ok", "key": "first", **where}]
    for number, reply in enumerate(replies):
        key = f"{number}-{os.urandom(4).hex()}"
        events += [
            {"type": "turn.ended", "answer": "I ran npm install.", "key": key, **where},
            {"type": "prompt.submitted", "text": reply, "key": key, **where},
        ]
    return events


def fire_all(sandbox, events):
    """Put many events through one hook process."""
    install_plugin(sandbox, "host", "many", MANY_EVENTS)
    return json.loads(sandbox.hook("many", {"events": events}))


def converse(sandbox, *replies, **fields):
    return fire_all(sandbox, conversation(sandbox, replies, **fields))


def otw(sandbox, *arguments):
    """Run a command inside the test's own process, to arrange or to look. That is much quicker."""
    with mock.patch.dict(os.environ, sandbox.env, clear=True), chdir(sandbox.project):
        result = CliRunner().invoke(cli.otw, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def status(sandbox):
    return json.loads(otw(sandbox, "status", "--json"))


def habits(sandbox):
    return json.loads(otw(sandbox, "list", "--json"))


def quotes(sandbox):
    return [habit["quote"] for habit in habits(sandbox)]


def logged(sandbox, type_):
    return list(map(json.loads, otw(sandbox, "log", "--json", "--type", type_).splitlines()))


def fault_codes(sandbox):
    return {fault["code"] for fault in status(sandbox)["faults"]}


def doctor(sandbox, *flags):
    """The findings by section and subject. The status and `ok` must agree with them."""
    done = sandbox.attempt("doctor", "--json", *flags)
    report = json.loads(done.stdout)
    broken = [finding for finding in report["findings"] if finding["status"] == "fail"]
    assert (done.returncode, report["ok"]) == ((1, False) if broken else (0, True)), done.stderr
    assert all(finding["fix"] for finding in broken)
    return {(finding["section"], finding["subject"]): finding for finding in report["findings"]}


def run_worker(sandbox):
    """Run the worker as a hook would start it, but wait for it."""
    done = spawn(sandbox, [sys.executable, "-P", "-m", "otw.worker"])
    assert (done.returncode, done.stderr) == (0, b"")


def workers(sandbox):
    found = []
    for process in psutil.process_iter(["cmdline"]):
        if "otw.worker" in (process.info["cmdline"] or ()):
            try:
                found += [process] * (process.environ().get("OTW_HOME") == str(sandbox.home))
            except psutil.Error:
                continue
    # On Windows a virtual environment's python.exe starts the real one.
    return [worker for worker in found if not {worker} & set(_children_of(found))]


def _children_of(processes):
    for process in processes:
        try:
            yield from process.children()
        except psutil.Error:
            continue


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class FakeClaude:
    """A `claude` on the sandbox's PATH. Unless told otherwise, it finds each "quokkapm" reply."""

    def __init__(self, sandbox, behaviour="answer()"):
        self.folder = sandbox.folder / "bin"
        sandbox.env["PATH"] = os.pathsep.join([str(self.folder), sandbox.env["PATH"]])
        self.does(behaviour)

    def does(self, behaviour):
        stand_in(self.folder, "claude", JUDGE + behaviour)

    @property
    def calls(self):
        return self._lines("calls")

    @property
    def children(self):
        return self._lines("children")

    def survivors(self):
        return list(filter(is_alive, [*(call["pid"] for call in self.calls), *self.children]))

    def _lines(self, name):
        path = self.folder / name
        return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []
