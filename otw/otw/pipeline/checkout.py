"""The scene of a call that is made now, where the disk and git can be asked."""

import os
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from otw.processes.git import Git
from otw_policies.checks.scene import Scene


class Checkout(Scene):
    """Git is started only for a question that a check turns on, and once for each."""

    def __init__(self, root: str, cwd: str, env: Mapping[str, str]) -> None:
        super().__init__(root, cwd)
        self._env = env
        self._setting = cache(lambda directory, name: self._git(directory).setting(name))
        self._branch = cache(lambda directory: self._git(directory).branch())
        self._identity = cache(self._identify)

    def real(self, path: str) -> str:
        return os.path.realpath(path) if os.path.isabs(path) and "\0" not in path else path

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def branch(self, directory: str) -> str:
        return self._branch(directory)

    def push_target(self, directory: str, branch: str) -> str:
        if self._setting(directory, "push.default") not in ("upstream", "tracking"):
            return branch
        upstream = self._setting(directory, f"branch.{branch}.merge")
        return upstream.removeprefix("refs/heads/") or branch

    def alias(self, directory: str, name: str) -> str:
        return self._setting(directory, f"alias.{name}")

    def is_another_project(self, directory: str) -> bool:
        theirs = self._identity(directory)
        return bool(theirs) and theirs.isdisjoint(self._identity(self.root))

    def changed(self) -> Sequence[str]:
        return self._changed

    @cached_property
    def _changed(self) -> list[str]:
        return self._git(self.root).changed()

    def _identify(self, directory: str) -> set[str]:
        """What a repository shares with its worktrees, and with other clones."""
        git = self._git(directory)
        return {git.common_directory(), git.setting("remote.origin.url")} - {""}

    def _git(self, directory: str) -> Git:
        home = self._env.get("HOME") or self._env.get("USERPROFILE", "~")
        head, slash, rest = directory.partition("/")
        return Git(home + slash + rest if head in ("~", "$HOME") else directory, self._env)
