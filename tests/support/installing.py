"""Install otw and plugins as users do, with pip, into a fresh environment and with no network."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent.parent
TIMEOUT_SECONDS = 600
_INHERITED = ("PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "TMPDIR")


class Environment:
    """A venv that sees the development environment's packages, but not the checkout."""

    def __init__(self, folder):
        self.folder = folder
        self.scripts = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
        venv.create(folder / "venv", symlinks=sys.platform != "win32")
        home = folder / "home"
        home.mkdir()
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_INDEX": "1",
            "PIP_NO_CACHE_DIR": "1",
        }
        # Python reads no .pth file in a folder that a .pth file names, and one of those is all
        # that an editable install consists of.
        [packages] = (folder / "venv").glob("**/site-packages")
        (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))

    def run(self, program, *arguments, cwd=None):
        """Run one of the environment's own programs, and return what it prints."""
        command = [shutil.which(program, path=self.scripts), *map(str, arguments)]
        return _run(command, cwd=cwd or self.folder, env=self.env)

    def install(self, *targets):
        flags = ("--no-deps", "--no-build-isolation", "--ignore-installed")
        self.run("python", "-m", "pip", "install", *flags, *targets)

    def uninstall(self, package):
        self.run("python", "-m", "pip", "uninstall", "--yes", package)

    def pytest(self, folder):
        return self.run("python", "-m", "pytest", "-q", "-p", "no:cacheprovider", cwd=folder)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """An environment with otw's wheel in it. A test that installs more uninstalls it again."""
    environment = Environment(tmp_path_factory.mktemp("installed"))
    dist = environment.folder / "dist"
    environment.run("python", "-m", "hatchling", "build", "-t", "wheel", "-d", dist, cwd=CHECKOUT)
    environment.install(*dist.glob("*.whl"))
    return environment


def repository_of_tracked_files(folder):
    """Commit the working tree's tracked files to a new repository, and return its URL for pip."""
    if not (shutil.which("git") and (CHECKOUT / ".git").exists()):
        pytest.skip("this is no git checkout")
    for name in filter(None, _run(["git", "ls-files", "-z"], cwd=CHECKOUT).split("\0")):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    git = ["git", "-c", "user.name=otw", "-c", "user.email=otw@example.invalid"]
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Everything"]):
        _run([*git, *step], cwd=folder, env=env)
    return f"git+{folder.as_uri()}"


def _run(command, **options):
    done = subprocess.run(
        command,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        check=False,
        **options,
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}\n{done.stderr}"
    return done.stdout
