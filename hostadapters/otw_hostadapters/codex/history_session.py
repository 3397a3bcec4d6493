"""One rollout, line by line, as events. Its format is told by each line's shape."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from msgspec import Raw

from otw.api import AgentSpoke, Event, Observed, PromptSubmitted, TurnEnded, Via, WindowOpened
from otw_hostadapters.codex.calls import NOTE_MARK, question_reply, typed_notes
from otw_hostadapters.codex.history_calls import CALL_TYPES, call_of_item, call_of_model
from otw_hostadapters.codex.history_records import (
    BOOKKEEPING,
    QUIET_EVENTS,
    QUIET_ITEMS,
    Item,
    Line,
    Part,
    Payload,
    Position,
)
from otw_hostadapters.codex.rollout import HEADLESS_SOURCES
from otw_hostadapters.keys import answer_key
from otw_hostadapters.reading.copies import Copy, Seen, digest
from otw_hostadapters.reading.lines import UnknownRecord, decode
from otw_hostadapters.reading.times import read_time

OLDEST_ENVELOPES = ("<environment_context>", "<user_instructions>")

Items = Iterable[Observed | Copy]


class NobodyThere(Exception):
    """The rollout is a subagent's. Its user-role text is the parent's, copied or made up."""


class Session:
    """Reads the lines of one file in order. `inherited` gives the turn that a fork starts after.

    `provider` gives the id of the provider that a rollout names.
    """

    def __init__(
        self,
        name: str,
        written: datetime,
        seen: Seen,
        inherited: Callable[[Position], Iterable[Event]],
        provider: Callable[[str], str],
    ) -> None:
        self._provider_named, self._provider = provider, ""
        self._name, self._time, self._seen, self._inherited = name, written, seen, inherited
        self._line = Line()
        self._cwd = ""
        self._remotes: dict[str, str] = {}
        self._opened = self._headless = self._paginated = False
        self._via: Via = "typed"
        self._question = self._answer = ""
        # Older forks copy their parent's lines with no ids, and some stamp them anew. A prompt is
        # then known by all the prompts up to it, with their first session or with their times.
        self._ancestor, self._said, self._said_when = name, "", ""

    def read(self, line: Line) -> Items:
        self._line = line
        payload = line.payload
        if payload is None:
            return self._oldest(line)
        if line.type == "response_item":
            return self._model_item(payload)
        if line.type == "event_msg":
            return self._event(payload)
        if line.type == "session_meta":
            return self._header(payload)
        if line.type == "turn_context":
            self._cwd = payload.cwd or self._cwd
        elif line.type == "compacted":
            return [self._observed(WindowOpened(source="compact"))]
        elif payload.type == "verified_answer":
            notes = (each.answer.partition(NOTE_MARK)[2].strip() for each in payload.questions)
            return self._notes(payload.call_id or "", "\n".join(filter(None, notes)))
        elif line.type not in BOOKKEEPING:
            raise UnknownRecord
        return ()

    def _header(self, header: Payload) -> Items:
        if not self._said:  # A fork's own header is followed by copies of its ancestors'.
            self._ancestor = header.forked_from_id or header.id or self._ancestor
        if self._opened:
            return ()
        source = decode(header.source)
        if isinstance(source, dict) and source.keys() & {"subagent", "internal"}:
            raise NobodyThere
        self._opened, self._headless = True, source in HEADLESS_SOURCES
        self._name, self._cwd = header.id or self._name, header.cwd or ""
        self._provider = self._provider_named(header.model_provider or "")
        match decode(header.git):
            case {"repository_url": str(url)}:
                self._remotes[self._cwd] = url
        self._time = read_time(self._line.timestamp, self._time)
        if header.history_base is None:
            return ()
        return [Copy(), *map(self._observed, self._inherited(header.history_base))]

    def _oldest(self, line: Line) -> Items:
        if not line.type and (line.id or line.record_type):
            return self._header(line) if line.id else ()
        if line.type != "message":
            return self._model_item(line)
        text = _text(line.content)
        if line.role == "assistant":
            return self._spoke(text)
        if text.startswith(OLDEST_ENVELOPES):
            self._cwd = text.partition("<cwd>")[2].partition("</cwd>")[0] or self._cwd
            return ()
        return self._typed(text) if line.role == "user" else ()

    def _event(self, event: Payload) -> Items:
        if event.type == "item_completed" and event.item:
            return self._item(event.item)
        if event.type == "user_message" and event.message is not None:
            return self._typed(event.message)
        if event.type == "agent_message":
            return self._spoke(event.message or "")
        if event.type in ("task_complete", "turn_complete"):
            self._via = "typed"
            return [self._observed(TurnEnded(answer=event.last_agent_message or ""))]
        if event.type == "turn_aborted":
            self._via = "interrupt"
            return [self._observed(TurnEnded(outcome="interrupted"))]
        if not event.type.startswith(QUIET_EVENTS):
            raise UnknownRecord
        return ()

    def _item(self, item: Item) -> Items:
        if item.type == "UserMessage":
            self._paginated = True
            return self._typed(_text(item.content), item.id)
        if item.type in ("AgentMessage", "Plan"):
            return self._spoke(item.text or _text(item.content), item.id)
        return [self._observed(call, item.id)] if (call := call_of_item(item, self._cwd)) else ()

    def _model_item(self, item: Payload) -> Items:
        if item.type in CALL_TYPES:
            if item.name == "request_user_input":
                self._question = item.call_id or ""
            call = call_of_model(item, self._cwd, paginated=self._paginated)
            return [self._observed(call, call.call)] if call else ()
        if item.type not in QUIET_ITEMS:
            raise UnknownRecord
        if item.type == "function_call_output" and item.call_id == self._question != "":
            return self._notes(self._question, typed_notes(decode(item.output)))
        return ()

    def _spoke(self, text: str, key: str = "") -> Items:
        return [self._observed(AgentSpoke(text=text), key)] if text.strip() else ()

    def _typed(self, text: str, key: str = "") -> Iterator[Observed | Copy]:
        if not text.strip():
            return
        if self._answer and not self._paginated:  # Only that format is sure to record a turn's end.
            yield self._observed(TurnEnded(answer=self._answer))
        self._said = digest(self._said, text)
        self._said_when = digest(self._said_when, str(self._line.timestamp), text)
        key = key or digest(self._ancestor, self._said)
        marks = [digest(key, text)]
        if self._line.timestamp:
            marks.append(digest(self._cwd, self._said_when))
        prompt = PromptSubmitted(text=text, via=self._via, headless=self._headless)
        if (answers := question_reply(text)) is not None:
            prompt = prompt.replace(text=answers, via="answer", automated=not answers)
        self._via = "queued" if self._paginated else "typed"
        yield self._observed(prompt, key) if self._seen.add(*marks) else Copy()

    def _notes(self, call: str, text: str) -> Items:
        key = answer_key(call)
        if not (text and self._seen.add(digest(key, text))):
            return ()
        return [self._observed(PromptSubmitted(text=text, via="answer", call=call), key)]

    def _observed(self, event: Event, key: str = "") -> Observed:
        self._answer = event.text if isinstance(event, AgentSpoke) else ""
        self._time = read_time(self._line.timestamp, self._time)
        return Observed(
            event=event,
            session=self._name,
            cwd=self._cwd,
            remote=self._remotes.get(self._cwd, ""),
            key=key,
            time=self._time,
            provider=self._provider,
        )


def _text(content: Raw) -> str:
    return "\n".join(part.text for part in decode(content, list[Part]) if part.text)
