"""Asks git about a repository, without running any code that the repository configures."""

import os
import shutil
import subprocess
from collections.abc import Mapping

TIMEOUT_SECONDS = 1.5

_HARMLESS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.untrackedCache": "false",
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would fetch what it lacks, by a transport that it may have configured.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_PROOF = "otw.overrides"
_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "@{upstream}")


class Git:
    """Every answer is empty where git is missing, slow or finds no repository."""

    def __init__(self, directory: str, env: Mapping[str, str]) -> None:
        self._directory = directory
        # A relative entry in PATH could name the repository's own `git`.
        path = os.pathsep.join(filter(os.path.isabs, env.get("PATH", os.defpath).split(os.pathsep)))
        found = shutil.which("git", path=path)
        self._program = found if found and os.path.isabs(found) else None
        own = {k: v for k, v in env.items() if k in _INHERITED or not k.startswith("GIT_")}
        self._env = own | _ENVIRONMENT

    def branch(self) -> str:
        return self._ask("symbolic-ref", "-q", "HEAD").strip().removeprefix("refs/heads/")

    def setting(self, name: str) -> str:
        return self._ask("config", "--get", "--", name).strip()

    def common_directory(self) -> str:
        """The same for all worktrees of a repository."""
        found = self._ask("rev-parse", "--git-common-dir").strip()
        return found and os.path.realpath(os.path.join(self._directory, found))

    def changed(self) -> list[str]:
        """The absolute paths of files that are uncommitted, or were changed on this branch."""
        if not (top := self._ask("rev-parse", "--show-toplevel").strip()):
            return []
        # To tell whether a file has changed, git would pass it through its filter.
        filters = self._ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")
        off = {name: "false" if name.endswith(".required") else "" for name in filters if name}
        if self._ask("config", "--get", _PROOF, settings={_PROOF: "yes"}).strip() != "yes":
            return []  # Before 2.31, git takes no settings from the environment.
        plainly = ("-z", "--no-renames", "--ignore-submodules=all")
        status = self._ask("status", "--porcelain", "--untracked-files=all", *plainly, settings=off)
        names = [line[len("XY ") :] for line in status.split("\0")]
        bases = (self._ask("merge-base", "HEAD", trunk).strip() for trunk in _TRUNKS)
        if base := next(filter(None, bases), ""):
            names += self._ask("diff-tree", "-r", "--name-only", *plainly, base, "HEAD").split("\0")
        return [os.path.join(top, name) for name in names if name]

    def _ask(self, *arguments: str, settings: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.output(*arguments, settings=settings) or b"")

    def output(self, *arguments: str, settings: Mapping[str, str] | None = None) -> bytes | None:
        """Empty if git refuses, and `None` if it is missing or takes too long."""
        if not self._program:
            return None
        overrides = {**_HARMLESS, **(settings or {})}
        env = self._env | {"GIT_CONFIG_COUNT": str(len(overrides))}
        for number, (name, value) in enumerate(overrides.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
        try:
            done = subprocess.run(
                [self._program, "-C", self._directory, *arguments],
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        return b"" if done.returncode else done.stdout
