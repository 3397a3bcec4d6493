"""A repository is one project, with its worktrees and clones.

Projects that share a key are merged for good. So a checkout never gives a key of its own together
with one that it inherited: it may yet turn out to be a new project, begun from a template.
Its own keys are then only its marks, by which it takes a copy of its habits along.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from otw.api import Context, Project, hookimpl
from otw_plugins.scope import ancestry, lineage
from otw_plugins.scope.aliases import addresses
from otw_plugins.scope.gitfiles import Repository, find_repository, open_repository
from otw_plugins.scope.places import (
    content_marks,
    directory_key,
    directory_project,
    resolve,
    top_folders,
)
from otw_plugins.scope.remotes import address


@hookimpl
def otw_scope(cwd: Path, remote: str, context: Context) -> Project | None:
    path = resolve(cwd)
    if not path:
        return None
    repository = find_repository(path)
    if repository is None or _holds_home(repository.root, context.env):
        return _former_checkout(path, remote) or directory_project(path)
    keys = _keys(repository, context.env, ())
    return Project(
        root=repository.root,
        keys=tuple(dict.fromkeys(keys)),
        marks=tuple(_marks(repository)),
        former=tuple(_former_keys(repository)),
        portable=any(key.startswith("remote:") for key in keys),
    )


def _marks(repository: Repository) -> list[str]:
    marks = [*_own_keys(repository), *content_marks(repository.root)]
    if repository.first_action.startswith(lineage.STARTED):
        # A copy has this one too, so it outlasts a move to another disk.
        marks.append(f"started:{repository.first_commit}@{repository.first_second}")
    return marks


def _former_keys(repository: Repository) -> list[str]:
    """A clone was its source's project. Any other repository began as plain folders."""
    if source := lineage.cloned_from(repository):
        return [f"remote:{source}"]
    return [directory_key(folder) for folder in top_folders(repository.root)]


def _former_checkout(path: str, remote: str) -> Project | None:
    """Only for a directory that is gone: one that is still there speaks for itself."""
    if not remote or os.path.exists(path) or os.path.isabs(place := address(remote, path)):
        return None
    return Project(root=path, keys=(f"remote:{place}",))


def _holds_home(root: str, env: Mapping[str, str]) -> bool:
    homes = [env[name] for name in ("HOME", "USERPROFILE") if env.get(name)]
    top = os.path.normcase(os.path.join(root, ""))
    return any(
        os.path.normcase(os.path.join(os.path.realpath(home), "")).startswith(top)
        for home in homes or [os.path.expanduser("~")]
    )


def _keys(repository: Repository, env: Mapping[str, str], seen: tuple[str, ...]) -> list[str]:
    name, place = lineage.main_remote(repository)
    if not name or repository.common in seen:
        return _own_keys(repository)
    if os.path.isabs(place):
        shared = _folder_keys(repository, place, env, (*seen, repository.common))
    else:
        names = addresses(repository.settings("remote", "url")[name], repository, env)
        shared = [f"remote:{each}" for each in names]
        if not set(names).isdisjoint(addresses(lineage.clone_url(repository), repository, env)):
            return shared
    if shared and lineage.is_inherited(repository, name, place):
        return shared
    return shared + _own_keys(repository)


def _own_keys(repository: Repository) -> list[str]:
    born, inode = lineage.birth(repository)
    keys = [f"checkout:{born}:{inode}" if born else f"gitdir:{repository.common}"]
    # This one holds in place when `chmod -R` or a restore has changed every file's times.
    if repository.first_commit:
        folder = os.path.normcase(repository.common.removesuffix(os.sep + ".git"))
        started = repository.first_action.startswith(lineage.STARTED)
        first = repository.first_commit + ("" if started else f"@{repository.first_second}")
        keys.append(_history_key(first, folder))
    return keys


def _folder_keys(
    repository: Repository, folder: str, env: Mapping[str, str], seen: tuple[str, ...]
) -> list[str]:
    """Identify a remote that is a folder, whether or not the repository is still there."""
    source = open_repository(folder) or open_repository(folder + ".git")
    cloned = lineage.cloned_from(repository) == folder
    # The clone gives this key before and after its source moves.
    memory = [f"clone:{repository.first_commit}:{folder}"] if cloned else []
    if source and not (cloned and lineage.birth(source)[0] > lineage.birth(repository)[0]):
        keys = _keys(source, env, seen)
        return keys + memory if _own_keys(source)[0] in keys else keys
    first = ancestry.first_commit(repository.common, _some_commit(repository), env)
    return [_history_key(first, folder), *memory] if first else memory


def _history_key(first_commit: str, folder: str) -> str:
    """Add the folder, since a template gives its first commit to unrelated repositories."""
    return f"history:{first_commit}:{folder}"


def _some_commit(repository: Repository) -> str:
    lines = repository.read("packed-refs").splitlines()
    packed = (line.partition(" ")[0] for line in lines if " refs/" in line)
    return repository.first_commit or next(packed, "")
