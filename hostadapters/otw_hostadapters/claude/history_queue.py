"""The messages that were typed while the agent worked. Some stand in no line but the queue's."""

import re
from collections import deque
from typing import Literal

import attrs

from otw_hostadapters.claude.history_records import Content, Line, text_of
from otw_hostadapters.reading.lines import decode

NOT_A_MESSAGE = re.compile(r'/[\w:-]+(\s|$)|!|\{"task_id"|<(task|agent)-notification>')
"""What the queue holds besides a person's messages."""
ABSORBED = "absorbed_mid_turn"
MAX_QUEUED = 100

State = Literal["waiting", "overdue", "absorbed"]
"""An `overdue` message saw the queue move on, or a compaction. The agent took an `absorbed` one."""


@attrs.define
class Queued:
    text: str
    line: Line
    """The queue's last line about it."""
    state: State = "waiting"


class Queue:
    """Holds each message until a line of the conversation repeats it, or plainly never will."""

    def __init__(self) -> None:
        self._messages: deque[Queued] = deque(maxlen=MAX_QUEUED)
        self._dequeued = False

    def read(self, line: Line) -> None:
        text = text_of(decode(line.content, Content | None) or "")
        match line.operation:
            case "enqueue" if text.strip() and not NOT_A_MESSAGE.match(text):
                self._messages.append(Queued(text, line))
            case "dequeue":
                self._dequeued = True
                self.move_on()
            case "popAll":  # They went back to the input box.
                self.release("waiting", "overdue")
            case "remove" if line.reason in (None, ABSORBED):
                # The agent takes all the waiting messages at once, unless the line names one.
                for message in self._messages:
                    if message.state != "absorbed" and text in ("", message.text):
                        message.state, message.line = "absorbed", line
            case "remove":
                self.recorded(text)

    def move_on(self) -> None:
        for message in self._messages:
            if message.state == "waiting":
                message.state = "overdue"

    def recorded(self, text: str, *, as_prompt: bool = False) -> bool:
        """Let go of the messages that a line repeats, and say whether there were any."""
        found = [message for message in self._messages if message.text == text][:1]
        if as_prompt and self._dequeued:
            # The host joins several messages into one prompt, and fills in what was pasted.
            joined = [message for message in self._messages if message.text in text]
            found = found or joined or list(self._messages)[:1]
            self._dequeued = False
        for message in found:
            self._messages.remove(message)
        return bool(found)

    def release(self, *states: State) -> list[Queued]:
        found = [message for message in self._messages if message.state in states]
        for message in found:
            self._messages.remove(message)
        return found
