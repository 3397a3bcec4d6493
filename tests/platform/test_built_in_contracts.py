"""Every built-in plugin passes the contract that a third party's would."""

import subprocess
import sys
from importlib.metadata import distribution

import pytest

from otw import testing
from support.hosts import Claude, Codex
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
        self.payloads = [captured(host, name) for name in captured_names(host)]
        if host == "plain":
            self.payloads = PLAIN_PAYLOADS


class TestLocalJudge(testing.JudgeContract):
    plugin = "local"


@pytest.mark.skipif(sys.platform == "win32", reason="the scripted hosts need a POSIX shell")
class TestCliJudges(testing.JudgeContract):
    @pytest.fixture(autouse=True, params=[Claude, Codex])
    def choose(self, request, tmp_path):
        with request.param.running(tmp_path / "home") as host:
            host.api.on(structured=finding(verdict("use pnpm here, never npm")))
            self.plugin, self.env = host.name, host.env
            yield
