"""One chat file, line by line, as events. A message is written again whenever it changes."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import msgspec

from otw.api import AgentSpoke, Event, Observed, PromptSubmitted, WindowOpened
from otw_hostadapters.expansions import typed_arguments
from otw_hostadapters.gemini.calls import tool_requested, typed_in_dialog
from otw_hostadapters.gemini.prompts import (
    CONTEXT_OPEN,
    is_as_typed,
    without_additions,
)
from otw_hostadapters.payloads import table, tables, text
from otw_hostadapters.reading.copies import Copy, Seen, digest
from otw_hostadapters.reading.lines import UnknownRecord
from otw_hostadapters.reading.times import Stamp, read_time

SUMMARY = "<state_snapshot>"

Items = Iterator[Observed | Copy]


class Part(msgspec.Struct):
    text: str = ""
    thought: Any = None


class Line(msgspec.Struct, rename="camel"):
    id: str = ""
    type: str = ""
    timestamp: Stamp = None
    session_id: str = ""
    content: str | list[Part] | None = None
    display_content: str | list[Part] | None = None
    tool_calls: list[dict[str, Any]] = []
    changes: dict[str, msgspec.Raw] | None = msgspec.field(default=None, name="$set")
    patch: dict[str, msgspec.Raw] | None = msgspec.field(default=None, name="$patch")
    rewind: str | None = msgspec.field(default=None, name="$rewindTo")


class Session:
    """`typed_log` names each session that had a terminal."""

    def __init__(self, name: str, cwd: str, typed_log: str, written: datetime, seen: Seen) -> None:
        self._typed_log = typed_log
        self._name, self._cwd, self._time, self._seen = name, cwd, written, seen
        self._known: set[str] = set()
        self._compacting = False

    def read(self, line: Line) -> Items:
        if line.session_id:
            self._name = line.session_id
        elif line.changes is not None or line.patch is not None or line.rewind:
            self._compacting = False
        elif not (line.id and line.type):
            raise UnknownRecord
        elif not self._compacting:  # A compaction writes what it keeps again, under new ids.
            self._time = read_time(line.timestamp, self._time)
            if line.type == "user" and self._is_new(line.id):
                yield from self._message(line)
            elif line.type == "gemini":
                yield from self._answer(line)

    def _message(self, line: Line) -> Items:
        sent = without_additions(_text(line.content))
        typed = without_additions(_text(line.display_content)) or sent
        if line.display_content is None and SUMMARY in sent:
            self._compacting = True
            yield self._observed(WindowOpened(source="compact"))
        elif is_as_typed(sent, typed):
            if typed and not typed.startswith("<session_context>"):
                headless = self._name not in self._typed_log
                yield self._once(PromptSubmitted(text=typed, headless=headless), line.id)
        # What is left is a command, or a stop reason that is shown as its turn's prompt.
        elif arguments := typed_arguments(typed):
            yield self._once(PromptSubmitted(text=arguments, via="command"), line.id)

    def _answer(self, line: Line) -> Items:
        if (words := _text(line.content)) and self._is_new(line.id):
            yield self._observed(AgentSpoke(text=words))
        for call in line.tool_calls:
            tool, arguments, name = text(call, "name"), table(call, "args"), text(call, "id")
            if self._is_new(f"call:{name}"):
                yield self._observed(tool_requested(tool, arguments, self._cwd))
            via, words = typed_in_dialog(
                tool, arguments, text(call, "resultDisplay"), _result(call)
            )
            if words and self._is_new(key := f"{via}:{name}"):
                yield self._once(PromptSubmitted(text=words, via=via), key)

    def _is_new(self, name: str) -> bool:
        new = name not in self._known
        self._known.add(name)
        return new

    def _once(self, prompt: PromptSubmitted, key: str) -> Observed | Copy:
        fresh = self._seen.add(digest(key, prompt.text))
        return self._observed(prompt).replace(key=key) if fresh else Copy()

    def _observed(self, event: Event) -> Observed:
        return Observed(event=event, session=self._name, cwd=self._cwd, time=self._time)


def _text(content: str | list[Part] | None) -> str:
    if not isinstance(content, list):
        return content or ""
    parts = (part.text for part in content if not part.thought)
    return "".join(
        p for p in parts if not (p.startswith(CONTEXT_OPEN) and not without_additions(p))
    )


def _result(call: Mapping[str, Any]) -> str:
    responses = (table(part, "functionResponse") for part in tables(call.get("result")))
    return "".join(text(table(response, "response"), "output") for response in responses)
