"""Where Gemini CLI keeps its settings and history."""

import os
from collections.abc import Mapping

from otw_hostadapters.homes import host_folder


def gemini_folder(env: Mapping[str, str]) -> str:
    """Its variable stands in for the user's home, and not for the folder."""
    return os.path.join(host_folder(env, "GEMINI_CLI_HOME", ""), ".gemini")
