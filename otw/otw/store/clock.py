"""How old an event is, when the wall clock may have jumped since it was written.

The time since the machine started never jumps. So the log notes when the wall clock says that the
machine started, and a change in that is a jump.
"""

import sqlite3
import sys
import time
from bisect import bisect_right
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from otw.store.rows import to_ms

JUMP_MS = 60_000

if sys.platform == "win32":
    import winreg

    _BOOT_KEY = (
        r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters"
    )

    def _boot_id() -> str:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _BOOT_KEY) as key:
            return str(winreg.QueryValueEx(key, "BootId")[0])

    def _uptime() -> float:
        return time.monotonic()

elif sys.platform == "darwin":
    import ctypes

    def _boot_id() -> str:
        value = ctypes.create_string_buffer(64)
        size = ctypes.byref(ctypes.c_size_t(len(value)))
        ctypes.CDLL(None).sysctlbyname(b"kern.bootsessionuuid", value, size, None, 0)
        return value.value.decode()

    def _uptime() -> float:
        return time.clock_gettime(time.CLOCK_MONOTONIC)

else:

    def _boot_id() -> str:
        return Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()

    def _uptime() -> float:
        return time.clock_gettime(time.CLOCK_BOOTTIME)


@cache
def boot() -> str:
    """Names this run of the machine. Empty where the system does not tell."""
    with suppress(OSError):
        return _boot_id()
    return ""


def now() -> int:
    return to_ms(datetime.now(UTC))


def _booted() -> int:
    return now() - round(_uptime() * 1000)


def note(db: sqlite3.Connection) -> None:
    """Call it before each append. It writes only after a start or a jump."""
    last = db.execute("SELECT boot, booted FROM clocks ORDER BY seq DESC LIMIT 1").fetchone()
    booted = _booted()
    if not last or last[0] != boot() or abs(last[1] - booted) > JUMP_MS:
        db.execute(
            "INSERT OR REPLACE INTO clocks SELECT coalesce(max(seq), 0) + 1, ?, ? FROM events",
            (boot(), booted),
        )


class Timeline:
    """Moves events' times by the jumps that came after them, so that `now` less one is an age."""

    def __init__(self, db: sqlite3.Connection) -> None:
        notes = db.execute("SELECT seq, boot, booted FROM clocks ORDER BY seq").fetchall()
        present, booted = boot(), _booted()
        # The last word of each earlier run is taken to be right, and so is the first of this one,
        # unless it puts this run before those.
        settled = {name: started for _, name, started in notes if name != present}
        floor = max(settled.values(), default=0)
        claims = (started for _, name, started in notes if name == present and started >= floor)
        self.ahead = ahead = max(0, booted - next(claims, booted)) if present else 0
        """How far the clock has jumped ahead in this run."""
        self._starts = [0, *(seq for seq, _, _ in notes)]
        self._shifts = [ahead]
        for _, name, started in notes:
            right = booted if name == present else settled[name] + ahead
            self._shifts.append(right - started if name else ahead)

    def time(self, seq: int, written: int) -> int:
        shift = self._shifts[bisect_right(self._starts, seq) - 1]
        return written + shift if abs(shift) > JUMP_MS else written
