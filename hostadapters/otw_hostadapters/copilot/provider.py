"""Copilot CLI's provider. Only its transcript tells, and of the user's own it has no address."""

from collections.abc import Mapping
from typing import Any

from otw_hostadapters.payloads import table, text
from otw_hostadapters.providers import Provider

GITHUB = Provider("github", "GitHub Copilot")
USAGE = "session.usage_record"
URL_VARIABLE = "COPILOT_PROVIDER_BASE_URL"


def recorded_provider(record: Mapping[str, Any]) -> str:
    """Read the data of a `USAGE` line."""
    usage = table(record, "usage")
    return (
        _own(text(usage, "providerType"), text(usage, "model"))
        if usage.get("isByok")
        else GITHUB.id
    )


def current_provider(env: Mapping[str, str]) -> str:
    if not env.get(URL_VARIABLE):
        return GITHUB.id
    return _own(env.get("COPILOT_PROVIDER_TYPE") or "openai", env.get("COPILOT_MODEL", ""))


def current_name(env: Mapping[str, str]) -> str:
    url = env.get(URL_VARIABLE)
    return (Provider("custom", "your endpoint", (url,)) if url else GITHUB).name


def _own(protocol: str, model: str) -> str:
    return Provider("custom", "", (protocol.lower(), model)).id
