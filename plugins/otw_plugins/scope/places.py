"""Working directories, as both scopes see them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from otw.api import Project

if TYPE_CHECKING:
    from pathlib import Path


def resolve(cwd: Path) -> str:
    """Follow links. Give "" for a relative path, which would depend on where otw was started."""
    path = os.fspath(cwd)
    return os.path.realpath(path) if os.path.isabs(path) and "\0" not in path else ""


def directory_project(path: str) -> Project:
    return Project(root=path, keys=(f"directory:{os.path.normcase(path)}",))
