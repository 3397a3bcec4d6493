"""What Codex's payloads leave out, read from the session's rollout."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import embedded, table
from otw_hostadapters.tails import tail

MAX_HEADER_BYTES = 1024 * 1024
RECENT_BYTES = 2 * 1024 * 1024
RECENT_CALLS = 4
"""No hook follows a call, so each reports on the last few, which may have run side by side."""
HEADLESS_SOURCES = ("exec", "mcp")

# In JSON these bytes cannot stand inside a string, so no output can imitate them.
CALLS = (b'"item":{"type":"CommandExecution"', b'"item":{"type":"FileChange"')
COMPLETED = b'"status":"completed"'
HEAD_BYTES = 400


def header(rollout: str) -> Mapping[str, Any]:
    try:
        if not Path(rollout).is_file():
            return {}
        with Path(rollout).open("rb") as file:
            line = embedded(file.readline(MAX_HEADER_BYTES))
    except OSError:
        return {}
    return table(line, "payload") if isinstance(line, dict) else {}


def failed_calls(rollout: str) -> list[str]:
    """Name those of the latest calls that failed or were declined, oldest first."""
    lines = islice(_call_lines(tail(rollout, RECENT_BYTES)), RECENT_CALLS)
    failed = []
    for line in lines:
        match None if COMPLETED in line else embedded(line):
            case {"payload": {"item": {"id": str(call), "status": "failed" | "declined"}}}:
                failed.append(call)
    return failed[::-1]


def _call_lines(data: bytes) -> Iterator[bytes]:
    """Yield the lines of finished calls, newest first."""
    end = len(data)
    while end > 0:
        start = data.rfind(b"\n", 0, end - 1) + 1
        if any(data.find(mark, start, min(end, start + HEAD_BYTES)) >= 0 for mark in CALLS):
            yield data[start:end]
        end = start
