"""What each version of Claude Code knows."""

import re
from collections.abc import Mapping

from otw.api import Unavailable
from otw_hostadapters.running.process import open_program

Version = tuple[int, ...]

HOOK_ARGS = (2, 1, 139)
STOP_CONTEXT = (2, 1, 163)
ASKS_IN_AUTO_MODE = (2, 1, 211)
INTERRUPT_EVENT = (2, 1, 335)
MARKS_FEEDBACK = (2, 1, 358)
ASKING_SECONDS = 20


def read_version(text: str) -> Version:
    """Find a version in a text. With none it is empty, and so older than any."""
    found = re.search(r"(\d{1,9})[.-](\d{1,9})[.-](\d{1,9})", text)
    return tuple(map(int, found.groups())) if found else ()


def running_version(env: Mapping[str, str]) -> Version:
    """The version that runs a hook. Older ones do not say."""
    agent = env.get("AI_AGENT", "")
    return read_version(agent) if agent.startswith("claude-code") else ()


def installed_version(env: Mapping[str, str]) -> Version:
    try:
        with open_program("claude", env, ASKING_SECONDS) as cli:
            lines = cli.run(["--version"]).stdout.splitlines()
    except Unavailable:
        return ()
    # A version manager may announce its own first.
    return read_version(next((line for line in lines if "Claude" in line), "".join(lines[-1:])))


def spelled(version: Version) -> str:
    return ".".join(map(str, version))
