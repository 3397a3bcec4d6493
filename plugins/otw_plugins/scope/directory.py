"""Each working directory is a project of its own."""

from pathlib import Path

from otw.api import Project, hookimpl
from otw_plugins.scope.places import directory_project, resolve


@hookimpl
def otw_scope(cwd: Path) -> Project | None:
    path = resolve(cwd)
    return directory_project(path) if path else None
