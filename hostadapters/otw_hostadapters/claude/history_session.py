"""One transcript, line by line, as events."""

from collections.abc import Callable, Iterator
from datetime import datetime

from otw.api import AgentSpoke, Event, Observed, PromptSubmitted, TurnEnded, Via, WindowOpened
from otw_hostadapters.claude.calls import tool_requested
from otw_hostadapters.claude.history_queue import NOT_A_MESSAGE, Queue, State
from otw_hostadapters.claude.history_records import BOOKKEEPING, Block, Content, Line, text_of
from otw_hostadapters.claude.history_results import words_in_results
from otw_hostadapters.reading.copies import Copy, Seen, digest
from otw_hostadapters.reading.lines import UnknownRecord, decode
from otw_hostadapters.reading.times import read_time

INTERRUPTED = "[Request interrupted by user"
COMMAND_TAGS = ("<command-name>", "<command-message>")
LOCAL_TAGS = ("<local-command-", "<bash-")
HOST_COMMANDS = frozenset({
    "add-dir", "agents", "cd", "clear", "color", "compact", "config", "context", "copy", "effort",
    "exit", "export", "fast", "ide", "login", "mcp", "model", "output-style", "permissions",
    "plugin", "plugins", "rename", "resume", "status", "theme", "usage",
})  # fmt: skip
"""Their arguments are settings, and are not said to the agent."""

Items = Iterator[Observed | Copy]


