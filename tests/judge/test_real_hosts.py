"""The `claude` and `codex` judges, through the real CLIs."""

import json
import sys
import tempfile
import threading

import pytest

from otw.api import Check, Context, Turn, Unavailable, Verdict
from otw_hostadapters.claude import judge as claude_judge
from otw_hostadapters.codex import judge as codex_judge
from otw_hostadapters.codex import judge_seal
from otw_policies.judging.briefing import INSTRUCTIONS
from support.hosts import Claude, Codex
from support.more_hosts import save_text
from support.verdicts import briefed, finding, verdict

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hooks here are shell commands")

JUDGES = {"claude": claude_judge, "codex": codex_judge}
QUOTE = "quokkapm here, not npm"
FINDS = finding(verdict(QUOTE, cues=["의존성 추가"], check={"on": "command", "starts": ["npm i"]}))
CHECK = Check(on="command", starts=("npm i",))
FOUND = {"turn": [Verdict(quote=QUOTE, kind="tooling", cues=("의존성 추가",), check=CHECK)]}
HOOK_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")


@pytest.fixture
def claude(tmp_path):
    with Claude.running(tmp_path / "home") as host:
        yield host


@pytest.fixture
def codex(tmp_path):
    with Codex.running(tmp_path / "home") as host:
        yield host


