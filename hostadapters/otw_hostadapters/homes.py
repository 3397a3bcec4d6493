"""The folder in which a host keeps its settings."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path


def host_folder(env: Mapping[str, str], variable: str, name: str) -> str:
    """Follow the variable that moves the folder, else look for `name` in the user's home."""
    home = env.get("USERPROFILE" if sys.platform == "win32" else "HOME") or os.path.expanduser("~")
    chosen = env.get(variable) or f"~/{name}"
    # A shell leaves the tilde of a quoted value as it is.
    in_home = chosen.startswith(("~/", "~\\"))
    return os.path.abspath(os.path.join(home, chosen[2:]) if in_home else chosen)


def share(file: Path, home: Path) -> None:
    """Let a throwaway home use a login, if there is one.

    Never a copy: a token that was renewed there would leave the user with a spent one.
    """
    if not file.exists():
        return
    try:
        (home / file.name).symlink_to(file)
    except OSError:  # Windows reserves symbolic links for administrators and developers.
        (home / file.name).hardlink_to(file)
