"""Queued turns: rebuild each from the log, and sort out those that need no judge."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from otw.learning.judges import LOCAL
from otw.learning.recording import withdrawal
from otw.pipeline.record import event_key
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import by_name, one
from otw.store import reading
from otw.store.log import Store
from otw.store.rows import Entry, Where, entry, from_ms
from otw_events.delivery import PromptClassified
from otw_events.host import PromptSubmitted, ToolFinished
from otw_events.judging import Turn, TurnJudged, TurnTriaged
from otw_policies.judging.spend import Waiting
from otw_policies.judging.turns import TurnBuilder

T = TypeVar("T")

TRIAGE_BATCH = 200
_CONTEXT = ("prompt.submitted", "prompt.classified", "tool.requested", "turn.ended")


class Queued(NamedTuple):
    """A row of the queue."""

    turn: str
    seq: int
    time: int
    host: str
    session: str
    project: str
    since: int
    state: str
    failures: int
    failed_at: int
    provider: str

    @property
    def where(self) -> Where:
        return Where(self.host, self.session, "", self.project)

    def as_waiting(self) -> Waiting:
        return Waiting(
            turn=self.turn,
            time=from_ms(self.time),
            session=self.session,
            urgent=self.state == "now",
            failures=self.failures,
            failed_at=from_ms(self.failed_at) if self.failures else None,
        )


class Rebuilt(NamedTuple):
    turn: Turn
    call: str
    """The call that the reply claims to be feedback on."""
    resent: str | None


def queued(store: Store) -> list[Queued]:
    return [Queued(*row) for row in store.db.execute("SELECT * FROM queue ORDER BY seq")]


def rebuild_turn(store: Store, item: Queued) -> Rebuilt | None:
    """`None` if the reply's text has expired or was erased."""
    builder, prompts = TurnBuilder(), {}
    events = reading.records(
        store.db,
        after=(item.since or reading.seq_of(store.db, item.turn) or item.seq) - 1,
        through=item.seq,
        types=_CONTEXT,
        session=item.session,
    )
    for record in events:
        event = record.event
        if isinstance(event, PromptSubmitted):
            prompts[record.key] = event
        elif not isinstance(event, PromptClassified):
            builder.see(event)
        elif event.author != "machine" and (prompt := prompts.get(event.turn)):
            turn = builder.reply(event.turn, prompt, event.words if event.trimmed else prompt.text)
            if event.turn == item.turn and turn.reply:
                return Rebuilt(turn, prompt.call if turn.via == "feedback" else "", builder.resent)
    return None


def objection(store: Store, item: Queued, rebuilt: Rebuilt | None) -> Entry | None:
    """The event that drops a turn, if it must not be judged."""
    if rebuilt is None:
        return entry(TurnJudged(turn=item.turn, dropped="erased"), item.where)
    if rebuilt.call and store.has(event_key(store, item.where, ToolFinished.type, rebuilt.call)):
        return entry(TurnJudged(turn=item.turn, dropped="unconfirmed"), item.where)
    return None


def triage(store: Store, plugins: Plugins) -> None:
    """Say of each new turn how soon it is worth a call."""
    for items in _chunks([item for item in queued(store) if item.state == "new"], TRIAGE_BATCH):
        by_judge: dict[Plugin, list[tuple[Queued, Turn]]] = {}
        for item in items:
            rebuilt = rebuild_turn(store, item)
            if dropped := objection(store, item, rebuilt):
                store.append(dropped)
            elif rebuilt:
                _drop_earlier_copy(store, item, rebuilt)
                by_judge.setdefault(plugins.chosen("judge", item.host), []).append(
                    (item, rebuilt.turn)
                )
        for judge, pairs in by_judge.items():
            urgency = urgency_of(plugins, judge, [turn for _, turn in pairs])
            store.append(*(_triaged(item, urgency.get(item.turn, "now")) for item, _ in pairs))


def urgency_of(plugins: Plugins, judge: Plugin, turns: Sequence[Turn]) -> dict[str, str]:
    """`now`, `later` or `never`, by turn. A turn that is left out is for `now`."""
    try:
        if judge.name == LOCAL:
            return {}  # Its verdicts cost nothing.
        sorter = judge if judge.implements("otw_triage") else plugins.get("judge", LOCAL)
        return sorter.call("otw_triage", by_name(one(str)), turns=turns)
    except PluginFault:
        return {}


def _drop_earlier_copy(store: Store, item: Queued, rebuilt: Rebuilt) -> None:
    if earlier := rebuilt.resent:
        dropped = entry(TurnJudged(turn=earlier, dropped="resent"), item.where)
        store.append(dropped, *withdrawal(store, earlier, item.where))


def _triaged(item: Queued, urgency: str) -> Entry:
    if urgency == "never":
        return entry(TurnJudged(turn=item.turn, dropped="triage"), item.where)
    return entry(TurnTriaged(turn=item.turn, urgent=urgency != "later"), item.where)


def _chunks(items: Sequence[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
