"""What Copilot CLI's payloads leave out, read from its own folder."""

import time
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from otw_hostadapters.copilot.provider import USAGE, recorded_provider
from otw_hostadapters.homes import host_folder
from otw_hostadapters.payloads import embedded, table, text
from otw_hostadapters.providers import UNKNOWN
from otw_hostadapters.tails import read_saved, tail

RECENT_BYTES = 256 * 1024
SESSIONS = "session-state"
LAG_SECONDS = 0.3
"""With no terminal, Copilot writes its transcript in batches, so a hook can be ahead of it."""
POLL_SECONDS = 0.01


def copilot_folder(env: Mapping[str, str]) -> str:
    return host_folder(env, "COPILOT_HOME", ".copilot")


def transcript_of(session: str, env: Mapping[str, str]) -> str:
    return str(Path(copilot_folder(env), SESSIONS, Path(session).name, "events.jsonl"))


def mcp_servers(env: Mapping[str, str]) -> Iterator[str]:
    yield from table(_state(env, "mcp-config.json"), "mcpServers")


def has_terminal(session: str, env: Mapping[str, str]) -> bool:
    return session in _state(env, "open-sessions-state.json")


def typed_lines(env: Mapping[str, str]) -> list[str]:
    """What was typed into any terminal, newest first."""
    lines = _state(env, "command-history-state.json").get("commandHistory")
    return [str(line).strip() for line in lines] if isinstance(lines, list) else []


class Recent:
    """The end of a transcript, as far as it is the main agent's."""

    def __init__(self, transcript: str) -> None:
        self._lines = tail(transcript, RECENT_BYTES).split(b"\n")

    @classmethod
    def caught_up(cls, transcript: str, *, stopping: bool) -> "Recent":
        """Read it once it agrees with the hook on whether the agent is stopping."""
        deadline = time.monotonic() + LAG_SECONDS
        while (
            recent := cls(transcript)
        )._is_stopping() != stopping and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        return recent

    def answer(self) -> str:
        """Give what the agent last said, unless the user has spoken since."""
        for kind, data in self._newest_first(b'"assistant.message"', b'"user.message"'):
            if kind == "user.message":
                break
            if kind == "assistant.message" and (answer := text(data, "content")):
                return answer
        return ""

    def provider(self) -> str:
        """Name the one that last answered. It has seen the turn that the next prompt replies to."""
        records = (data for kind, data in self._newest_first(USAGE.encode()) if kind == USAGE)
        return next(map(recorded_provider, records), UNKNOWN)

    def rejected_calls(self) -> list[Mapping[str, Any]]:
        """Give the calls that the user has turned down since one last ran. No hook follows them."""
        ended = self._newest_first(b'"tool.execution_complete"')
        results = (data for kind, data in ended if kind == "tool.execution_complete")
        failed = takewhile(lambda data: data.get("success") is False, results)
        ids = {text(data, "toolCallId") for data in failed if _was_rejected(data)}
        started = self._newest_first(*map(str.encode, ids))
        return [data for kind, data in started if kind == "tool.execution_start"]

    def is_stop_reason(self, prompt: str) -> bool:
        """Any hook's reason for sending a stop back arrives as if it had been typed."""
        for kind, data in self._newest_first(b'"agentStop"'):
            if kind == "hook.end":
                reason = text(table(data, "output"), "reason").strip()
                return bool(reason) and reason == prompt.strip()
        return False

    def _is_stopping(self) -> bool:
        """It has got as far as the start of a stop's hooks, and not to their end."""
        kinds = (kind for kind, _ in self._newest_first(b'"agentStop"'))
        return next((kind for kind in kinds if kind.startswith("hook.")), "") == "hook.start"

    def _newest_first(self, *marks: bytes) -> Iterator[tuple[str, Mapping[str, Any]]]:
        for line in reversed(self._lines):
            record = embedded(line) if any(mark in line for mark in marks) else None
            if isinstance(record, dict) and not record.get("agentId"):
                yield text(record, "type"), table(record, "data")


def _was_rejected(result: Mapping[str, Any]) -> bool:
    return text(table(result, "error"), "message").startswith("The user rejected")


def _state(env: Mapping[str, str], name: str) -> Mapping[str, Any]:
    state = embedded(read_saved(Path(copilot_folder(env), name)))
    return state if isinstance(state, dict) else {}
