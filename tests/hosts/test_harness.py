import pytest

from support.hosts import Claude, Codex, require


@pytest.mark.real_host
@pytest.mark.parametrize(("kind", "flags"), [(Claude, ["--allowedTools", "Bash"]), (Codex, [])])
def test_a_real_host_runs_a_scripted_call_and_resumes(kind, flags, tmp_path):
    with kind.running(tmp_path / "home") as host:
        host.api.on("make a quokka", tools=[host.shell("touch quokka")], times=1)
        first = host.ask("make a quokka", *flags, cwd=tmp_path)
        second = host.ask("thank you", cwd=tmp_path, resume=first.session)

    assert (tmp_path / "quokka").exists()
    assert "make a quokka" in second.requests[0].text


@pytest.mark.parametrize(
    ("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)]
)
def test_a_missing_host_skips_except_in_ci(ci, outcome, monkeypatch):
    monkeypatch.setenv("CI", ci)
    with pytest.raises(outcome, match="npm install -g quokka"):
        require("no-such-host", "npm install -g quokka")
