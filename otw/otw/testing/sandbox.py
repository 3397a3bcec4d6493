"""A throwaway store, driven through real processes."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from otw import faults
from otw.config import DEFAULTS
from otw.processes.stopping import let_worker_start, stop_residents
from otw.store.locks import lock
from otw_events.host import Reply
from otw_launch.detach import entry

TIMEOUT_SECONDS = 300
_INHERITED = ("PYTHONPATH", "SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "TMPDIR")


class Sandbox:
    """A store, a home and a project of its own, with the `local` judge.

    No worker starts by itself, so nothing is judged until `run("work")`. To change that, delete
    `OTW_WORKER` from `env`. Events come from the `plain` host, and sessions are named at will.
    They are answered by a resident, which ends with the sandbox.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._temporary = folder is None
        self.folder = Path(folder or tempfile.mkdtemp(prefix="otw-")).resolve()
        self.home = self.folder / "otw"
        """`OTW_HOME`."""
        self.project = self.folder / "shop"
        """Where commands run and events happen, unless they say otherwise."""
        user = self.folder / "user"
        for path in (self.folder, self.home, self.project, user):
            path.mkdir(0o700, parents=True, exist_ok=True)
        git = os.path.dirname(shutil.which("git") or sys.executable)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PATH": os.pathsep.join((git, os.defpath)),
            "HOME": str(user),
            "USERPROFILE": str(user),
            "OTW_HOME": str(self.home),
            "OTW_WORKER": "off",
            "OTW_DEADLINE": "60",  # A busy test machine is not a hung hook.
        }
        """The whole environment of each process."""
        self._settings: dict[str, Any] = {}
        self._homes = {str(self.home)}
        weakref.finalize(self, _stop_residents, self._homes)
        self.configure(stages={"judge": "local"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """End the resident, wait for a worker, and delete the folder if the sandbox made it."""
        _stop_residents(self._homes)
        if self.home.is_dir():
            let_worker_start(str(self.home))
            with lock(str(self.home), "worker"):
                pass
        if self._temporary:
            shutil.rmtree(self.folder, ignore_errors=True)

    def configure(self, **settings: Any) -> None:
        """Change settings, as in `configure(briefChars=0, stages={"retriever": "tfidf"})`."""
        for key, value in settings.items():
            merge = isinstance(value, dict)
            self._settings[key] = self._settings.get(key, {}) | value if merge else value
        (self.home / "config.json").write_text(json.dumps(self._settings), encoding="utf-8")

    def use(self, stage: str, name: str, /, **settings: Any) -> None:
        """Select an installed plugin, and give it `settings` as its `plugins.NAME`."""
        stages = {stage: name} if stage in DEFAULTS["stages"] else {}
        self.configure(stages=stages, plugins={name: settings})

    def faults(self) -> list[str]:
        """What has gone wrong, such as `retriever.mine: plugin-raised`. A hook never says."""
        noted = faults.noted(str(self.home))
        return sorted(f"{owner}: {code}" if owner else code for _, code, owner in noted)

    def command(self, script: str) -> list[str]:
        """The command line that starts `otw` or `otw-hook`, for a process of your own."""
        return entry({"otw": "cli", "otw-hook": "hook"}[script])

    def run(
        self, *arguments: str | os.PathLike[str], stdin: str = "", cwd: Path | None = None
    ) -> str:
        """Run an `otw` command and return what it prints. Fails unless its status is 0."""
        return _output(self.attempt(*arguments, stdin=stdin, cwd=cwd))

    def attempt(
        self, *arguments: str | os.PathLike[str], stdin: str = "", cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Run an `otw` command that may fail."""
        return self._spawn([*self.command("otw"), *map(str, arguments)], stdin.encode(), cwd)

    def json(self, *arguments: str | os.PathLike[str], cwd: Path | None = None) -> Any:
        """Run an `otw` command with `--json`, and parse what it prints."""
        return json.loads(self.run(*arguments, "--json", cwd=cwd))

    def hook(self, host: str, payload: Mapping[str, Any] | bytes) -> str:
        """Fire `otw-hook HOST` and return its reply as the host would get it."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self._homes.add(self.env.get("OTW_HOME", str(self.home)))
        command = [*self.command("otw-hook"), host]
        return _output(self._spawn(command, data, None, OTW_SANDBOX="1"))

    def fire(self, event: str, /, *, session: str = "session", **fields: Any) -> Reply:
        """Fire any host event by its type and fields, as in `fire("turn.ended", answer="Done")`."""
        cwd = str(fields.pop("cwd", self.project))
        payload = {"type": event, "session": session, "cwd": cwd, **fields}
        return Reply(**json.loads(self.hook("plain", payload)))

    def prompt(self, text: str, **fields: Any) -> str:
        """Submit a prompt, and return the context that the model would get with it."""
        return self.fire("prompt.submitted", text=text, **fields).context

    def call(self, command: str, **fields: Any) -> str:
        """Have the agent run a command, and return the reason if it is sent back."""
        call = {"action": "command", "call": os.urandom(6).hex(), "command": command} | fields
        return self.fire("tool.requested", **call).send_back

    def stop(self, answer: str = "Done.", **fields: Any) -> str:
        """End the turn, and return the reason if it is sent back."""
        return self.fire("turn.ended", answer=answer, **fields).send_back

    def turn(self, request: str, *commands: str, answer: str = "Done.", **fields: Any) -> str:
        """Play a request, the agent's commands and its answer. Return the request's context.

        `fields` are those that any event takes, such as `session`. The next prompt is the reply.
        """
        context = self.prompt(request, **fields)
        for command in commands:
            self.call(command, **fields)
        self.stop(answer, **fields)
        return context

    def _spawn(
        self, command: list[str], stdin: bytes, cwd: Path | None, **env: str
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            cwd=cwd or self.project,
            env=env | self.env,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        streams = (data.decode().replace("\r\n", "\n") for data in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(command[4:], done.returncode, *streams)


def _stop_residents(homes: set[str]) -> None:
    for home in homes:
        stop_residents(home)


def _output(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode:
        raise AssertionError(f"{done.args} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout
