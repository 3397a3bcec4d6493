"""Finds the folder in which a host keeps its settings."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping


def host_folder(env: Mapping[str, str], variable: str, name: str) -> str:
    """Follow the variable that moves the folder, else look for `name` in the user's home."""
    home = env.get("USERPROFILE" if sys.platform == "win32" else "HOME") or os.path.expanduser("~")
    chosen = env.get(variable) or f"~/{name}"
    # A shell leaves the tilde of a quoted value as it is.
    in_home = chosen.startswith(("~/", "~\\"))
    return os.path.abspath(os.path.join(home, chosen[2:]) if in_home else chosen)
