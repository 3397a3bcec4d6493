"""Asks git for a history's first commit."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

TIMEOUT_SECONDS = 1
SHA256_DIGITS = 64
SHA256_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"


def first_commit(common: str, tip: str, env: Mapping[str, str]) -> str:
    """Follow first parents from `tip`. Give "" with no git, or when the history is not all there.

    Git is lent the objects alone, so it never reads the repository's config.
    """
    git = _find_git(env)
    if not git or not tip.isalnum():
        return ""
    try:
        with tempfile.TemporaryDirectory() as empty:
            Path(empty, "refs").mkdir()
            Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
            Path(empty, "config").write_text(SHA256_CONFIG if len(tip) == SHA256_DIGITS else "")
            return subprocess.run(
                [git, "rev-list", "--first-parent", "--max-parents=0", tip, "--"],
                cwd=empty,
                env={
                    "GIT_DIR": empty,
                    "GIT_OBJECT_DIRECTORY": os.path.join(common, "objects"),
                    "GIT_CONFIG_NOSYSTEM": "1",
                    "SYSTEMROOT": env.get("SYSTEMROOT", ""),
                },
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="latin-1",
                timeout=TIMEOUT_SECONDS,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return ""


def _find_git(env: Mapping[str, str]) -> str:
    """Unlike `shutil.which`, never look in the working directory, which is the project's."""
    name = "git.exe" if os.name == "nt" else "git"
    paths = (os.path.join(folder, name) for folder in env.get("PATH", "").split(os.pathsep))
    return next((path for path in paths if os.path.isabs(path) and os.path.isfile(path)), "")
