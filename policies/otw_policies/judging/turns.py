"""From a session's events to turns. Live sessions and history go the same way."""

from collections import deque
from collections.abc import Iterable

from otw_events.base import Event
from otw_events.history import AgentSpoke
from otw_events.host import FileChange, PromptSubmitted, ToolRequested, TurnEnded
from otw_events.judging import Turn
from otw_policies.chat import without_command
from otw_policies.judging.resending import is_edited_copy
from otw_policies.judging.timeline import is_step
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import ANSWER_CHARS, MAX_CHANGES, scrub_call

MAX_CALLS = 20
MAX_STEPS = 20
LAST_STEPS = 6
STEP_CHARS = 200
REQUEST_CHARS = 800

_JOINING = {"queued", "feedback", "approval", "answer"}


class TurnBuilder:
    """Follows one session, and gives each of the person's replies its context."""

    def __init__(self, *, context: bool = True) -> None:
        """Without `context`, turns get no request, answer or calls, which are slow to scrub."""
        self._context = context
        self.acted = False
        """The agent has said or done something in this session."""
        self.resent: str | None = None
        """The id of the turn that the last reply was an edited copy of. Only the copy counts."""
        self.after: list[ToolRequested] = []
        """The first calls since the last reply, in brief. The list grows until the next one."""
        self._request = ""
        self._answer = ""
        self._calls: deque[ToolRequested] = deque(maxlen=MAX_CALLS)
        self._answered = True
        self._unanswered: Turn | None = None
        self._called_since = self._spoke_since = False

    def see(self, event: Event) -> None:
        """Take in anything but a prompt."""
        if isinstance(event, ToolRequested):
            self._begin_answer()
            if self._context:
                self._calls.append(event)
                if len(self.after) < MAX_STEPS and is_step(event):
                    self.after.append(in_brief(event))
            self._called_since = True
        elif isinstance(event, AgentSpoke):
            self._say(event.text)
        elif isinstance(event, TurnEnded):
            self._say(event.answer if event.outcome != "failed" else "")
            if event.outcome == "done":
                self.acted, self._unanswered = True, None

    def reply(self, turn_id: str, prompt: PromptSubmitted, words: str) -> Turn:
        """Take in a prompt that is no machine's. `words` have had their secrets replaced."""
        earlier, words = self._unanswered, without_command(words)
        if self._spoke_since or self._called_since:  # Two replies in a row share what follows.
            self.after = []
        if earlier and not prompt.call and self._is_resend(earlier, prompt.via, words):
            turn, self.resent = earlier.replace(id=turn_id, reply=words), earlier.id
        else:
            self.resent = None
            turn = Turn(
                id=turn_id,
                reply=words,
                request=self._request,
                answer=redact(self._answer, ANSWER_CHARS),
                calls=tuple(map(scrub_call, self._calls)),
                via=prompt.via,
                first=prompt.first,
            )
        self._unanswered = None if prompt.call else turn
        self._called_since = self._spoke_since = False
        if prompt.via not in _JOINING:
            if self._context:
                fits = len(words) <= REQUEST_CHARS
                self._request = words if fits else redact(words, REQUEST_CHARS)
            self._answered = False
        return turn

    def _say(self, text: str) -> None:
        if text.strip():
            self._begin_answer()
            self._answer, self._spoke_since = text if self._context else "", True

    def _begin_answer(self) -> None:
        """Only now is the last answer out of date: two replies in a row are both about it."""
        if not self._answered:
            self._answer = ""
            self._calls.clear()
        self.acted = self._answered = True

    def _is_resend(self, earlier: Turn, via: str, words: str) -> bool:
        if earlier.reply == words:  # After more calls, the same words are a real repeat.
            return not self._called_since
        if via == "queued" and earlier.via != "queued":  # The agent is at work on that one.
            return False
        return is_edited_copy(earlier.reply, words)


def in_brief(call: ToolRequested) -> ToolRequested:
    """Only what a call ran or which files it wrote, with secrets replaced."""
    paths = (redact(change.path, STEP_CHARS) for change in call.changes[:MAX_CHANGES])
    return ToolRequested(
        action=call.action,
        tool=redact(call.tool, STEP_CHARS) if call.action == "mcp" else "",
        command=call.command and redact(call.command, STEP_CHARS),
        changes=tuple(FileChange(path=path) for path in paths),
    )


def last_steps(calls: Iterable[ToolRequested]) -> tuple[ToolRequested, ...]:
    return tuple(map(in_brief, deque(filter(is_step, calls), maxlen=LAST_STEPS)))


def describe_call(call: ToolRequested) -> str:
    """A call in a few words: its command, its files, or its tool."""
    return call.command or ", ".join(change.path for change in call.changes) or call.tool
