"""What Codex's payloads leave out, read from the session's rollout."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import embedded, table, text
from otw_hostadapters.tails import tail

MAX_HEADER_BYTES = 1024 * 1024
RECENT_BYTES = 1024 * 1024
RECENT_CALLS = 4
"""No hook follows a call, so each reports on the last few, which may have run side by side."""
HEADLESS_SOURCES = ("exec", "mcp")

# In JSON these bytes cannot stand inside a string, so no output can imitate them.
FINISHED = (b'"item":{"type":"CommandExecution"', b'"item":{"type":"FileChange"')
REQUESTED = (b'"type":"custom_tool_call"', b'"type":"function_call"')
COMPLETED = b'"status":"completed"'
HEAD_BYTES = 400

SCRIPTED_CALL = "exec_command("
"""A model calls the tool with JSON, or from a script that may hold several calls."""
QUOTES = "\"'`"
WORKDIR = re.compile(r"""\bworkdir["']?\s*:\s*(["'`])([^"'`$\n]+)\1\s*[,}]""")


def header(rollout: str) -> Mapping[str, Any]:
    try:
        if not Path(rollout).is_file():
            return {}
        with Path(rollout).open("rb") as file:
            line = embedded(file.readline(MAX_HEADER_BYTES))
    except OSError:
        return {}
    return table(line, "payload") if isinstance(line, dict) else {}


class Recent:
    """The end of a rollout."""

    def __init__(self, rollout: str) -> None:
        self._data = tail(rollout, RECENT_BYTES)

    def failed_calls(self) -> list[str]:
        """Name those of the latest calls that failed or were declined, oldest first."""
        failed = []
        for line in islice(self._newest_first(FINISHED), RECENT_CALLS):
            match None if COMPLETED in line else embedded(line):
                case {"payload": {"item": {"id": str(call), "status": "failed" | "declined"}}}:
                    failed.append(call)
        return failed[::-1]

    def workdir(self, command: str) -> str:
        """Find where the model asked for a command to run, if it wrote that out."""
        quoted = json.dumps(command, ensure_ascii=False)[1:-1]
        for line in islice(self._newest_first(REQUESTED), RECENT_CALLS):
            record = embedded(line)
            request = table(record, "payload") if isinstance(record, dict) else {}
            source = text(request, "input") or text(request, "arguments")
            for call in source.split(SCRIPTED_CALL):
                if any(f"{q}{it}{q}" in call for it in (quoted, command) for q in QUOTES):
                    found = WORKDIR.search(call)
                    return found[2].replace("\\\\", "\\") if found else ""
        return ""

    def _newest_first(self, marks: Sequence[bytes]) -> Iterator[bytes]:
        data, end = self._data, len(self._data)
        while end > 0:
            start = data.rfind(b"\n", 0, end - 1) + 1
            if any(data.find(mark, start, min(end, start + HEAD_BYTES)) >= 0 for mark in marks):
                yield data[start:end]
            end = start
