"""One `events.jsonl`, line by line, as events."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import msgspec

from otw.api import AgentSpoke, Event, Observed, PromptSubmitted, TurnEnded, Via
from otw_hostadapters.copilot.calls import QUESTION_TOOL, tool_requested, typed_answer
from otw_hostadapters.copilot.provider import USAGE, recorded_provider
from otw_hostadapters.expansions import typed_arguments
from otw_hostadapters.keys import answer_key, feedback_key
from otw_hostadapters.payloads import directory, table, tables, text
from otw_hostadapters.reading.copies import Copy, Seen, digest
from otw_hostadapters.reading.lines import NULL, UnknownRecord, decode
from otw_hostadapters.reading.times import Stamp, read_time

Items = Iterator[Observed | Copy]


class Line(msgspec.Struct, rename="camel"):
    type: str = ""
    id: str = ""
    timestamp: Stamp = None
    agent_id: str | None = None
    data: msgspec.Raw = NULL

    def fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = decode(self.data, dict[str, Any])
        return fields


class Session:
    def __init__(self, name: str, written: datetime, seen: Seen) -> None:
        self._name, self._time, self._seen = name, written, seen
        self._cwd = self._stop_reason = self._provider = ""
        self._questions: dict[str, object] = {}

    def read(self, line: Line) -> Items:
        if "." not in line.type and line.type != "abort":
            raise UnknownRecord
        self._time = read_time(line.timestamp, self._time)
        if line.type == USAGE and not line.agent_id:
            self._provider = recorded_provider(line.fields())
        elif line.type == "permission.completed":  # The user answers for subagents too.
            yield from self._rejection(line.fields())
        elif not line.agent_id:
            yield from self._main_agent(line)

    def _main_agent(self, line: Line) -> Items:
        match line.type:
            case "session.start" | "session.resume" | "session.context_changed":
                data = line.fields()
                cwd = text(table(data, "context") or data, "cwd")
                self._cwd = directory(cwd, self._cwd)
            case "hook.end" if (data := line.fields()).get("hookType") == "agentStop":
                self._stop_reason = text(table(data, "output"), "reason").strip()
            case "user.message":
                yield from self._message(line.fields(), line.id)
            case "assistant.message":
                yield from self._spoke(line.fields())
            case "tool.execution_complete" if self._questions:
                yield from self._answered(line.fields())
            case "abort":
                yield self._observed(TurnEnded(outcome="interrupted"))

    def _message(self, data: Mapping[str, Any], key: str) -> Items:
        words = text(data, "content").strip()
        automated = data.get("source") not in (None, "user") or data.get("isAutopilotContinuation")
        if words and not automated and words != self._stop_reason:
            via: Via = "queued" if data.get("delivery") == "steering" else "typed"
            if words.startswith("/") and words not in (text(data, "transformedContent") or words):
                words, via = typed_arguments(words), "command"
            # At a session's first prompt, the file does not yet show whether it has a terminal.
            prompt = PromptSubmitted(text=words, via=via, automated=not words, headless=True)
            yield self._once(prompt, key)

    def _spoke(self, data: Mapping[str, Any]) -> Items:
        calls = tables(data.get("toolRequests"))
        words = text(data, "content")
        yield self._observed(AgentSpoke(text=words) if calls else TurnEnded(answer=words))
        for call in calls:
            tool, servers = text(call, "name"), filter(None, [text(call, "mcpServerName")])
            yield self._observed(tool_requested(tool, call.get("arguments"), self._cwd, servers))
            if tool == QUESTION_TOOL:
                self._questions[text(call, "toolCallId")] = call.get("arguments")

    def _answered(self, data: Mapping[str, Any]) -> Items:
        if (call := text(data, "toolCallId")) in self._questions:
            question = self._questions.pop(call)
            if words := typed_answer(question, text(table(data, "result"), "content")):
                yield self._once(
                    PromptSubmitted(text=words, via="answer", call=call), answer_key(call)
                )

    def _rejection(self, data: Mapping[str, Any]) -> Items:
        result, call = table(data, "result"), text(data, "toolCallId")
        words = text(result, "feedback").strip()
        if words and result.get("kind") == "denied-interactively-by-user":
            feedback = PromptSubmitted(text=words, via="feedback", call=call)
            yield self._once(feedback, feedback_key(call or text(data, "requestId")))

    def _once(self, prompt: PromptSubmitted, key: str) -> Observed | Copy:
        """A forked session's lines keep their times."""
        fresh = self._seen.add(digest(str(self._time), prompt.text))
        return self._observed(prompt).replace(key=key) if fresh else Copy()

    def _observed(self, event: Event) -> Observed:
        return Observed(
            event=event, session=self._name, cwd=self._cwd, time=self._time, provider=self._provider
        )
