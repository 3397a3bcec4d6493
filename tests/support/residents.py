"""Find a sandbox's residents, and fire hooks at them as a host would."""

import json
import subprocess
import sys
from contextlib import suppress

import psutil

from support.troubles import TIMEOUT_SECONDS, logged
from support.waiting import eventually


def background(sandbox, entry="resident"):
    """The ids of the sandbox's processes of one kind, whether or not they take requests."""
    found = []
    for process in psutil.process_iter(["cmdline"]):
        if any(f"otw_launch.{entry}()" in part for part in process.info["cmdline"] or ()):
            with suppress(psutil.Error):
                if process.environ().get("OTW_HOME") == sandbox.env["OTW_HOME"]:
                    # On Windows a virtual environment's python.exe starts the real one.
                    is_launcher = sys.platform == "win32" and process.children()
                    found += [] if is_launcher else [process.pid]
    return found


def the_resident(sandbox):
    return eventually(lambda: len(found := background(sandbox)) == 1 and found[0])


def begin_prompt(sandbox, text, *, session="s", cwd=None, **env):
    """Start a hook, and return a function that waits for its reply."""
    event = {"type": "prompt.submitted", "session": session, "cwd": str(sandbox.project)}
    hook = subprocess.Popen(
        [*sandbox.command("otw-hook"), "plain"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        cwd=cwd or sandbox.project,
        env=sandbox.env | env,
    )
    hook.stdin.write(json.dumps(event | {"text": text}).encode())
    hook.stdin.close()

    def reply():
        with hook:
            assert hook.wait(TIMEOUT_SECONDS) == 0
            assert hook.stderr.read() == b""
            return json.loads(hook.stdout.read())

    reply.is_waiting = lambda: hook.poll() is None
    return reply


def context(sandbox, text="add a date library", **options):
    return begin_prompt(sandbox, text, **options)().get("context", "")


def prompts(sandbox):
    return [event.get("text") for event in logged(sandbox, "prompt.submitted")]
