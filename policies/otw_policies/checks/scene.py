"""Where calls are made."""

from collections.abc import Sequence


class Scene:
    """This one knows only two paths, as for a past turn. A subclass can ask the disk and git."""

    def __init__(self, root: str = "", cwd: str = "") -> None:
        self.root = root
        self.cwd = cwd or root

    def real(self, path: str) -> str:
        """An absolute path that seems to lie outside the root, with its links followed."""
        return path

    def exists(self, path: str) -> bool | None:
        """Whether a file is there, if that is known."""
        return None

    def branch(self, directory: str) -> str:
        """The branch that is checked out there, if that is known."""
        return ""

    def push_target(self, directory: str, branch: str) -> str:
        """The branch that a bare `git push` of `branch` updates."""
        return branch

    def alias(self, directory: str, name: str) -> str:
        """What a git alias stands for."""
        return ""

    def is_another_project(self, directory: str) -> bool:
        """A directory outside the root belongs to some other repository."""
        return False

    def changed(self) -> Sequence[str]:
        """The files that are uncommitted, or were changed on this branch."""
        return ()
