"""What a prompt's payload leaves out, read from the files that Gemini CLI keeps for a session."""

from __future__ import annotations

import json
import os

from otw.api import PromptSubmitted
from otw_hostadapters.tails import tail

TRANSCRIPT_BYTES = 2 * 1024 * 1024
LOG_BYTES = 128 * 1024
REFERENCED_FILES = "\n--- Content from referenced files ---"
CONTEXT_OPEN, CONTEXT_CLOSE = "<hook_context>", "</hook_context>"

# In JSON these bytes cannot stand inside a string, so no message can imitate them.
REMOVAL = b'"removeIds":["'
ANSWER = b'"type":"gemini"'
REOPENING = b'{"$set":{"sessionId"'
ID_BYTES = 32


def without_additions(prompt: str) -> str:
    """Leave out what hooks put in front of a prompt, and the files that it refers to."""
    if prompt.startswith(CONTEXT_OPEN) and CONTEXT_CLOSE in prompt:
        prompt = prompt.partition(CONTEXT_CLOSE)[2]
    return prompt.partition(REFERENCED_FILES)[0].strip()


def is_as_typed(sent: str, typed: str) -> bool:
    """The path after an `@` may have been rewritten."""
    return sent.startswith(typed.partition("@")[0].strip())


def command_arguments(typed: str) -> str:
    return "".join(typed.split(maxsplit=1)[1:]) if typed.startswith("/") else ""


class SessionFiles:
    def __init__(self, session: str, transcript: str) -> None:
        self._session = session
        self._recent = tail(transcript, TRANSCRIPT_BYTES)
        self._log = transcript and os.path.join(os.path.dirname(transcript), os.pardir, "logs.json")

    def last_compaction(self) -> str:
        """Name the latest removal of messages. No hook tells a real compaction from a check."""
        if (at := self._recent.rfind(REMOVAL)) < 0:
            return ""
        return self._recent[at : at + len(REMOVAL) + ID_BYTES].decode(errors="replace")

    def read_prompt(self, words: str) -> PromptSubmitted:
        """Hold a prompt against the line that was last typed, which only the terminal UI logs."""
        typed = self._last_typed()
        prompt = PromptSubmitted(text=words, headless=typed is None)
        if typed is None or is_as_typed(words, typed):
            return prompt
        if typed.startswith("/"):
            arguments = command_arguments(typed)
            return prompt.replace(text=arguments, via="command", automated=not arguments)
        # Untyped text that follows an answer in the same process is some hook's stop reason.
        return prompt.replace(automated=self._recent.rfind(ANSWER) > self._recent.rfind(REOPENING))

    def _last_typed(self) -> str | None:
        log = tail(os.path.normpath(self._log), LOG_BYTES).decode(errors="replace")
        if (at := log.rfind(json.dumps(self._session))) < 0:
            return None
        try:
            entry, _ = json.JSONDecoder().raw_decode(log, max(0, log.rfind("{", 0, at)))
        except (ValueError, RecursionError):
            return None
        match entry:
            case {"sessionId": self._session, "message": str(message)}:
                return message
        return None
