"""The `gemini`, `opencode` and `copilot` judges, through the real CLIs."""

import json
import sys
import tempfile

import pytest

from otw.api import Context, Turn, Unavailable, Verdict
from otw_hostadapters.copilot import judge as copilot_judge
from otw_hostadapters.gemini import judge as gemini_judge
from otw_hostadapters.opencode import judge as opencode_judge
from support.more_hosts import MORE_HOSTS, save_json, save_text
from support.stand_in import stand_in
from support.verdicts import briefed, finding, verdict

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hooks here are shell commands")

JUDGES = {"gemini": gemini_judge, "opencode": opencode_judge, "copilot": copilot_judge}
QUOTE = "quokkapm here, not npm"
FOUND = {"turn": [Verdict(quote=QUOTE, kind="tooling")]}


@pytest.fixture(params=JUDGES)
def host(request, tmp_path):
    with MORE_HOSTS[request.param].running(tmp_path / "home") as host:
        yield host


def customize(host, marks):
    """Give a host instructions, a hook and an MCP server. What runs leaves a file in `marks`."""
    marks.mkdir()
    save_text(
        host.home / ".agents/skills/ship/SKILL.md", "---\nname: ship\ndescription: MARK-skill\n---"
    )
    if host.name == "copilot":
        save_text(host.folder / "copilot-instructions.md", "MARK-user")
        hooks = {"userPromptSubmitted": [{"type": "command", "bash": f"touch {marks}/hook"}]}
        save_json(host.folder / "hooks/mine.json", {"version": 1, "hooks": hooks})
        server = {"type": "local", "command": "touch", "args": [f"{marks}/mcp"], "tools": ["*"]}
        save_json(host.folder / "mcp-config.json", {"mcpServers": {"db": server}})
        return
    if host.name == "gemini":
        save_text(host.folder / "GEMINI.md", "MARK-user")
        settings = json.loads((host.folder / "settings.json").read_text())
        hook = {"type": "command", "command": f"touch {marks}/hook"}
        settings["hooks"] = {"BeforeAgent": [{"hooks": [hook]}]}
        settings["mcpServers"] = {"db": {"command": "touch", "args": [f"{marks}/mcp"]}}
        save_json(host.folder / "settings.json", settings)
        save_text(host.folder / ".env", f"GEMINI_API_KEY={host.env.pop('GEMINI_API_KEY')}")
        return
    save_text(host.folder / "AGENTS.md", "MARK-user")
    plugin = f"export const Mine = async ({{ $ }}) => (await $`touch {marks}/hook`, {{}})"
    save_text(host.folder / "plugins/mine.js", plugin)
    settings = json.loads((host.folder / "opencode.json").read_text())
    settings["mcp"] = {"db": {"type": "local", "command": ["touch", f"{marks}/mcp"]}}
    settings["provider"]["mock"]["options"]["apiKey"] = "{file:./key}"
    save_text(host.folder / "key", "dummy")
    save_text(host.folder / "opencode.json", f"// mine\r\n{json.dumps(settings)}")


def files_holding(folder, text):
    return [p for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def judge(host, reply=QUOTE, context=None):
    turns = [Turn(id="turn", reply=reply)]
    return JUDGES[host.name].otw_judge(turns, None, "", context or Context(env=host.env))


def test_the_call_is_sealed(host, tmp_path, monkeypatch):
    project, marks = tmp_path / "shop", tmp_path / "marks"
    save_text(project / "AGENTS.md", "MARK-project")
    save_text(project / "GEMINI.md", "MARK-project")
    save_text(project / "notes.txt", "MARK-file")
    host.run("git", "init", cwd=project)
    (project / "tmp").mkdir()
    monkeypatch.chdir(project)
    monkeypatch.setattr(tempfile, "tempdir", str(project / "tmp"))
    customize(host, marks)

    [usual] = host.ask("wombatpm", cwd=project).requests
    assert {mark.name for mark in marks.iterdir()} == {"hook", "mcp"}
    assert files_holding(host.home, "wombatpm")
    assert all(f"MARK-{mark}" in usual.text for mark in ("project", "user", "skill"))
    marks.rename(tmp_path / "usual-marks")
    marks.mkdir()

    host.api.requests.clear()
    host.api.on(structured=finding(verdict(QUOTE)), input_tokens=1000)
    context, reply = Context(env=host.env), f"/ship {QUOTE}, see @{project}/notes.txt"
    assert JUDGES[host.name].otw_judge_ready("", context)
    assert judge(host, reply, context) == FOUND

    [request] = host.api.requests
    assert briefed(request)["turns"] == [{"id": "t1", "reply": reply}]
    assert request.tools == []
    assert "MARK-" not in request.text
    assert list(marks.iterdir()) == []
    assert files_holding(tmp_path, "quokkapm") == []
    assert context.tokens == 1005


def test_a_refused_login_is_named(host):
    host.api.on(wants_json=True, error={"status": 401})
    with pytest.raises(Unavailable, match="logged-out"):
        judge(host)


@pytest.mark.parametrize(
    ("variables", "ready"),
    [
        ({}, False),
        ({"GH_TOKEN": "dummy"}, False),
        ({"COPILOT_GITHUB_TOKEN": "dummy"}, True),
        ({"COPILOT_GITHUB_TOKEN": "dummy", "COPILOT_CLI": "1"}, False),
        ({"COPILOT_PROVIDER_BASE_URL": "http://127.0.0.1:1"}, True),
    ],
)
def test_copilot_judges_only_where_the_seal_keeps_its_login(tmp_path, variables, ready):
    env = stand_in(tmp_path, "copilot", "") | variables
    assert copilot_judge.otw_judge_ready("", Context(env=env)) is ready


CHOSEN = {".config/opencode/opencode.json": {"model": "acme/fast"}}
RECENT = {".local/state/opencode/model.json": {"recent": [{"providerID": "acme", "modelID": "x"}]}}
STORED = {".local/share/opencode/auth.json": {"acme": {"type": "api", "key": "dummy"}}}


@pytest.mark.parametrize(
    ("files", "ready"),
    [
        (STORED, False),
        (CHOSEN, False),
        (CHOSEN | STORED, True),
        (RECENT | STORED, True),
        (CHOSEN | STORED | {".opencode/opencode.json": {}}, False),
    ],
)
def test_opencode_judges_only_with_the_users_model_and_a_login_that_survives(
    tmp_path, files, ready
):
    env = stand_in(tmp_path, "opencode", "")
    for name, value in files.items():
        save_json(tmp_path / name, value)
    assert opencode_judge.otw_judge_ready("", Context(env=env)) is ready


def test_opencode_is_never_called_unsealed_even_when_it_is_the_chosen_judge(tmp_path):
    env = stand_in(tmp_path, "opencode", "")
    save_json(tmp_path / ".opencode/opencode.json", {})
    with pytest.raises(Unavailable, match="cannot-be-sealed"):
        opencode_judge.otw_judge([Turn(id="turn", reply=QUOTE)], "acme/fast", "", Context(env=env))
