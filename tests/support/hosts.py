"""The real host CLIs, each in a throwaway home and talking to a scripted model.

with Claude.running(tmp_path / "home") as claude:
    claude.api.on("add zod", tools=[claude.shell("npm install zod")], times=1)
    run = claude.ask("add zod", cwd=project)
    assert "npm install zod" in run.requests[-1].text
"""

import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from otw_hostadapters.codex.app_server import ask_codex
from support.anthropic_api import AnthropicApi
from support.network import loopback_only
from support.process_trees import end, end_group, family
from support.responses_api import ResponsesApi
from support.scripted_api import Request

TIMEOUT_SECONDS = 120


def require(program, install):
    """Find a program, or skip the test with the command that installs it. CI never skips."""
    if path := shutil.which(program):
        return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{program} is not installed: {install}")


@dataclass
class Run:
    """One headless run of a host."""

    session: str
    output: str
    requests: list[Request]
    """What the agent sent to the model meanwhile. A judge's calls are left out."""


class Host:
    """Give `env` to anything that should use this host's login, such as a judge."""

    name: str
    package: str
    api_class: type

    def __init__(self, home, api, env):
        self.home = home
        self.api = api
        self.folder = home / f".{self.name}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = env
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        scratch = home.with_name(f"{home.name}-tmp")
        scratch.mkdir(exist_ok=True)
        env.update(PATH=path, HOME=str(home), LANG="C.UTF-8", TMPDIR=str(scratch))
        self.log_in()

    @classmethod
    @contextmanager
    def running(cls, home, env=None):
        """Set the host up in `home`. Hosts that are given one `env` add to it and share it."""
        require(cls.name, f"npm install -g {cls.package}")
        with loopback_only(), cls.api_class() as api:
            yield cls(home, api, {} if env is None else env)

    def run(self, *command, cwd=None, stdin="", check=True):
        """Run any program with nothing in its environment but `env`."""
        with subprocess.Popen(
            [shutil.which(command[0], path=self.env["PATH"]), *map(str, command[1:])],
            cwd=cwd or self.home,
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        ) as process:
            try:
                output = process.communicate(stdin, TIMEOUT_SECONDS)
            finally:
                if process.poll() is None:
                    end(family(process.pid))
                end_group(process.pid)
        done = subprocess.CompletedProcess(command, process.returncode, *output)
        assert not (check and done.returncode), f"{command}:\n{done.stdout}\n{done.stderr}"
        return done

    def ask(self, prompt, *flags, cwd, resume=""):
        """Send one prompt, in a new session or in the one to `resume`."""
        before = len(self.api.requests)
        output = self.run(self.name, *self.arguments(flags, resume), cwd=cwd, stdin=prompt).stdout
        requests = [request for request in self.api.requests[before:] if not request.wants_json]
        return Run(self.session_of(output), output, requests)


class Claude(Host):
    name = "claude"
    package = "@anthropic-ai/claude-code"
    api_class = AnthropicApi

    def log_in(self):
        self.env.update(
            ANTHROPIC_BASE_URL=self.api.url,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            CLAUDE_CODE_MAX_RETRIES="0",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
        )

    def arguments(self, flags, resume):
        session = ["--resume", resume] if resume else []
        return ["-p", "--output-format", "json", "--permission-mode", "default", *session, *flags]

    def session_of(self, output):
        return json.loads(output)["session_id"]

    def shell(self, command):
        return {"name": "Bash", "input": {"command": command}}

    def write(self, path, text):
        return {"name": "Write", "input": {"file_path": str(path), "content": text}}

    def read(self, path):
        return {"name": "Read", "input": {"file_path": str(path)}}

    def spawn(self, task, **options):
        return {"name": "Agent", "input": {"description": "A task", "prompt": task, **options}}


class Codex(Host):
    name = "codex"
    package = "@openai/codex"
    api_class = ResponsesApi

    def log_in(self):
        self.env["SCRIPTED_KEY"] = "dummy"
        (self.folder / "config.toml").write_text(
            f"""\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.unbounded_connection_retries = false

[model_providers.scripted]
name = "scripted"
base_url = "{self.api.url}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
"""
        )

    def listed_hooks(self):
        return ask_codex("hooks/list", {"cwds": [str(self.home)]}, self.env)["data"][0]

    def trust_hooks(self):
        """Have Codex record what its "Hooks need review" screen would."""
        hooks = self.listed_hooks()["hooks"]
        states = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        edit = {"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": states}
        assert ask_codex("config/batchWrite", {"edits": [edit]}, self.env)["status"] == "ok"

    def arguments(self, flags, resume):
        # Codex's own sandbox cannot start in some containers, and only scripted commands run.
        usual = ["--json", "--skip-git-repo-check", "--sandbox", "danger-full-access"]
        return ["exec", *usual, *flags, *(["resume", resume] if resume else []), "-"]

    def session_of(self, output):
        return json.loads(output.splitlines()[0])["thread_id"]

    def shell(self, command, **options):
        return self._script(f"tools.exec_command({json.dumps({'cmd': command, **options})})")

    def write(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
        return self._script(f"tools.apply_patch({json.dumps(patch)})")

    def read(self, path):
        return self.shell(f"cat {path}")

    def spawn(self, task, **options):
        arguments = {"task_name": "task", "message": task, **options}
        return {"name": "spawn_agent", "namespace": "collaboration", "input": arguments}

    def _script(self, call):
        return {"name": "exec", "input": f"text(await {call})"}
