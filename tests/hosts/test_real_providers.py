"""A turn is judged only by the provider that its session talked to."""

import json

import pytest

from support.more_hosts import save_json, save_text
from support.verdicts import finding, verdict

QUOTE = "always use pnpm here, never npm"


def claude_project(machine, claude, url):
    usual = {"ANTHROPIC_BASE_URL": claude.env.pop("ANTHROPIC_BASE_URL")}
    settings = json.loads((claude.folder / "settings.json").read_bytes())
    save_json(claude.folder / "settings.json", settings | {"env": usual})
    save_json(machine.project / ".claude/settings.local.json", {"env": {"ANTHROPIC_BASE_URL": url}})
    return ()


def codex_option(machine, codex, url):
    with (codex.folder / "config.toml").open("a") as config:
        config.write(f'\n[model_providers.other]\nname = "other"\nbase_url = "{url}/v1"\n')
    return "-c", "model_provider=other"


def codex_profile(machine, codex, url):
    provider = f'[model_providers.other]\nname = "other"\nbase_url = "{url}/v1"\n'
    save_text(codex.folder / "work.config.toml", f'model_provider = "other"\n{provider}')
    return "--profile", "work"


def gemini_project(machine, gemini, url):
    usual = gemini.env.pop("GOOGLE_GEMINI_BASE_URL")
    save_text(gemini.folder / ".env", f"GOOGLE_GEMINI_BASE_URL={usual}")
    save_text(machine.project / ".gemini/.env", f"GOOGLE_GEMINI_BASE_URL={url}")
    return ()


def opencode_option(machine, opencode, url):
    settings = json.loads((opencode.folder / "opencode.json").read_bytes())
    usual = settings["provider"]["mock"]
    settings["provider"]["other"] = usual | {"options": usual["options"] | {"baseURL": f"{url}/v1"}}
    save_json(opencode.folder / "opencode.json", settings)
    return "--model", "other/scripted"


def opencode_project(machine, opencode, url):
    moved = {"provider": {"mock": {"options": {"baseURL": f"{url}/v1"}}}}
    save_json(machine.project / "opencode.json", moved)
    return ()


def correct(machine, host, redirect):
    """Make a correction in a session that talks to a second API, and return that."""
    other = machine.enter_context(host.api_class())
    for api in (host.api, other):
        api.on(structured=finding(verdict(QUOTE)))
    flags = redirect(machine, host, other.url)
    session = host.ask("add zod", *flags, cwd=machine.project).session
    host.ask(f"No, {QUOTE}", *flags, cwd=machine.project, resume=session)
    assert QUOTE in other.requests[-1].text
    return other


def was_judged(api):
    return any(request.wants_json for request in api.requests)


@pytest.mark.parametrize(
    ("redirect", "reached"),
    [
        (claude_project, False),
        (codex_option, True),
        (codex_profile, True),
        (gemini_project, False),
        (opencode_option, True),
        (opencode_project, False),
    ],
)
def test_a_turn_goes_to_its_own_provider_or_to_the_local_judge(machine, redirect, reached):
    host = machine.install(redirect.__name__.partition("_")[0])
    other = correct(machine, host, redirect)
    machine.otw("work")

    assert was_judged(other) is reached
    assert QUOTE in str(machine.quotes())
    machine.otw("report", "--yes", cwd=machine.home)
    assert host.api.requests == []


def test_a_worker_with_a_projects_variables_is_not_led_astray_by_the_users_settings(machine):
    claude = machine.install("claude")
    other = correct(machine, claude, claude_project)
    claude.env["ANTHROPIC_BASE_URL"] = other.url
    machine.otw("work")

    assert was_judged(other)
    assert claude.api.requests == []


def test_a_turn_on_the_users_own_model_is_not_sent_to_another_on_copilot(machine):
    copilot = machine.install("copilot")
    session = copilot.ask("add zod", cwd=machine.project).session
    copilot.ask(f"No, {QUOTE}", cwd=machine.project, resume=session)
    copilot.env["COPILOT_MODEL"] = "another"
    machine.otw("work")

    assert QUOTE in str(machine.quotes())
    assert not was_judged(copilot.api)
