"""Gemini CLI's provider: a way to sign in, and the variables that move its address."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from otw_hostadapters.gemini.folder import gemini_folder, settings_files
from otw_hostadapters.providers import Provider
from otw_hostadapters.tails import read_saved
from otw_hostadapters.wiring.settings import setting

GOOGLE_LOGIN = "oauth-personal"
TITLES = {
    GOOGLE_LOGIN: "Google",
    "compute-default-credentials": "Google",
    "gemini-api-key": "the Gemini API",
    "vertex-ai": "Google Vertex AI",
}
LOGIN_BY_VARIABLE = {
    "GOOGLE_GENAI_USE_GCA": GOOGLE_LOGIN,
    "GOOGLE_GENAI_USE_VERTEXAI": "vertex-ai",
    "GOOGLE_GEMINI_BASE_URL": "gateway",
    "GEMINI_API_KEY": "gemini-api-key",
    "GEMINI_CLI_USE_COMPUTE_ADC": "compute-default-credentials",
}
"""With none in the settings, the first that is set decides."""
ENDPOINTS = ("CODE_ASSIST_ENDPOINT", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL")
ASSIGNMENT = re.compile(r"^\s*(?:export\s+)?(\w+)\s*=[ \t]*[\"']?([^\s\"'#]*)", re.MULTILINE)


def login_of(env: Mapping[str, str], cwd: str = "") -> str:
    for path in settings_files(env, cwd):
        if chosen := setting(path, "security", "auth", "selectedType"):
            return str(chosen)
    logins = (
        it for name, it in LOGIN_BY_VARIABLE.items() if env.get(name, "") not in ("", "false")
    )
    return next(logins, "")


def provider_of(env: Mapping[str, str], cwd: str = "") -> Provider:
    """A hook's variables are its session's, with those of a `.env` file among them."""
    login, endpoints = login_of(env, cwd), [env.get(name, "") for name in ENDPOINTS]
    if any(endpoints) or login not in TITLES:
        return Provider("custom", "your endpoint", (*endpoints, login))
    return Provider(login, TITLES[login])


def dotenv_file(env: Mapping[str, str], cwd: str = "") -> Path | None:
    """Gemini reads only the nearest one. With no `cwd`, that is the user's own."""
    near = (Path(cwd), *Path(cwd).parents) if cwd else ()
    folders = (*near, Path(gemini_folder(env)).parent)
    files = (folder / name for folder in folders for name in (".gemini/.env", ".env"))
    return next(filter(os.path.isfile, files), None)


def with_dotenv(env: Mapping[str, str], cwd: str = "") -> dict[str, str]:
    """Add the variables that choose a provider, as Gemini would on starting in `cwd`."""
    file = dotenv_file(env, cwd)
    found = ASSIGNMENT.findall(read_saved(file)) if file else ()
    return {name: it for name, it in found if name in (*ENDPOINTS, *LOGIN_BY_VARIABLE)} | dict(env)


def past_provider(env: Mapping[str, str], cwd: str) -> str:
    """A chat file names no provider, but its project may have one of its own."""
    own = provider_of(with_dotenv(env, cwd), cwd)
    return "" if own == provider_of(with_dotenv(env)) else own.id
