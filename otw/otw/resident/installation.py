"""Notice when the code on disk is no longer the code that is running."""

import os
import site
import sys
import sysconfig
import time
from collections.abc import Iterable
from contextlib import suppress

from otw.plugin_host.discovery import BUILT_IN, installed

Stamp = tuple[int, int, int] | None


class Installation:
    """Asked before every request, so it looks at few files.

    An installer changes the folder that it installs into. Single files are watched only where
    people edit them in place: in a checkout, and in a third party's plugin.
    """

    def __init__(self, since: int) -> None:
        """`since` is when this process began to import, in nanoseconds."""
        self._folders = {folder: _stamp(folder) for folder in sys.path}
        self._packages = _packages(self._folders)
        self._files: dict[str, Stamp] = {}
        self._modules = 0
        self.note_imports()
        stamps = filter(None, (*self._packages.values(), *self._files.values()))
        ready = time.time_ns()
        self._changed = any(since < stamp[0] <= ready for stamp in stamps)

    def note_imports(self) -> None:
        if len(sys.modules) == self._modules:
            return
        self._modules = len(sys.modules)
        managed = (
            sysconfig.get_path("stdlib"),
            site.getusersitepackages(),
            *site.getsitepackages(),
        )
        entries = installed().values()
        foreign = {_top(target) for target, package in entries if package != BUILT_IN}
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and (_top(name) in foreign or not file.startswith(managed)):
                self._files.setdefault(file, _stamp(file))

    def has_changed(self) -> bool:
        if any(_stamp(folder) != stamp for folder, stamp in self._folders.items()):
            # Python's own `__pycache__` changes a folder too.
            self._folders = {folder: _stamp(folder) for folder in self._folders}
            self._changed |= _packages(self._folders) != self._packages
        return self._changed or any(_stamp(file) != stamp for file, stamp in self._files.items())


def _top(target: str) -> str:
    return target.partition(":")[0].partition(".")[0]


def _packages(folders: Iterable[str]) -> dict[str, Stamp]:
    found = {}
    for folder in folders:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith((".dist-info", ".egg-info", ".pth")):
                    found[f"{folder}/{name}"] = _stamp(os.path.join(folder, name))
    return found


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
