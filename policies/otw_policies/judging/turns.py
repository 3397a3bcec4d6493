"""From a session's events to turns. Live sessions and history go the same way."""

from collections import deque
from difflib import SequenceMatcher

from otw_events.base import Event
from otw_events.history import AgentSpoke
from otw_events.host import PromptSubmitted, ToolRequested, TurnEnded
from otw_events.judging import Turn
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import ANSWER_CHARS, scrub_call

MAX_CALLS = 8
REQUEST_CHARS = 800
RESENT_FROM_LIKENESS = 0.8
COMPARED_CHARS = 1000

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
        self._request = ""
        self._answer = ""
        self._calls: deque[ToolRequested] = deque(maxlen=MAX_CALLS)
        self._answered = True
        self._unanswered: Turn | None = None
        self._called_since = False

    def see(self, event: Event) -> None:
        """Take in anything but a prompt."""
        if isinstance(event, ToolRequested):
            self._begin_answer()
            if self._context:
                self._calls.append(event)
            self._called_since = True
        elif isinstance(event, AgentSpoke):
            self._say(event.text)
        elif isinstance(event, TurnEnded):
            self._say(event.answer if event.outcome != "failed" else "")
            if event.outcome == "done":
                self.acted, self._unanswered = True, None

    def reply(self, turn_id: str, prompt: PromptSubmitted, words: str) -> Turn:
        """Take in a prompt that is no machine's. `words` have had their secrets replaced."""
        earlier = self._unanswered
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
        self._unanswered, self._called_since = None if prompt.call else turn, False
        if prompt.via not in _JOINING:
            if self._context:
                fits = len(words) <= REQUEST_CHARS
                self._request = words if fits else redact(words, REQUEST_CHARS)
            self._answered = False
        return turn

    def _say(self, text: str) -> None:
        if text.strip():
            self._begin_answer()
            self._answer = text if self._context else ""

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
        before, after = earlier.reply[:COMPARED_CHARS], words[:COMPARED_CHARS]
        if len(before.split()) > 2 and after.startswith(before):
            return True
        return SequenceMatcher(None, before, after, autojunk=False).ratio() >= RESENT_FROM_LIKENESS


def describe_call(call: ToolRequested) -> str:
    """A call in a few words: its command, its files, or its tool."""
    return call.command or ", ".join(change.path for change in call.changes) or call.tool
