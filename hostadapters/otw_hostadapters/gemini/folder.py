"""Where Gemini CLI keeps its settings and history."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import text
from otw_hostadapters.tails import read_saved
from otw_hostadapters.wiring.settings import setting

EXTENSION = "otw"


def gemini_folder(env: Mapping[str, str]) -> str:
    """Its variable stands in for the user's home, and not for the folder."""
    return str(Path(host_folder(env, "GEMINI_CLI_HOME", ""), ".gemini"))


def settings_files(env: Mapping[str, str], cwd: str) -> list[Path]:
    """The first wins."""
    return [folder / "settings.json" for folder in _own_folders(env, cwd)]


def command_templates(env: Mapping[str, str], cwd: str) -> Iterator[str]:
    for folder in (*_own_folders(env, cwd), *_other_extensions(env)):
        for path in folder.glob("commands/**/*.toml"):
            with suppress(ValueError):
                yield text(tomllib.loads(read_saved(path)), "prompt")


def has_other_stop_hook(env: Mapping[str, str], cwd: str) -> bool:
    extensions = (folder / "hooks" / "hooks.json" for folder in _other_extensions(env))
    files = (*settings_files(env, cwd), *extensions)
    return any(setting(path, "hooks", "AfterAgent") for path in files)


def _own_folders(env: Mapping[str, str], cwd: str) -> list[Path]:
    return [*([Path(cwd, ".gemini")] if cwd else []), Path(gemini_folder(env))]


def _other_extensions(env: Mapping[str, str]) -> list[Path]:
    return [it for it in Path(gemini_folder(env)).glob("extensions/*/") if it.name != EXTENSION]
