"""Replay learned checks over the turns in the log, again as it grows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime

import attrs

from otw.store.log import Store
from otw.store.projections import places
from otw.store.queries import kept_turns, records
from otw.store.rows import Entry, Where, entry
from otw_events.checks import CallSentBack, ChecksReplayed
from otw_events.delivery import PromptClassified
from otw_events.extending import Record
from otw_events.habits import HabitEdited
from otw_events.host import PromptSubmitted, ToolRequested, TurnEnded
from otw_events.judging import Turn, Verdict
from otw_events.values import Kind
from otw_policies.habits.earning import Past, earn

MAX_TURNS = 300
REPLAY = "replay"
"""The judge in whose name a check is weakened."""
SHORT_LOG_TURNS = 50
TURNS_BETWEEN_REPLAYS = 25
TURNS_BETWEEN_EARLY_REPLAYS = 5


@attrs.define
class _Open:
    """A turn that has had no reply yet."""

    request: str = ""
    calls: list[Record] = attrs.Factory(list)
    ended: TurnEnded | None = None


def turns_in_log(store: Store, projects: Sequence[str], *, as_tried: bool = False) -> list[Turn]:
    """The last turns that had a reply, less the calls that were sent back and so never ran.

    `as_tried` keeps those calls, and the turns that await a reply.
    """
    turns, prompts = [], {}
    sessions: dict[str, _Open] = defaultdict(_Open)
    for record in kept_turns.events_of_turns(store.db, projects, MAX_TURNS):
        event, current = record.event, sessions[record.session]
        if isinstance(event, PromptSubmitted):
            prompts[record.key] = event
        elif isinstance(event, ToolRequested):
            current.calls.append(record)
        elif isinstance(event, TurnEnded) and not record.agent:
            current.ended = event
        elif isinstance(event, CallSentBack) and not as_tried:
            _drop_last(current, event, record.agent)
        elif isinstance(event, PromptClassified) and event.author != "machine":
            prompt = prompts.get(event.turn, PromptSubmitted())
            words = event.words if event.trimmed else prompt.text
            turns.append(_closed(current, event.turn, record.session, record.time))
            sessions[record.session] = _Open(
                f"{current.request}\n{words}" if event.joins else words
            )
    if as_tried:
        turns += (_closed(current, "", session, None) for session, current in sessions.items())
    sessions_in = {(turn.session, project) for turn in turns for project in projects}
    roots = {
        s: root for s, project in sessions_in if (root := places.last_root(store.db, s, project))
    }
    return [turn.replace(root=roots.get(turn.session, "")) for turn in turns]


def _drop_last(current: _Open, sent_back: CallSentBack, agent: str) -> None:
    if sent_back.stop:
        current.ended = None
    elif own := [record for record in current.calls if record.agent == agent]:
        # One call may be sent back for several habits, so it stays as a blank.
        current.calls[current.calls.index(own[-1])] = own[-1].replace(
            event=ToolRequested(action="other")
        )


def _closed(current: _Open, id_: str, session: str, replied: datetime | None) -> Turn:
    done = current.ended is not None and current.ended.outcome == "done"
    return Turn(
        id=id_,
        reply="",
        request=current.request,
        answer=current.ended.answer if current.ended else "",
        calls=tuple(each.event for each in current.calls if isinstance(each.event, ToolRequested)),
        via="typed" if done else "interrupt",
        session=session,
        time=current.calls[-1].time if current.calls else replied,
    )


def kept_past(
    store: Store,
    projects: Sequence[str],
    root: str,
    *,
    extra: Iterable[Turn] = (),
    objected: Collection[str] = (),
) -> Past:
    """`extra` are turns that the log lacks, and `objected` corrections that it has yet to get."""
    turns = {turn.id: turn for turn in (*extra, *turns_in_log(store, projects))}
    return Past(turns.values(), kept_turns.corrected_turns(store.db) | set(objected), root)


def recheck(store: Store) -> None:
    """Weaken the learned checks that have turned out noisy, in projects that have new turns."""
    by_project = learned_checks(store)
    counts = kept_turns.turn_counts(store.db) if by_project else {}
    for project, habits in by_project.items():
        keys = places.with_keys(store.db, [project]).ids
        count = sum(counts.get(key, 0) for key in keys)
        step = TURNS_BETWEEN_REPLAYS if count > SHORT_LOG_TURNS else TURNS_BETWEEN_EARLY_REPLAYS
        milestone = count - count % step
        key = store.digest(ChecksReplayed.type, project, milestone)
        if milestone and not store.has(key):
            weaken(store, habits, kept_past(store, keys, ""))
            store.append(entry(ChecksReplayed(), Where(project=project), key=key))


def learned_checks(store: Store) -> dict[str, list[str]]:
    """By project, the habits whose checks a replay may weaken."""
    by_project: dict[str, list[str]] = {}
    for project, habit in kept_turns.learned_checks(store.db):
        by_project.setdefault(places.with_keys(store.db, [project]).id, []).append(habit)
    return by_project


def weaken(store: Store, habits: Iterable[str], past: Past) -> None:
    for habit in habits:
        store.append(*_weakening(store, habit, past))


def _weakening(store: Store, id_: str, past: Past) -> Iterator[Entry]:
    if not (said := records.records_of(store.db, id_)):
        return
    habit = records.summary(said, datetime.now(UTC))
    kind: Kind = "safety" if any(record.kind == "safety" for record in said) else "other"
    own, where = [record.turn for record in said], Where(project=habit.project)
    for check in dict.fromkeys(record.check for record in reversed(said)):
        was = Verdict(quote="", kind=kind, check=check, paths=habit.paths, near=habit.near)
        now, offer = earn(was, past, own)
        if offer:
            left = now.check.on if now.check else "nothing"
            edit = HabitEdited(
                habit=id_, judge=REPLAY, check=now.check, checks_on=left, near=now.near
            )
            yield entry(edit, where)
            yield entry(offer.replace(habit=id_, weakened=True), where)
            return
