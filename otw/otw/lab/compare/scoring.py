"""Replay the user's log under two choices, and see which had a habit ready when it was repeated.

Each replay knows only the events before the one at hand. Hindsight decides one thing: which
replies turned out to repeat a habit.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import datetime

import attrs

from otw.actions.workspace import Workspace
from otw.lab.compare.choices import Choice
from otw.lab.compare.replay import Replay
from otw.pipeline.recall import Recalled
from otw.store import reading
from otw.store.log import Store
from otw.store.projections import habits
from otw.store.queries import deliveries
from otw_events.delivery import BlockDelivered, PromptClassified
from otw_events.extending import Record
from otw_events.habits import CorrectionRecorded
from otw_events.host import PromptSubmitted, TurnEnded, WindowOpened
from otw_events.places import PlaceResolved

_EVENTS = (
    BlockDelivered,
    PlaceResolved,
    PromptClassified,
    PromptSubmitted,
    TurnEnded,
    WindowOpened,
)
_TYPES = {*habits.READS, *(cls.type for cls in _EVENTS)}
_TAKES_NO_CONTEXT = {"feedback", "approval", "answer"}


@attrs.frozen
class Repeat:
    habit: str
    quote: str
    time: datetime
    in_context: tuple[bool, ...]
    """Under each choice."""


@attrs.define
class Cost:
    """What one choice added to windows, and what went wrong with its plugins."""

    chars: int = 0
    reminders: int = 0
    faults: Counter[str] = attrs.Factory(Counter)


@attrs.define
class Comparison:
    costs: list[Cost]
    repeats: list[Repeat] = attrs.Factory(list)
    skipped: Counter[str] = attrs.Factory(Counter)
    """Repeats that no replay can judge, by reason."""
    prompts: int = 0
    since: datetime | None = None
    """The time of the oldest prompt whose text is kept."""
    complete: bool = False


def compare(
    space: Workspace, choices: Sequence[Choice], progress: Callable[[int, int], object]
) -> Comparison:
    """After Ctrl-C, return what has been replayed so far."""
    store, found = space.store, Comparison([Cost() for _ in choices])
    end = reading.last_seq(store.db)
    with ExitStack() as stack:
        replays = []
        for choice in choices:
            rescope = choice.config.stages["scope"] != space.config.stages["scope"]
            replay = Replay(store, choice.config, rescope=rescope)
            replays.append(stack.enter_context(closing(replay)))
        walk = _Walk(store, replays, found)
        types = _TYPES.union(*(replay.follows() for replay in replays))
        with suppress(KeyboardInterrupt):
            for record in reading.records(store.db, through=end, types=types):
                walk.step(record)
                progress(record.seq, end)
            found.skipped.update("no-session" for left in walk.repeats.values() for _ in left)
            found.complete = True
        for cost, replay in zip(found.costs, replays, strict=True):
            cost.faults.update(map(str, replay.plugins.faults))
    return found


class _Walk:
    """Leads the replays through the log in step, so that they are always scored on the same."""

    def __init__(self, store: Store, replays: Sequence[Replay], found: Comparison) -> None:
        self._store = store
        self._replays = replays
        self._found = found
        self.repeats: dict[str, dict[str, int]] = {}
        """By turn, the habits that it repeats and the `seq` of its words for each."""
        for turn, habit, seq in deliveries.repeats(store.db):
            self.repeats.setdefault(turn or f"#{seq}", {})[habit] = seq
        self._submitted: dict[str, PromptSubmitted] = {}
        self._prompted: set[tuple[str, str]] = set()
        """Sessions whose window has had a prompt."""
        self._blind: set[tuple[str, str]] = set()
        """Sessions whose window has had a prompt that is no longer known."""

    def step(self, record: Record) -> None:
        session = record.host, record.session
        match record.event:
            case CorrectionRecorded(quote=""):
                return  # Forgotten.
            case BlockDelivered(turn="") if self._found.since and session not in self._blind:
                # The only sign that the host took context here, as after a compaction.
                self._pay([replay.deliver(record) for replay in self._replays])
            case PromptClassified() as event:
                prompt = self._submitted.pop(event.turn, PromptSubmitted())
                if event.author != "machine" and self._answer(record, event, prompt):
                    return
            case PromptSubmitted() as event:
                self._submitted[record.key] = event
            case WindowOpened(source="startup" | "clear") if not record.agent:
                self._prompted.discard(session)
                self._blind.discard(session)
            case WindowOpened(source="compact") if not record.agent:
                self._blind.discard(session)
        for replay in self._replays:
            replay.learn(record)

    def _answer(self, record: Record, event: PromptClassified, prompt: PromptSubmitted) -> bool:
        """Score a prompt's repeats, then replay it if that can be done, and say whether it was."""
        session, found = (record.host, record.session), self._found
        self._score(record, self.repeats.pop(event.turn, {}))
        self._prompted.add(session)
        if prompt.via in _TAKES_NO_CONTEXT:
            return False
        if not (words := event.words or prompt.text):
            self._blind.add(session)
        if session in self._blind:
            return False
        self._pay([replay.prompt(record, event, words) for replay in self._replays])
        found.prompts += 1
        found.since = found.since or record.time
        return True

    def _score(self, record: Record, repeated: dict[str, int]) -> None:
        session = record.host, record.session
        for habit, seq in repeated.items():
            if session in self._blind:
                self._found.skipped["text-gone"] += 1
            elif session not in self._prompted:
                self._found.skipped["first-prompt"] += 1
            else:
                quote = self._store.texts(seq).get("quote", "")
                had = tuple(replay.has(record, habit) for replay in self._replays)
                self._found.repeats.append(Repeat(habit, quote, record.time, had))

    def _pay(self, blocks: Sequence[Recalled]) -> None:
        for cost, block in zip(self._found.costs, blocks, strict=True):
            cost.chars += len(block.text)
            cost.reminders += len(block.reminders)
