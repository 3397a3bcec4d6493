"""The worker's calls to judges: their cost, their failures, and consent that ends under them."""

from collections.abc import Sequence

import attrs

from otw import config
from otw.learning.judges import Judge, ask, book_call, failure, is_resting, require_ready
from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import Plugins
from otw.store.log import Store
from otw.store.projections import places, queue
from otw.store.rows import entry
from otw_events.judging import JudgeAnswered, Turn, Verdict


@attrs.define
class Outcome:
    seen: int
    """The last event that was in the log when the work began."""
    judged: int = 0
    recorded: int = 0
    failures: dict[str, str] = attrs.Factory(dict)
    """By judge, why it failed."""
    capped: bool = False
    stopped: bool = False
    """The config or the store changed under a call, whose verdicts were therefore dropped."""


@attrs.define
class Caller:
    store: Store
    plugins: Plugins
    outcome: Outcome
    everything: bool
    """Nothing waits for a batch, or for a back-off to end."""
    capture_ended: bool = False

    def is_down(self, judge: Judge) -> bool:
        resting = not self.everything and is_resting(self.store, judge)
        return resting or judge.name in self.outcome.failures

    def is_awaited(self, judge: Judge) -> bool:
        """The user named it, and has yet to install it. Nothing stands in for such a judge."""
        reason = queue.resting(self.store.db).get(judge.name, (0, ""))[1]
        return judge.seen_by is None and reason == "not-installed"

    def call(
        self, judge: Judge, turns: Sequence[Turn], *, bulk: bool = False
    ) -> dict[str, list[Verdict]] | None:
        """The answer, unless the call failed, the cap forbade it, or the store is gone."""
        store, outcome = self.store, self.outcome
        try:
            require_ready(judge)
            if not book_call(store, self.plugins, judge, len(turns), bulk=bulk):
                outcome.capped = True
                return None
            answer = ask(self.plugins, judge.plugin, turns, judge.provider)
        except Unavailable as error:
            outcome.failures[judge.name] = error.reason
            outcome.stopped = not store.is_in_place()
            if not outcome.stopped:
                blamed = tuple(turn.id for turn in turns)
                store.append(entry(failure(store, judge, error.reason, blamed)))
            return None
        outcome.stopped = not store.is_in_place()
        return None if outcome.stopped else answer

    def conclude(self, judge: Judge, left_out: tuple[str, ...] = ()) -> bool:
        """Note the answer, inside the transaction that records it. Say whether it may be used."""
        answered = JudgeAnswered(judge=judge.name, tokens=judge.plugin.tokens, turns=left_out)
        self.store.append(entry(answered))
        try:
            settings = config.load(self.store.home)
        except config.ConfigInvalid:
            self.outcome.stopped = True
        else:  # After a change, the turns wait to be judged under the new config.
            self.capture_ended = not settings.capture
            self.outcome.stopped = settings.values != self.plugins.config.values
        return not self.outcome.stopped


def is_paused(store: Store, project: str, paused: set[str]) -> bool:
    return bool(paused) and not paused.isdisjoint(("", *places.keys_of(store.db, project)))
