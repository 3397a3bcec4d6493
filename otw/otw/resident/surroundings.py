"""Make this process look, to a plugin, like the hook that the host started."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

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
