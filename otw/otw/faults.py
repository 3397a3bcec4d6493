"""Leave word that something went wrong, even when the store cannot be written.

A fault is an empty file named for its kind and owner, and dated by its last occurrence. That takes
no lock and no disk block, holds no text, and cannot grow.
"""

import os
from contextlib import suppress

from otw import diagnostics
from otw.files import private


def note(home: str, code: str, owner: str = "", error: BaseException | None = None) -> None:
    """Record a fault, as far as the disk allows. The home folder is never created for it."""
    name = "".join(c if c.isalnum() or c in "._-" else "_" for c in owner[:80])
    marker = os.path.join(_folder(home), f"{code}@{name}")
    with suppress(OSError):
        os.mkdir(_folder(home), 0o700)
    with suppress(OSError), open(marker, "ab", opener=private):
        os.utime(marker)
    if error is not None:
        diagnostics.log_error(home, code, owner, error)


def noted(home: str) -> list[tuple[float, str, str]]:
    """List each fault's time, code and owner, newest first."""
    found = []
    with suppress(OSError):
        for entry in os.scandir(_folder(home)):
            code, _, owner = entry.name.partition("@")
            found.append((entry.stat().st_mtime, code, owner))
    return sorted(found, reverse=True)


def clear(home: str) -> None:
    for _, code, owner in noted(home):
        with suppress(OSError):
            os.unlink(os.path.join(_folder(home), f"{code}@{owner}"))


def _folder(home: str) -> str:
    return os.path.join(home, "faults")
