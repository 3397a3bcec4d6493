"""Every built-in plugin passes the contract that a third party's would."""

import subprocess
import sys
from importlib.metadata import distribution

import pytest

from otw import testing
from support.hosts import Claude, Codex
from support.more_hosts import Copilot, Gemini, OpenCode
from support.payloads import captured, captured_names
from support.verdicts import finding, verdict

PLAIN_PAYLOADS = [
    {"session": "s1", "cwd": "/home/me/shop", **fields}
    for fields in (
        {"type": "window.opened", "source": "startup"},
        {"type": "prompt.submitted", "text": "add zod", "time": "2026-01-01T09:00:00+00:00"},
        {"type": "tool.requested", "action": "write", "changes": [{"path": "a.py"}]},
        {"type": "tool.finished", "call": "c1"},
        {"type": "turn.ended", "answer": "Done.", "scheduled": ["check the build"]},
    )
]
# Model-written from Cursor's docs, since none were captured.
CURSOR_PAYLOADS = [
    {"conversation_id": "c1", "cursor_version": "3.20.17", "workspace_roots": ["/home/me/shop"]}
    | {"hook_event_name": event, **fields}
    for event, fields in {
        "sessionStart": {},
        "beforeSubmitPrompt": {"prompt": "add zod", "generation_id": "g1"},
        "preToolUse": {"tool_name": "Shell", "tool_input": {"command": "ls"}, "tool_use_id": "1"},
        "afterAgentResponse": {"text": "Done."},
        "stop": {"status": "completed", "loop_count": 0},
    }.items()
]
WRITTEN_PAYLOADS = {"cursor": CURSOR_PAYLOADS, "plain": PLAIN_PAYLOADS}


def built_in(stage):
    return sorted(distribution("off-the-wall").entry_points.select(group=f"otw.{stage}").names)


def each(stage):
    """A fixture that runs a contract's tests for each of a stage's built-in plugins."""

    @pytest.fixture(autouse=True, params=built_in(stage))
    def choose(self, request):
        self.plugin = request.param

    return choose


class TestOrigins(testing.OriginContract):
    choose = each("origin")


class TestRenderers(testing.RendererContract):
    choose = each("renderer")


class TestRouting(testing.RoutingContract):
    choose = each("routing")


class TestScopes(testing.ScopeContract):
    choose = each("scope")


class TestRepositories(testing.ScopeContract):
    plugin = "repo"

    def make_project(self, folder):
        subprocess.run(["git", "init", "--quiet", folder], check=True)


class TestRetrievers(testing.RetrieverContract):
    @pytest.fixture(autouse=True, params=built_in("retriever"))
    def choose(self, request, tmp_path):
        self.plugin = request.param
        self.settings = {"model": str(tmp_path)}  # An empty folder, so minilm downloads nothing.


class TestHosts(testing.HostContract):
    @pytest.fixture(autouse=True, params=built_in("host"))
    def choose(self, request):
        self.plugin = host = request.param
        names = [name for name in captured_names(host) if not name.startswith("transcript-")]
        self.payloads = [captured(host, name) for name in names] or WRITTEN_PAYLOADS[host]
        self.events = [name.partition("-")[0] for name in names]

    def env_of(self, payload):
        if self.plugin != "copilot":  # Only its payloads leave out their event's name.
            return {}
        return {"OTW_EVENT": self.events[self.payloads.index(payload)]}


class TestLocalJudge(testing.JudgeContract):
    plugin = "local"


@pytest.mark.skipif(sys.platform == "win32", reason="the scripted hosts need a POSIX shell")
@pytest.mark.real_host
class TestCliJudges(testing.JudgeContract):
    @pytest.fixture(autouse=True, params=[Claude, Codex, Copilot, Gemini, OpenCode])
    def choose(self, request, tmp_path):
        with request.param.running(tmp_path / "home") as host:
            host.api.on(structured=finding(verdict("use pnpm here, never npm")))
            self.plugin, self.env = host.name, host.env
            yield