class Session:
    """Reads the lines of one file in order. With no `name`, its lines must say whose they are.

    `provider` names the provider for a directory, and for the kind of route that a line records.
    """

    def __init__(
        self,
        name: str,
        fallback: str,
        written: datetime,
        seen: Seen,
        provider: Callable[[str, str], str],
    ) -> None:
        self._provider, self._route = provider, ""
        self._name, self._fallback, self._time, self._seen = name, fallback, written, seen
        self._cwd = ""
        self._interrupted = False
        self._working = False
        self._answer = ""
        self._queue = Queue()

    def read(self, line: Line) -> Items:
        if line.type == "assistant" and line.message:
            return self._assistant(line, line.message.content)
        if line.type == "user" and line.message:
            return self._user(line, line.message.content)
        if line.type == "attachment":
            return self._attachment(line)
        if line.type == "system":
            return self._system(line)
        if line.type == "queue-operation":
            self._queue.read(line)
        elif line.type == "api-request-route":
            self._route = str(decode(line.provider) or "")
        elif line.type not in BOOKKEEPING:
            raise UnknownRecord
        return iter(())

    def finish(self) -> Items:
        """Give what was still waiting for a line of its own at the file's end."""
        yield from self._unrecorded("absorbed", "overdue")

    def _assistant(self, line: Line, content: Content) -> Items:
        yield from self._unrecorded("absorbed")
        if line.is_api_error_message:
            yield from self._end(line, TurnEnded(outcome="failed"))
            return
        if line.message and line.message.model == "<synthetic>":
            return
        self._working, self._interrupted = True, False
        for block in [Block(type="text", text=content)] if isinstance(content, str) else content:
            if block.type == "tool_use":
                arguments = decode(block.input)
                arguments = arguments if isinstance(arguments, dict) else {}
                call = tool_requested(block.name, arguments, block.id, line.cwd or "")
                self._answer = ""
                yield self._observed(line, call, block.id)
            elif block.type == "text" and block.text.strip():
                self._answer = block.text
                yield self._observed(line, AgentSpoke(text=block.text), line.uuid or "")

    def _user(self, line: Line, content: Content) -> Items:
        if not isinstance(content, str) and any(block.type == "tool_result" for block in content):
            for key, prompt in words_in_results(line, content):
                yield self._prompt(line, prompt, key)
            if content[-1].text.startswith(INTERRUPTED):
                yield from self._end(line, TurnEnded(outcome="interrupted"))
            return
        text = text_of(content)
        if text.startswith(INTERRUPTED):
            yield from self._end(line, TurnEnded(outcome="interrupted"))
        elif not (line.is_meta or line.is_compact_summary or text.startswith(LOCAL_TAGS)):
            yield from self._typed(line, text)
        elif line.is_meta:  # A scheduled prompt goes through the queue too.
            self._queue.recorded(text)

    def _typed(self, line: Line, text: str) -> Items:
        via: Via = "interrupt" if self._interrupted else "typed"
        own = not (text.startswith(COMMAND_TAGS) or NOT_A_MESSAGE.match(text))
        if self._queue.recorded(text, as_prompt=own) or line.prompt_source == "queued":
            via = "queued"
        elif own:
            yield from self.finish()
        if text.startswith(COMMAND_TAGS):
            if _between(text, "command-name").removeprefix("/") in HOST_COMMANDS:
                return
            text, via = _between(text, "command-args"), "command"
        automated = bool(
            (via == "command" and not text)
            or line.is_sidechain
            or line.plan_content
            or line.prompt_source == "system"
            or (line.origin and line.origin.kind != "human")
        )
        headless = line.prompt_source == "sdk" or (line.entrypoint or "").startswith("sdk")
        prompt = PromptSubmitted(text=text, via=via, automated=automated, headless=headless)
        if self._answer and not automated:  # Older versions do not record a turn's end.
            yield from self._end(line, TurnEnded(answer=self._answer))
        yield self._prompt(line, prompt, line.uuid or digest(str(line.timestamp), text))

    def _attachment(self, line: Line) -> Items:
        attachment = line.attachment
        if attachment is None or attachment.type != "queued_command":
            return
        text = text_of(decode(attachment.prompt, Content))
        self._queue.recorded(text)
        human = attachment.origin is None or attachment.origin.kind == "human"
        if human and attachment.command_mode in ("prompt", None) and not attachment.is_meta:
            yield self._mid_turn(line, text)

    def _unrecorded(self, *states: State) -> Items:
        for message in self._queue.release(*states):
            yield self._mid_turn(message.line, message.text)

    def _mid_turn(self, line: Line, text: str) -> Observed | Copy:
        # The queue's record has no id, but it shares its time with the attachment that repeats it.
        key = digest(str(line.timestamp), text)
        return self._prompt(line, PromptSubmitted(text=text, via="queued"), key, origin=key)

    def _system(self, line: Line) -> Items:
        if line.subtype == "turn_duration":
            yield from self._end(line, TurnEnded(answer=self._answer))
        elif line.subtype == "compact_boundary":
            self._queue.move_on()
            yield self._observed(line, WindowOpened(source="compact"), line.uuid or "")

    def _end(self, line: Line, end: TurnEnded) -> Items:
        if self._working:
            yield self._observed(line, end, line.uuid or "")
        self._working, self._answer = False, ""
        self._interrupted = self._interrupted or end.outcome == "interrupted"

    def _prompt(
        self, line: Line, prompt: PromptSubmitted, key: str, origin: str = ""
    ) -> Observed | Copy:
        new = self._seen.add(digest(origin or line.uuid or key, prompt.text))
        return self._observed(line, prompt, key) if new else Copy()

    def _observed(self, line: Line, event: Event, key: str) -> Observed:
        # A line's directory follows the agent's `cd`, but the project is where the session began.
        if line.cwd and not (
            self._cwd and line.cwd.startswith((self._cwd + "/", self._cwd + "\\"))
        ):
            self._cwd = line.cwd
        self._time = read_time(line.timestamp, self._time)
        self._fallback = line.session_id or self._fallback
        return Observed(
            event=event,
            session=self._name or self._fallback,
            cwd=self._cwd,
            agent=(line.agent_id or "sidechain") if line.is_sidechain else "",
            key=key,
            time=self._time,
            provider=self._provider(self._cwd, self._route),
        )


def _between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
