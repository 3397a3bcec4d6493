"""What Copilot CLI's payloads leave out, read from its own folder."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING, Any

from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import embedded, table, text
from otw_hostadapters.tails import tail

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

RECENT_BYTES = 256 * 1024
SESSIONS = "session-state"
LAG_SECONDS = 0.4
"""The transcript is written in batches, so a hook can be ahead of it."""
POLL_SECONDS = 0.02


def copilot_folder(env: Mapping[str, str]) -> str:
    return host_folder(env, "COPILOT_HOME", ".copilot")


def transcript_of(session: str, env: Mapping[str, str]) -> str:
    return os.path.join(copilot_folder(env), SESSIONS, os.path.basename(session), "events.jsonl")


def mcp_servers(env: Mapping[str, str]) -> Iterator[str]:
    config = embedded(tail(os.path.join(copilot_folder(env), "mcp-config.json"), RECENT_BYTES))
    if isinstance(config, dict):
        yield from table(config, "mcpServers")


def last_answer(transcript: str) -> str:
    """Give what the main agent last said, unless the user has spoken since."""
    lines = _recent_lines(transcript, stopping=True)
    for kind, data in _newest_first(lines, b'"assistant.message"', b'"user.message"'):
        if kind == "user.message":
            break
        if kind == "assistant.message" and (answer := text(data, "content")):
            return answer
    return ""


def is_stop_reason(prompt: str, transcript: str) -> bool:
    """Any hook's reason for sending a stop back arrives as if it had been typed."""
    lines = _recent_lines(transcript, stopping=False)
    for kind, data in _newest_first(lines, b'"agentStop"'):
        if kind == "hook.end":
            reason = text(table(data, "output"), "reason").strip()
            return bool(reason) and reason == prompt.strip()
    return False


def _is_stopping(lines: list[bytes]) -> bool:
    """It has got as far as the start of a stop's hooks, and not to their end."""
    kinds = (kind for kind, _ in _newest_first(lines, b'"agentStop"'))
    return next((kind for kind in kinds if kind.startswith("hook.")), "") == "hook.start"


def _recent_lines(transcript: str, *, stopping: bool) -> list[bytes]:
    """Read its end, once that agrees with the hook on whether the agent is stopping."""
    deadline = time.monotonic() + LAG_SECONDS
    while True:
        lines = tail(transcript, RECENT_BYTES).split(b"\n")
        if _is_stopping(lines) == stopping or time.monotonic() >= deadline:
            return lines
        time.sleep(POLL_SECONDS)


def _newest_first(lines: list[bytes], *marks: bytes) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for line in reversed(lines):
        record = embedded(line) if any(mark in line for mark in marks) else None
        if isinstance(record, dict) and not record.get("agentId"):
            yield text(record, "type"), table(record, "data")
