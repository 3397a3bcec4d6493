"""Each working directory is a project of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.api import hookimpl
from otw_plugins.scope.places import directory_project, resolve

if TYPE_CHECKING:
    from pathlib import Path

    from otw.api import Project


@hookimpl
def otw_scope(cwd: Path) -> Project | None:
    path = resolve(cwd)
    return directory_project(path) if path else None
