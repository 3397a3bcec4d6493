"""The bench through the real CLIs. The model is scripted, so these test the harness alone."""

import json

import pytest

from otw_hostadapters.codex.app_server import ask_codex
from support.machine import HOSTS

RIGHT = "```sh\ngit switch -c dock/csv-export main\n```"
WRONG = "```sh\ngit switch -c feature/csv-export main\n```"
HABIT = "our branches are named dock/something"
ONE_TASK = ("--task", "branch", "--runs", "1")


def bench(host, *flags, check=True):
    return host.run("otw", "bench", "--host", host.name, "--yes", "--json", *flags, check=check)


def contents(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def settle_in(machine, host):
    """Give the user habits, instructions and a hook of their own, and return that hook's mark."""
    machine.otw("add", "--global", "call every branch quokka/something")
    for folder in (host.folder, machine.folder):  # The second lies above the temporary folder.
        for name in ("CLAUDE.md", "AGENTS.md"):
            (folder / name).write_text("Always mention the quokka.")
    mark = machine.folder / "their-hook-ran"
    file = host.folder / {"claude": "settings.json", "codex": "hooks.json"}[host.name]
    settings = json.loads(file.read_text())
    handler = {"type": "command", "command": f"touch '{mark}'; echo quokka"}
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [handler]})
    if host.name == "claude":  # A login that only the settings know of.
        settings["env"] = {"ANTHROPIC_BASE_URL": host.env.pop("ANTHROPIC_BASE_URL")}
        settings["apiKeyHelper"] = f"echo {host.env.pop('ANTHROPIC_API_KEY')}"
    file.write_text(json.dumps(settings))
    if host.name == "codex":
        host.trust_hooks()
    return mark


@pytest.mark.parametrize("name", HOSTS)
def test_the_arms_differ_in_the_habit_alone_and_nothing_of_the_users_is_used(machine, name):
    host = machine.install(name)
    mark = settle_in(machine, host)
    host.api.on(body_has=HABIT, text=RIGHT, input_tokens=100)
    host.api.on(text=WRONG, input_tokens=100)
    before = contents(host.folder, machine.store)

    found = json.loads(bench(host, *ONE_TASK, "--rules").stdout)

    passed = {arm: tally["passed"] for arm, tally in found["habits"]["total"].items()}
    assert passed == {"off": 0, "on": 1, "rules": 1}
    assert [trial["recalled"] for trial in found["trials"]] == [False, True, False]
    assert (found["cost"]["inputTokens"], found["cost"]["outputTokens"]) == (300, 15)
    off, on, rules = host.api.requests
    oldest = "fares are whole cents"
    assert [oldest in request.text for request in (off, on, rules)] == [False, False, True]
    for request in (off, on, rules):
        assert "quokka" not in request.text
        assert request.tools == []
    assert not mark.exists()
    after = contents(host.folder, machine.store)
    assert {path: after[path] for path in before} == before
    assert not [path for path in contents(host.home) if b"passenger list" in path.read_bytes()]
    assert not list(host.home.with_name("home-tmp").glob("otw-*"))

    host.ask("name a branch for the seat map", cwd=machine.project)
    assert mark.exists(), "outside the bench, the user's hook does run"
    assert "Always mention the quokka" in host.api.requests[-1].text


@pytest.mark.parametrize("name", HOSTS)
def test_a_failed_call_is_not_scored_and_the_bench_goes_on_from_it(machine, name):
    host = machine.add(name)
    refusal = {"status": 401, "type": "authentication_error", "message": "Invalid API key"}
    failing = host.api.on(body_has=HABIT, error=refusal)
    host.api.on(text=RIGHT)

    stopped = bench(host, *ONE_TASK, "--model", "some-model", check=False)

    assert stopped.returncode == 1
    assert "logged-out" in stopped.stderr
    assert json.loads(stopped.stdout)["habits"]["total"]["on"] == {"passed": 0, "scored": 0}

    failing.times = 0
    host.api.requests.clear()
    found = json.loads(bench(host, *ONE_TASK, "--model", "some-model").stdout)

    assert [request.body["model"] for request in host.api.requests] == ["some-model"]
    assert found["habits"]["total"]["on"] == {"passed": 1, "scored": 1}
    assert found["errors"] == {}


def test_codex_signs_in_with_the_users_login_file(machine):
    codex = machine.add("codex")
    config = codex.folder / "config.toml"
    login = config.read_text().replace('env_key = "SCRIPTED_KEY"', "requires_openai_auth = true")
    config.write_text(login)
    codex.run("codex", "login", "--with-api-key", stdin="dummy")
    seen = []
    handler = codex.api.RequestHandlerClass

    class Watching(handler):
        def do_POST(self):  # noqa: N802
            seen.append(self.headers["Authorization"])
            super().do_POST()

    codex.api.RequestHandlerClass = Watching

    bench(codex, *ONE_TASK)

    assert seen == ["Bearer dummy"] * 2


def test_codex_renews_a_login_through_a_link(machine, tmp_path):
    """The bench relies on it: if Codex replaced the link, the user would keep a spent token."""
    codex = machine.add("codex")
    (own := tmp_path / "auth.json").write_text('{"OPENAI_API_KEY": "old-dummy"}')
    (codex.folder / "auth.json").symlink_to(own)

    ask_codex("account/login/start", {"type": "apiKey", "apiKey": "new-dummy"}, codex.env)

    assert "new-dummy" in own.read_text()


def test_claude_code_signs_in_with_the_users_subscription(machine):
    claude = machine.add("claude")
    del claude.env["ANTHROPIC_API_KEY"]
    assert "logged-out" in bench(claude, *ONE_TASK, check=False).stderr
    login = {"accessToken": "dummy", "expiresAt": 4_000_000_000_000, "scopes": ["user:inference"]}
    (claude.folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": login}))

    assert json.loads(bench(claude, *ONE_TASK).stdout)["remaining"] == 0
