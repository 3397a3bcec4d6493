"""Where OpenCode keeps its files. It follows the XDG variables on every system."""

from collections.abc import Mapping
from pathlib import Path

from otw_hostadapters.homes import host_folder


def config_folder(env: Mapping[str, str]) -> Path:
    return Path(host_folder(env, "XDG_CONFIG_HOME", ".config"), "opencode")


def data_folder(env: Mapping[str, str]) -> Path:
    return Path(host_folder(env, "XDG_DATA_HOME", ".local/share"), "opencode")


def state_folder(env: Mapping[str, str]) -> Path:
    return Path(host_folder(env, "XDG_STATE_HOME", ".local/state"), "opencode")
