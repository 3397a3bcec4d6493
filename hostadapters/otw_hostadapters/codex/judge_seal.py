"""The options that cut a `codex exec` call off from the user's tools, hooks and instructions."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from otw.api import Unavailable
from otw_hostadapters.codex import home
from otw_hostadapters.codex.config import Config
from otw_hostadapters.running.process import Program

FLAGS = (
    *("--ephemeral", "--ignore-rules", "--skip-git-repo-check"),
    *("--sandbox", "read-only"),
)
FEATURES = (
    "hooks",
    "shell_tool",
    "plugins",
    "apps",
    "shell_snapshot",
    "code_mode",
    "multi_agent_v2",
    "fast_mode",
    "goals",
    "memories",
    "view_image",
    "image_generation",
    "sleep_tool",
    "unbounded_connection_retries",
    # With it, the instructions are sent, and paid for, twice.
    "incremental_tools",
)
SETTINGS = {
    "agents.enabled": "false",
    "analytics.enabled": "false",
    "approval_policy": "'never'",
    "developer_instructions": "''",
    "include_environment_context": "false",
    "include_permissions_instructions": "false",
    "model_reasoning_effort": "'low'",
    "notify": "[]",
    "otel.log_user_prompt": "false",
    "project_doc_max_bytes": "0",
    # The temporary folder may lie inside a project.
    "project_root_markers": "[]",
    "skills.include_instructions": "false",
    "tools.experimental_request_user_input.enabled": "false",
    "tools.update_plan.enabled": "false",
    "web_search": "'disabled'",
}
ESSENTIAL = frozenset({"hooks", "shell_tool", "mcp_servers", "notify", "model_instructions_file"})

# A model's catalog entry gives it tools that no option takes away.
NO_TOOLS: Mapping[str, object] = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}

REFUSAL = re.compile(r"unknown configuration field `([^`]+)`|Unknown feature flag: (\S+)")

Options = dict[str, tuple[str, ...]]
"""Arguments, by the name of the feature or setting that they give."""


def seal() -> Options:
    options: Options = {name: ("--disable", name) for name in FEATURES}
    for key, value in SETTINGS.items():
        options |= setting(key, value)
    return options | {"": FLAGS}


def in_own_home(config: Config) -> Options:
    """Leave the user's settings out of a call in their own home, but for those of the login."""
    options: Options = {"": (*FLAGS, "--ignore-user-config")}
    for key, value in home.for_login(config).items():
        if isinstance(value, str):
            options |= setting(key, quoted(value))
    servers = ",".join(f"{quoted(name)}={{enabled=false}}" for name in home.system_servers_off())
    return options | setting("mcp_servers", f"{{{servers}}}")


def setting(key: str, toml: str) -> Options:
    return {key: ("-c", f"{key}={toml}")}


def file_setting(cli: Program, key: str, text: str) -> Options:
    """Give a setting a file. Codex takes only an absolute path once it has an MCP server."""
    return setting(key, quoted(os.path.normpath(cli.cwd / cli.write(key, text))))


def toolless_catalog(models: Sequence[Mapping[str, Any]]) -> str:
    return json.dumps({"models": [{**model, **NO_TOOLS} for model in models]})


def without_refused(options: Options, stderr: str) -> Options | None:
    """Drop the option that this version of Codex refused, if the call is safe without it."""
    refusal = REFUSAL.search(stderr)
    if refusal is None:
        return None
    refused = refusal[1] or refusal[2]
    names = {name for name in options if f"{name}.".startswith(f"{refused}.")}
    if not names or names & ESSENTIAL or home.LOGIN_KEY.search(refused):
        raise Unavailable("failed")
    return {name: args for name, args in options.items() if name not in names}


def quoted(text: str) -> str:
    """Write a TOML string in plain characters, so that it also passes through a Windows shim."""
    return '"' + re.sub(r"[^A-Za-z0-9_./:-]", lambda sign: f"\\U{ord(sign[0]):08x}", text) + '"'
