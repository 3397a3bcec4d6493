"""Claude Code's provider. Variables choose it, and those in its settings win over the shell's."""

from collections.abc import Mapping
from pathlib import Path

from otw_hostadapters.homes import host_folder
from otw_hostadapters.providers import Provider
from otw_hostadapters.wiring.settings import setting

PROJECT_SETTINGS = (Path(".claude/settings.local.json"), Path(".claude/settings.json"))
"""The first wins."""

CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": ("bedrock", "Amazon Bedrock"),
    "CLAUDE_CODE_USE_MANTLE": ("mantle", "Amazon Bedrock"),
    "CLAUDE_CODE_USE_VERTEX": ("vertex", "Google Vertex AI"),
    "CLAUDE_CODE_USE_FOUNDRY": ("foundry", "Microsoft Foundry"),
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": ("anthropicAws", "Anthropic on AWS"),
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": ("anthropicGoogleCloud", "Anthropic on Google Cloud"),
    "CLAUDE_CODE_USE_GATEWAY": ("gateway", "your gateway"),
}
"""Each switch, with the word that a transcript has for its route."""
CUSTOM = "customEndpoint"
ENDPOINTS = (
    "ANTHROPIC_AWS_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
    "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
    "ANTHROPIC_FOUNDRY_BASE_URL",
    "ANTHROPIC_GOOGLE_CLOUD_BASE_URL",
    "ANTHROPIC_UNIX_SOCKET",
    "ANTHROPIC_VERTEX_BASE_URL",
)
ACCOUNTS = ("ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_PROFILE", "ANTHROPIC_VERTEX_PROJECT_ID")
VARIABLES = (*CLOUDS, *ENDPOINTS, *ACCOUNTS)
OWN_API = "https://api.anthropic.com"
ON = ("1", "true", "yes", "on")


def claude_folder(env: Mapping[str, str]) -> Path:
    return Path(host_folder(env, "CLAUDE_CONFIG_DIR", ".claude"))


def provider_of(env: Mapping[str, str]) -> Provider:
    """Name the provider that these variables choose. A hook has those of its session."""
    clouds = [cloud for name, cloud in CLOUDS.items() if env.get(name, "").lower() in ON]
    endpoints = [
        env[name] for name in ENDPOINTS if env.get(name, "").rstrip("/") not in ("", OWN_API)
    ]
    accounts = [env.get(name, "") for name in ACCOUNTS]
    if endpoints or len(clouds) > 1:
        return Provider(CUSTOM, "your endpoint", (*endpoints, *accounts, *dict(clouds)))
    kind, title = clouds[0] if clouds else ("anthropic", "Anthropic")
    return Provider(kind, title, tuple(accounts))


def is_provider(provider: str, env: Mapping[str, str]) -> bool:
    """History may know only the kind of a session's provider."""
    chosen = provider_of(env)
    return provider in ("", chosen.id, chosen.kind)


def with_user_settings(env: Mapping[str, str]) -> dict[str, str]:
    return {**env, **_variables(claude_folder(env) / "settings.json")}


def past_provider(env: Mapping[str, str], cwd: str, route: str) -> str:
    """A transcript has at most the kind of `route`, but a project's settings may tell the rest."""
    own: dict[str, str] = {}
    for name in reversed(PROJECT_SETTINGS) if cwd else ():
        own |= _variables(cwd / name)
    if own.keys().isdisjoint(VARIABLES):
        return route
    chosen = provider_of(with_user_settings(env) | own)
    return chosen.id if route in ("", chosen.kind) else route


def _variables(settings: Path) -> dict[str, str]:
    found = setting(settings, "env")
    return {name: str(value) for name, value in found.items()} if isinstance(found, dict) else {}
