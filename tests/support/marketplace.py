"""The repository as a plugin marketplace, on a machine that has no otw and no network."""

import shutil
import site
import sys
import tomllib
import zipfile
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement

from support.installing import CHECKOUT

PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
VERSION = PYPROJECT["project"]["version"]
_FILES = ("pyproject.toml", "README.md", "LICENSE", "otw/otw-hook")
_FOLDERS = (".agents", ".claude-plugin", "marketplace")
_TOOLS = (
    *("sh", "bash", "cat", "date", "env", "git", "grep", "mkdir", "mv", "node", "nohup", "sed"),
    *("setsid", "uname"),
)


def clone(folder):
    """Copy what a clone would have for the plugin to use, and an ignored folder beside it."""
    packages = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    for name in (*_FOLDERS, *packages):
        shutil.copytree(
            CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in _FILES:
        shutil.copy(CHECKOUT / name, folder / name)
    (folder / ".venv").mkdir()
    (folder / ".venv" / "huge").touch()
    return folder


def bare_path(folder, *programs, python=True):
    """Make a folder to be the whole PATH: a system's usual tools, and neither otw nor uv."""
    folder.mkdir()
    for name in (*_TOOLS, *programs):
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    if python:
        (folder / "python3").symlink_to(Path(sys.executable).resolve())
    return folder


def offline_pip(folder):
    """Settings with which pip resolves, builds and installs as usual, from a local folder.

    Each wheel there only points at the development environment's copy of its package.
    """
    folder.mkdir()
    needed = (*PYPROJECT["project"]["dependencies"], *PYPROJECT["build-system"]["requires"])
    for requirement in map(Requirement, needed):
        if not requirement.marker or requirement.marker.evaluate():
            _write_pointer(folder, requirement.name)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri()}


def _write_pointer(folder, name):
    stem = f"{name.replace('-', '_').replace('.', '_')}-{version(name)}"
    files = {
        f"{stem}.pth": "\n".join(site.getsitepackages()),
        f"{stem}.dist-info/METADATA": (
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version(name)}\n"
        ),
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{stem}.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
