"""What a prompt's payload leaves out, read from the files that Gemini CLI keeps for a session."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import embedded, tables, text
from otw_hostadapters.tails import tail

TRANSCRIPT_BYTES = 2 * 1024 * 1024
LOG_BYTES = 128 * 1024
REFERENCED_FILES = "\n--- Content from referenced files ---"
CONTEXT_OPEN, CONTEXT_CLOSE = "<hook_context>", "</hook_context>"

# In JSON these bytes cannot stand inside a string, so no message can imitate them.
REMOVAL = b'"removeIds":["'
ANSWER = b'"type":"gemini"'
REOPENING = b'{"$set":{"sessionId"'
TIME = re.compile(rb'"(?:lastUpdated|timestamp)":"([0-9T:.Z-]+)"')
ID_BYTES = 32


def without_additions(prompt: str) -> str:
    """Leave out what hooks put in front of a prompt, and the files that it refers to."""
    if prompt.startswith(CONTEXT_OPEN) and CONTEXT_CLOSE in prompt:
        prompt = prompt.partition(CONTEXT_CLOSE)[2]
    return prompt.partition(REFERENCED_FILES)[0].strip()


def is_as_typed(sent: str, typed: str) -> bool:
    """The path after an `@` may have been rewritten."""
    return sent.startswith(typed.partition("@")[0].strip())


class SessionFiles:
    def __init__(self, session: str, transcript: str) -> None:
        self._session = session
        self._recent = tail(transcript, TRANSCRIPT_BYTES)
        self._log = transcript and Path(transcript).parent.parent / "logs.json"

    def last_compaction(self) -> str:
        """Name the latest removal of messages. No hook tells a real compaction from a check."""
        if (at := self._recent.rfind(REMOVAL)) < 0:
            return ""
        return self._recent[at : at + len(REMOVAL) + ID_BYTES].decode(errors="replace")

    def last_typed(self) -> str | None:
        """Give the line that was last typed into this process. Only the terminal UI logs any."""
        log = tail(self._log, LOG_BYTES).decode(errors="replace")
        if (at := log.rfind(json.dumps(self._session))) < 0:
            return None
        try:
            entry, _ = json.JSONDecoder().raw_decode(log, max(0, log.rfind("{", 0, at)))
        except (ValueError, RecursionError):
            return None
        match entry:
            case {"sessionId": self._session, "message": str(message)}:
                # A session that began in the terminal UI can be resumed without one.
                return message if text(entry, "timestamp") >= self._reopened() else None
        return None

    def is_whole_run(self) -> bool:
        """Whether what was read reaches back to this process's start, which could be a resume."""
        return len(self._recent) < TRANSCRIPT_BYTES or REOPENING in self._recent

    def has_answered(self) -> bool:
        """Whether the agent has spoken in this process."""
        return self._recent.rfind(ANSWER) > self._recent.rfind(REOPENING)

    def final_answer(self, whole_turn: str) -> str:
        """Cut a turn's text down to the agent's last message."""
        last = text(self._last_message(), "content").strip()
        return last if last and whole_turn.rstrip().endswith(last) else whole_turn

    def rejected_calls(self) -> list[Mapping[str, Any]]:
        """Give the calls with which the user ended the last turn. No hook follows them."""
        calls = tables(self._last_message().get("toolCalls"))
        return [call for call in calls if call.get("status") == "cancelled"]

    def _last_message(self) -> Mapping[str, Any]:
        start = self._recent.rfind(b"\n", 0, max(0, self._recent.rfind(ANSWER))) + 1
        message = embedded(self._recent[start:].partition(b"\n")[0])
        return message if isinstance(message, dict) and message.get("type") == "gemini" else {}

    def _reopened(self) -> str:
        """When the session was last resumed, in a spelling that sorts."""
        at = self._recent.rfind(REOPENING)
        found = TIME.search(self._recent, at) if at >= 0 else None
        return found[1].decode() if found else ""
