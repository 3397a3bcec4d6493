"""Make this process look, to a plugin, like the hook that the host started."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from otw_launch.request import Request

_NOWHERE = os.path.abspath(os.sep)


@contextmanager
def of(request: Request) -> Iterator[None]:
    """Take on the request's environment and directory. Requests are served one at a time."""
    _set_environment(request.env)
    with suppress(OSError):
        os.chdir(request.cwd)
    try:
        yield
    finally:
        os.chdir(_NOWHERE)  # Or the project's folder could not be deleted or unmounted.


def _set_environment(wanted: Mapping[str, str]) -> None:
    found = dict(os.environ)
    if found == wanted:
        return
    for name in found.keys() - wanted.keys():
        del os.environ[name]
    for name, value in wanted.items() - found.items():
        with suppress(ValueError, OSError):  # A process can inherit a name that it cannot set.
            os.environ[name] = value
    if sys.platform != "win32" and found.get("TZ") != wanted.get("TZ"):
        time.tzset()


class ReadAtImport:
    """The variables that third parties' plugins read while they were imported, with their values.

    A plugin may keep those for good, so a request that has other values needs another process.
    """

    def __init__(self) -> None:
        self._values: dict[str, str | None] = {}

    def suit(self, request: Request) -> bool:
        return all(request.env.get(name) == value for name, value in self._values.items())

    @contextmanager
    def noting(self, request: Request) -> Iterator[None]:
        usual, values = os.environ.__class__, self._values

        def look_up(environ: Any, name: str) -> str:
            key = name.upper() if sys.platform == "win32" else name
            values[key] = request.env.get(key)
            return usual.__getitem__(environ, name)

        # Every way of reading goes through this method, whatever name the mapping is known by.
        os.environ.__class__ = type(usual.__name__, (usual,), {"__getitem__": look_up})
        try:
            yield
        finally:
            os.environ.__class__ = usual
