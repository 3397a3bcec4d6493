"""Queued turns: rebuild each from the log, and sort out those that need no judge."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from otw.learning.judges import LOCAL
from otw.learning.recording import withdrawal
from otw.learning.remembering import nearest_habits
from otw.pipeline.record import event_key
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import by_name, one
from otw.store import reading
from otw.store.log import Store
from otw.store.projections import places, sessions
from otw.store.queries import evidence, waiting
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import reach_now
from otw.store.queries.waiting import Queued
from otw.store.rows import Entry, entry, from_ms
from otw_events.delivery import PromptClassified
from otw_events.host import PromptSubmitted, ToolFinished
from otw_events.judging import Turn, TurnJudged, TurnTriaged
from otw_policies.grammar import Relation, find_rules, relate
from otw_policies.judging.looking_back import RELATED_UP_TO_CHARS, may_say_again
from otw_policies.judging.spend import Waiting
from otw_policies.judging.turns import TurnBuilder

T = TypeVar("T")

TRIAGE_BATCH = 200
_CONTEXT = ("prompt.submitted", "prompt.classified", "tool.requested", "turn.ended")


class Rebuilt(NamedTuple):
    turn: Turn
    call: str
    """The call that the reply claims to be feedback on."""
    resent: str | None


def as_waiting(store: Store, item: Queued) -> Waiting:
    session, _ = sessions.load(store.db, item.host, item.session)
    return Waiting(
        turn=item.turn,
        time=from_ms(item.time),
        session=item.session,
        urgent=item.state == "now",
        soon=bool(item.soon) or item.state == "provisional",
        answered=item.state == "provisional" or max(session.ended, session.request) > item.seq,
        failures=item.failures,
        failed_at=from_ms(item.failed_at) if item.failures else None,
    )


def place_of(store: Store, item: Queued) -> places.Place:
    root = places.last_root(store.db, item.session, item.project)
    return places.with_keys(store.db, [item.project], root) if item.project else places.Place()


def rebuild_turn(store: Store, item: Queued) -> Rebuilt | None:
    """`None` if the reply's text has expired or was erased."""
    builder, prompts = TurnBuilder(), {}
    events = reading.records(
        store.db,
        after=(item.since or reading.seq_of(store.db, item.turn) or item.seq) - 1,
        through=waiting.end_of_answer(store.db, item),
        types=_CONTEXT,
        session=item.session,
    )
    found = None
    for record in events:
        event = record.event
        if isinstance(event, PromptSubmitted):
            if found and builder.after:
                break
            prompts[record.key] = event
        elif not isinstance(event, PromptClassified):
            builder.see(event)
        elif not found and event.author != "machine" and (prompt := prompts.get(event.turn)):
            turn = builder.reply(event.turn, prompt, event.words if event.trimmed else prompt.text)
            if event.turn == item.turn and turn.reply:
                found = Rebuilt(turn, prompt.call if turn.via == "feedback" else "", builder.resent)
    return found and found._replace(
        turn=found.turn.replace(
            time=from_ms(item.time).astimezone(),
            session=item.session,
            root=place_of(store, item).root,
            after=tuple(builder.after),
        )
    )


def objection(store: Store, item: Queued, rebuilt: Rebuilt | None) -> Entry | None:
    """The event that drops a turn, if it must not be judged."""
    if rebuilt is None:
        return entry(TurnJudged(turn=item.turn, dropped="erased"), item.where)
    if rebuilt.call and store.has(event_key(store, item.where, ToolFinished.type, rebuilt.call)):
        return entry(TurnJudged(turn=item.turn, dropped="unconfirmed"), item.where)
    return None


def triage(store: Store, plugins: Plugins) -> None:
    """Say of each new turn how soon it is worth a call."""
    new = [item for item in waiting.queued(store.db) if item.state == "new"]
    for items in _chunks(new, TRIAGE_BATCH):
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
            urgency = _urgency(plugins, judge, [turn for _, turn in pairs])
            entries = (
                _triaged(store, plugins, judge, item, turn, urgency.get(item.turn, "now"))
                for item, turn in pairs
            )
            store.append(*entries)


def has_own_triage(judge: Plugin) -> bool:
    try:
        return judge.name != LOCAL and judge.implements("otw_triage")
    except PluginFault:  # Its call will fail too, and be stood in for.
        return False


def triaged_by(judge: Plugin, turns: Sequence[Turn]) -> dict[str, str]:
    """`now`, `later` or `never`, by turn. A turn that is left out is for `now`."""
    try:
        return judge.call("otw_triage", by_name(one(str)), turns=turns)
    except PluginFault:
        return {}


def _urgency(plugins: Plugins, judge: Plugin, turns: Sequence[Turn]) -> dict[str, str]:
    """Only a judge itself can keep a turn from it: what corrects nothing may still be a routine."""
    if has_own_triage(judge):
        return triaged_by(judge, turns)
    borrowed = triaged_by(plugins.get("judge", LOCAL), turns)
    return {turn: "now" if urgency == "now" else "later" for turn, urgency in borrowed.items()}


def _drop_earlier_copy(store: Store, item: Queued, rebuilt: Rebuilt) -> None:
    if earlier := rebuilt.resent:
        dropped = entry(TurnJudged(turn=earlier, dropped="resent"), item.where)
        store.append(dropped, *withdrawal(store, earlier, item.where))


def _triaged(
    store: Store, plugins: Plugins, judge: Plugin, item: Queued, turn: Turn, urgency: str
) -> Entry:
    if urgency == "never":
        return entry(TurnJudged(turn=item.turn, dropped="triage"), item.where)
    pointed = urgency != "later"
    # Of one message alone, the local judge makes a habit only if it is a plain rule.
    urgent = pointed and (judge.name != LOCAL or bool(find_rules(turn.reply, turn.time)))
    soon = not urgent and _is_familiar(store, plugins, item, turn, pointed=pointed)
    return entry(TurnTriaged(turn=item.turn, urgent=urgent, soon=soon), item.where)


def _is_familiar(
    store: Store, plugins: Plugins, item: Queued, turn: Turn, *, pointed: bool
) -> bool:
    """It may make, repeat or end a habit, which the very next session should know."""
    if len(turn.reply) > RELATED_UP_TO_CHARS:
        return False
    place = place_of(store, item)
    earlier = evidence.candidates(store.db, place.ids)
    if may_say_again(turn, [each for each in earlier if pointed or each.routine]):
        return True
    habits = nearest_habits(plugins, Eligible(store.db, reach_now(place.ids)), turn.reply)
    return relate(turn.reply, habits) != Relation()


def _chunks(items: Sequence[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
