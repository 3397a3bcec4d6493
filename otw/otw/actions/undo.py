"""Take back a session's last correction, from the chat."""

import os
import sqlite3
from contextlib import suppress

from otw.actions.wording import quoted
from otw.actions.workspace import Refusal, Workspace
from otw.learning.judges import LOCAL
from otw.learning.queued import rebuild_turn
from otw.plugin_host.registry import PluginFault
from otw.plugin_host.results import by_name, one
from otw.store import erase
from otw.store.db import database_file
from otw.store.log import HurriedStore, Store
from otw.store.queries import erasing, records
from otw.store.queries.erasing import Saved
from otw.store.queries.waiting import Queued
from otw.store.rows import Where, entry
from otw_events.habits import CorrectionWithdrawn
from otw_events.judging import Turn, TurnJudged
from otw_policies.grammar import find_rules

SMALL_STORE_BYTES = 1_000_000
"""A hook has the time to scrub a store of this size. A larger one is left to the worker."""
NAMED_CHARS = 120


def undo(space: Workspace, where: Where) -> str:
    """Say what was taken back. The caller starts the worker."""
    store = space.store
    if _is_busy(store):
        raise Refusal("the store is busy, so nothing was undone. Try again in a moment.")
    last = erasing.last_saved(store.db, where)
    if turn := _pending(space, where, last):
        told = _cancel(store, turn, where)
    elif last:
        told = _erase(store, last, where)
    else:
        raise Refusal("this session has no correction to undo. `otw list` shows older ones.")
    return told if scrub_now(store) else f"{told} Its words leave the disk in a moment."


def _is_busy(store: Store) -> bool:
    return isinstance(store, HurriedStore) and store.spooling


def scrub_now(store: Store) -> bool:
    """Whatever gets in the way, the erasure is in the log, and the worker will finish it."""
    with suppress(sqlite3.OperationalError, OSError):
        small = os.path.getsize(database_file(store.home)) <= SMALL_STORE_BYTES
        return small and not _is_busy(store) and erase.finish(store, patience=0)
    return False


def _pending(space: Workspace, where: Where, last: Saved | None) -> Turn | None:
    """The newest reply that could be a correction, and is not saved as one."""
    db = space.store.db
    after, announced = (last.said, erasing.announced_at(db, last)) if last else (0, 0)
    for row in erasing.pending(db, where, after):
        item = Queued(*row)
        if not (rebuilt := rebuild_turn(space.store, item)):
            continue
        turn = rebuilt.turn
        soon = "now" if item.state == "now" else urgency(space, turn)
        # Against a saved one it must be plainer, if it can wait or undo has been offered since.
        yields = last and (item.state == "later" or item.seq < announced)
        if soon == "now" or (find_rules(turn.reply, None) if yields else soon != "never"):
            return turn
    candidate = erasing.last_candidate(db, where, after)
    return candidate and Turn(id=candidate[0], reply=candidate[1])


def urgency(space: Workspace, turn: Turn) -> str:
    """Only `never` says that a turn is no correction. In doubt it could be one."""
    with suppress(PluginFault):
        sorter = space.plugins.get("judge", LOCAL)
        return sorter.call("otw_triage", by_name(one(str)), turns=[turn]).get(turn.id, "later")
    return "later"


def _cancel(store: Store, turn: Turn, where: Where) -> str:
    with store.writing():
        # Its verdict may have come a moment ago.
        made = erasing.record_ids(store.db, "turn", [turn.id])
        store.append(entry(TurnJudged(turn=turn.id, dropped="undone"), where))
        take_back(store, tuple(made), where, turn.id)
    return f"otw will not keep {quoted(turn.reply, NAMED_CHARS)}."


def _erase(store: Store, saved: Saved, where: Where) -> str:
    quote = quoted(store.texts(saved.seq).get("quote", ""), NAMED_CHARS)
    ids = (saved.id, *erasing.evidence_for(store.db, saved.id))
    stays = len(records.records_of(store.db, saved.habit)) > len(ids)
    with store.writing():
        take_back(store, ids, where)
    told = f"otw erased {saved.id}: {quote}."
    if stays:
        told += f" The habit {saved.habit} stays, since you said it at other times too."
    if saved.replaces and records.habit_of(store.db, saved.replaces):
        told += f" The habit {saved.replaces} that it replaced is back."
    return told


def take_back(store: Store, ids: tuple[str, ...], where: Where, *turns: str) -> None:
    erasure = erase.describe(store, ids, turns)
    if ids:  # Erasure alone would leave whatever they replaced overturned.
        store.append(entry(CorrectionWithdrawn(ids=ids), where))
    erase.begin(store, erasure, where)
