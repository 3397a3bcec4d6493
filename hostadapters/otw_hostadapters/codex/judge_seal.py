"""The options that cut a `codex exec` call off from the user's tools, hooks and instructions."""

import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from otw.api import Unavailable
from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import table
from otw_hostadapters.running.cli_judge import json_objects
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

# With any of these in the user's config, ignoring it would sign in some other way, or not at all.
LOGIN_KEY = re.compile(
    r"provider|url|auth|login|workspace_id|system_proxy|identity|^model_catalog_json$"
)
REFUSAL = re.compile(r"unknown configuration field `([^`]+)`|Unknown feature flag: (\S+)")

Options = dict[str, tuple[str, ...]]
"""Arguments, by the name of the feature or setting that they give."""


def read_config(env: Mapping[str, str]) -> dict[str, Any] | None:
    """Read the user's `config.toml`. `None` means one that perhaps only Codex can read."""
    path = Path(host_folder(env, "CODEX_HOME", ".codex"), "config.toml")
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError):
        return None


def seal(cli: Program, config: Mapping[str, Any] | None) -> Options:
    # Any feature that the user has switched on may bring tools of its own.
    chosen = [name for name in _keys(config, "features") if not LOGIN_KEY.search(name)]
    options: Options = {name: ("--disable", name) for name in (*FEATURES, *chosen)}
    for key, value in SETTINGS.items():
        options |= setting(key, value)
    if config is not None and not _decides_login(config):
        return options | {"": (*FLAGS, "--ignore-user-config")}
    # Tables are merged, so each server must be switched off by name.
    servers = ",".join(f"{quoted(name)}={{enabled=false}}" for name in _servers(cli, config))
    return options | {"": FLAGS} | setting("mcp_servers", f"{{{servers}}}")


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
    if not names or names & ESSENTIAL:
        raise Unavailable("failed")
    return {name: args for name, args in options.items() if name not in names}


def _decides_login(config: Mapping[str, Any]) -> bool:
    return any(map(LOGIN_KEY.search, [*config, *_keys(config, "features")]))


def _keys(config: Mapping[str, Any] | None, name: str) -> list[str]:
    return list(table(config or {}, name))


def _servers(cli: Program, config: Mapping[str, Any] | None) -> list[str]:
    if config is not None:
        return _keys(config, "mcp_servers")
    # Only as a last resort, since Codex asks remote servers about their logins to make this list.
    listed = cli.run(["mcp", "list", "--json", "--disable", "plugins"])
    if listed.status != 0:
        raise Unavailable("failed")
    return [str(server.get("name")) for server in json_objects(listed.stdout)]


def quoted(text: str) -> str:
    """Write a TOML string in plain characters, so that it also passes through a Windows shim."""
    return '"' + re.sub(r"[^A-Za-z0-9_./:-]", lambda sign: f"\\U{ord(sign[0]):08x}", text) + '"'