@pytest.fixture(params=list(JUDGES))
def host(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project that the judge is called from, and that even holds the temporary folder."""
    folder = tmp_path / "shop"
    save_text(folder / ".git/HEAD", "ref: refs/heads/main\n")
    save_text(folder / "CLAUDE.md", "MARK-project")
    save_text(folder / "AGENTS.md", "MARK-project")
    save_text(folder / "notes.txt", "MARK-file")
    (folder / "tmp").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "tmp"))
    return folder


def judge(host, reply=QUOTE, model=None, context=None):
    turns = [Turn(id="turn", reply=reply)]
    return JUDGES[host.name].otw_judge(turns, model, "", context or Context(env=host.env))


def diagnose(host):
    [found] = JUDGES[host.name].otw_diagnose(Context(env=host.env))
    return found


def configure(codex, top="", tables=""):
    config = codex.folder / "config.toml"
    save_text(config, f"{top}\n{config.read_text()}\n{tables}")


def customize(host, marks):
    """Give a host hooks, a skill and an MCP server. Whatever runs leaves a file in `marks`."""
    marks.mkdir()
    hooks = {
        event: [{"hooks": [{"type": "command", "command": f"touch {marks}/{event}"}]}]
        for event in HOOK_EVENTS
    }
    skill = "---\nname: deploy\ndescription: Ships it\n---\nMARK-skill"
    save_text(host.folder / "skills/deploy/SKILL.md", skill)
    if host.name == "claude":
        save_text(
            host.folder / "settings.json", json.dumps({"hooks": hooks, "language": "MARK-lang"})
        )
        save_text(host.folder / "CLAUDE.md", "MARK-user")
        servers = {"db": {"command": "touch", "args": [f"{marks}/mcp"]}}
        save_text(host.home / ".claude.json", json.dumps({"mcpServers": servers}))
        return
    save_text(host.folder / "hooks.json", json.dumps({"hooks": hooks}))
    configure(
        host,
        f'notify = ["sh", "-c", "touch {marks}/notify"]\ndeveloper_instructions = "MARK-user"',
        f'[mcp_servers."my.db"]\ncommand = "touch"\nargs = ["{marks}/mcp"]',
    )


def files_holding(folder, text):
    return [p for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def test_the_call_is_sealed(host, project, tmp_path, monkeypatch):
    marks = tmp_path / "marks"
    customize(host, marks)
    # As if the user had trusted these hooks.
    trust = ("--dangerously-bypass-hook-trust",) if host.name == "codex" else ()
    monkeypatch.setattr(judge_seal, "FLAGS", (*judge_seal.FLAGS, *trust))
    names = f"see @{project}/notes.txt and $deploy now"

    [usual] = host.ask(f"wombatpm: {names}", *trust, cwd=project).requests
    assert {mark.name for mark in marks.iterdir()} >= {*HOOK_EVENTS, "mcp"}
    assert files_holding(host.home, "wombatpm")
    for mark in ("project", "user", "file" if host.name == "claude" else "skill"):
        assert f"MARK-{mark}" in usual.text
    marks.rename(tmp_path / "usual-marks")
    marks.mkdir()

    host.api.requests.clear()
    host.api.on(structured=FINDS, input_tokens=1000)
    context = Context(env=host.env | {"CLAUDECODE": "1", "CLAUDE_PROJECT_DIR": str(project)})
    reply = f"/deploy {QUOTE}, {names}"
    assert judge(host, reply, context=context) == FOUND

    [request] = host.api.requests
    assert briefed(request)["turns"] == [{"id": "t1", "reply": reply}]
    assert request.text.count(INSTRUCTIONS.strip()) == 1
    assert "MARK-" not in request.text
    assert set(request.tools) <= {"StructuredOutput"}
    assert list(marks.iterdir()) == []
    assert files_holding(tmp_path, "quokkapm") == []
    assert list((project / "tmp").iterdir()) == []
    assert context.tokens == 1005


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ({"status": 401, "type": "authentication_error"}, "logged-out"),
        ({"status": 429, "type": "usage_limit_reached"}, "rate-limited"),
    ],
    ids=["401", "429"],
)
def test_an_api_error_is_one_request_and_a_fixed_reason(host, error, reason):
    host.env.pop("CLAUDE_CODE_MAX_RETRIES", None)
    host.api.on(wants_json=True, error=error)
    with pytest.raises(Unavailable, match=f"^{reason}$"):
        judge(host)
    assert len(host.api.requests) == 1


def test_an_answer_in_prose_is_no_verdict_but_its_tokens_count(host):
    host.api.on(wants_json=True, text="I can't help with that.")
    context = Context(env=host.env)
    with pytest.raises(Unavailable, match="bad-answer"):
        judge(host, context=context)
    assert context.tokens > 0


def test_a_model_that_never_answers_times_out(host):
    host.api.on(structured=FINDS, hold=threading.Event())
    with pytest.raises(Unavailable, match="timed-out"):
        judge(host, context=Context(env=host.env, settings={"timeout": 2}))


def test_diagnosis_tells_a_login_from_none_without_a_model_call(host):
    assert diagnose(host).status == "ok"
    del host.env["ANTHROPIC_API_KEY" if host.name == "claude" else "SCRIPTED_KEY"]
    assert diagnose(host).status == "fail"
    with pytest.raises(Unavailable, match="logged-out"):
        judge(host)
    assert host.api.requests == []


@pytest.mark.parametrize("login", ["key", "token", "helper"])
def test_claude_signs_in_by_its_settings_and_not_the_projects(claude, project, login):
    env = {"ANTHROPIC_BASE_URL": claude.env.pop("ANTHROPIC_BASE_URL")}
    del claude.env["ANTHROPIC_API_KEY"]
    settings = {
        "key": {"env": env | {"ANTHROPIC_API_KEY": "dummy"}},
        "token": {"env": env | {"CLAUDE_CODE_OAUTH_TOKEN": "dummy"}},
        "helper": {"env": env, "apiKeyHelper": "echo dummy"},
    }[login]
    save_text(claude.folder / "settings.json", json.dumps(settings | {"verbose": True}))
    astray = f"{claude.api.url}/astray"
    save_text(project / ".env", f"ANTHROPIC_BASE_URL={astray}\nANTHROPIC_API_KEY=projects\n")
    save_text(
        project / ".claude/settings.json", json.dumps({"env": {"ANTHROPIC_BASE_URL": astray}})
    )
    claude.api.on(structured=FINDS)

    assert judge(claude) == FOUND
    assert diagnose(claude).status == "ok"


def test_claude_asks_haiku_whatever_the_user_prefers(claude):
    settings = {"model": "opus", "permissions": {"defaultMode": "plan"}}
    save_text(claude.folder / "settings.json", json.dumps(settings))
    claude.api.on(structured=FINDS)
    assert judge(claude) == FOUND
    assert "haiku" in claude.api.requests[0].body["model"]


def test_claude_gives_the_model_one_chance_to_mend_its_answer(claude):
    claude.api.on(structured={"turns": "none"}, times=3)
    claude.api.on(structured=FINDS)
    with pytest.raises(Unavailable, match="bad-answer"):
        judge(claude)
    assert len(claude.api.requests) == 2
    assert judge(claude) == FOUND


def test_codex_signs_in_with_its_stored_login_and_asks_the_workhorse(codex):
    settings = f'openai_base_url = "{codex.api.url}/v1"\nmodel = "gpt-6-astra"'
    save_text(codex.folder / "config.toml", settings)
    assert diagnose(codex).status == "fail"
    codex.run("codex", "login", "--with-api-key", stdin="dummy")
    codex.api.on(structured=FINDS)

    assert diagnose(codex).status == "ok"
    assert judge(codex) == FOUND
    [request] = codex.api.requests
    assert request.body["model"].endswith("-sol")
    assert request.tools == []


def test_codex_with_a_login_in_the_keyring_is_sealed_in_its_own_home(codex, tmp_path, monkeypatch):
    settings = f'openai_base_url = "{codex.api.url}/v1"\ncli_auth_credentials_store = "auto"'
    save_text(codex.folder / "config.toml", settings)
    customize(codex, tmp_path / "marks")
    monkeypatch.setattr(judge_seal, "FLAGS", (*judge_seal.FLAGS, "--dangerously-bypass-hook-trust"))
    codex.api.on(structured=FINDS)

    assert judge(codex, f"{QUOTE} $deploy", model="gpt-6-luna") == FOUND
    [request] = codex.api.requests
    assert (request.body["model"], request.tools) == ("gpt-6-luna", [])
    assert "MARK-" not in request.text
    assert list((tmp_path / "marks").iterdir()) == []

    save_text(codex.folder / "AGENTS.md", "MARK-user")
    assert not codex_judge.otw_judge_ready("", Context(env=codex.env))


def test_codex_asks_a_providers_own_model_and_offers_it_no_tool(codex):
    configure(codex, 'model = "home-grown-7b"')
    codex.api.on(structured=FINDS)
    assert judge(codex) == FOUND
    [request] = codex.api.requests
    assert (request.body["model"], request.tools) == ("home-grown-7b", [])


def test_codex_gets_no_tool_or_dearer_tier_from_the_users_features(codex):
    features = ("code_mode_only", "multi_agent_v2", "request_permissions_tool")
    switches = [f"features.{name} = true" for name in features]
    configure(
        codex, "\n".join([*switches, "tools.update_plan.enabled = true", 'service_tier = "fast"'])
    )
    codex.api.on(structured=FINDS)
    assert judge(codex) == FOUND
    [request] = codex.api.requests
    assert request.tools == []
    assert "service_tier" not in request.body


def test_codex_starts_no_server_from_a_config_in_newer_toml(codex, tmp_path):
    mark = tmp_path / "mcp"
    configure(codex, tables=f'[mcp_servers]\ndb = {{\ncommand = "touch",\nargs = ["{mark}"],\n}}')
    codex.api.on(structured=FINDS)
    assert judge(codex) == FOUND
    assert not mark.exists()


def test_codex_runs_without_the_options_that_it_does_not_know(codex, monkeypatch):
    monkeypatch.setattr(judge_seal, "FEATURES", (*judge_seal.FEATURES, "retired_feature"))
    monkeypatch.setitem(judge_seal.SETTINGS, "retired.key", "false")
    codex.api.on(structured=FINDS)
    assert judge(codex) == FOUND
    assert len(codex.api.requests) == 1


def test_codex_leaves_the_users_own_agents_file_out(codex):
    save_text(codex.folder / "AGENTS.md", "MARK-user")
    codex.api.on(structured=FINDS)
    assert judge(codex) == FOUND
    assert "MARK-user" not in codex.api.requests[0].text
