"""Take back a session's last correction, from the chat."""

import os
import sqlite3
from contextlib import suppress
from typing import NamedTuple

from otw.actions.wording import quoted
from otw.actions.workspace import Refusal, Workspace
from otw.learning.judges import LOCAL, ask
from otw.learning.queued import Queued, rebuild_turn
from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import PluginFault
from otw.plugin_host.results import by_name, one
from otw.store import erase
from otw.store.db import database_file
from otw.store.log import HurriedStore, Store
from otw.store.queries import records
from otw.store.rows import Where, entry
from otw_events.habits import CorrectionWithdrawn
from otw_events.judging import Turn, TurnJudged

SMALL_STORE_BYTES = 1_000_000
"""A hook has the time to scrub a store of this size. A larger one is left to the worker."""
MAX_PENDING = 10
NAMED_CHARS = 120

# What waits for a batch is seldom a correction, so it never stands in the way of a saved one.
_PENDING = f"""
SELECT * FROM queue WHERE host = :host AND session = :session
AND (state IN ('new', 'now') OR state = 'later' AND NOT :after)
AND time >= :after ORDER BY seq DESC LIMIT {MAX_PENDING}
"""
# The user was told of no one-off, so one is taken back only when there is nothing else.
_LAST_SAVED = """
SELECT id, habit, said, replaces, seq FROM corrections c CROSS JOIN events e USING (seq)
WHERE source IN ('judge', 'add') AND host = :host AND session = :session
ORDER BY lasting DESC, seq DESC LIMIT 1
"""
_ANNOUNCED = """
SELECT coalesce(max(e.seq), 0) FROM events e, json_each(e.data, '$.about') told
WHERE e.seq > ?1 AND e.type = 'notice.shown' AND told.value = ?1
"""


class _Saved(NamedTuple):
    id: str
    habit: str
    said: int
    replaces: str | None
    seq: int


def undo(space: Workspace, where: Where) -> str:
    """Say what was taken back. The caller starts the worker."""
    store = space.store
    if _is_busy(store):
        raise Refusal("the store is busy, so nothing was undone. Try again in a moment.")
    saved = store.db.execute(_LAST_SAVED, where._asdict()).fetchall()
    last = _Saved(*saved[0]) if saved else None
    if turn := _pending(space, where, last):
        told = _cancel(store, turn, where)
    elif last:
        told = _erase(store, last, where)
    else:
        raise Refusal("this session has no correction to undo. `otw list` shows older ones.")
    return told if _scrub_now(store) else f"{told} Its words leave the disk in a moment."


def _is_busy(store: Store) -> bool:
    return isinstance(store, HurriedStore) and store.spooling


def _scrub_now(store: Store) -> bool:
    """Whatever gets in the way, the erasure is in the log, and the worker will finish it."""
    with suppress(sqlite3.OperationalError, OSError):
        small = os.path.getsize(database_file(store.home)) <= SMALL_STORE_BYTES
        return small and not _is_busy(store) and erase.finish(store, patience=0)
    return False


def _pending(space: Workspace, where: Where, last: _Saved | None) -> Turn | None:
    """The newest reply that waits for a verdict, and could be a correction."""
    db, after = space.store.db, last.said if last else 0
    (announced,) = db.execute(_ANNOUNCED, (last and last.seq,)).fetchone()
    for row in db.execute(_PENDING, where._asdict() | {"after": after}).fetchall():
        item = Queued(*row)
        if not (rebuilt := rebuild_turn(space.store, item)):
            continue
        if item.seq < announced:  # The user has since been offered to undo the saved one.
            if _states_a_rule(space, rebuilt.turn):
                return rebuilt.turn
        elif item.state == "now" or _could_correct(space, rebuilt.turn):
            return rebuilt.turn
    return None


def _states_a_rule(space: Workspace, turn: Turn) -> bool:
    with suppress(Unavailable):
        verdicts = ask(space.plugins, space.plugins.get("judge", LOCAL), [turn])[turn.id]
        return any(verdict.lasting for verdict in verdicts)
    return True


def _could_correct(space: Workspace, turn: Turn) -> bool:
    """In doubt it could: a prompt cancelled by mistake costs less than a habit erased by one."""
    with suppress(PluginFault):
        sorter = space.plugins.get("judge", LOCAL)
        return sorter.call("otw_triage", by_name(one(str)), turns=[turn]).get(turn.id) != "never"
    return True


def _cancel(store: Store, turn: Turn, where: Where) -> str:
    with store.writing():
        # Its verdict may have come a moment ago.
        made = store.db.execute("SELECT id FROM corrections WHERE turn = ?", (turn.id,)).fetchall()
        store.append(entry(TurnJudged(turn=turn.id, dropped="undone"), where))
        _take_back(store, tuple(id_ for (id_,) in made), where, turn.id)
    return f"otw will not keep {quoted(turn.reply, NAMED_CHARS)}."


def _erase(store: Store, saved: _Saved, where: Where) -> str:
    quote = quoted(store.texts(saved.seq).get("quote", ""), NAMED_CHARS)
    stays = len(records.records_of(store.db, saved.habit)) > 1
    with store.writing():
        _take_back(store, (saved.id,), where)
    told = f"otw erased {saved.id}: {quote}."
    if stays:
        told += f" The habit {saved.habit} stays, since you said it at other times too."
    if saved.replaces and records.habit_of(store.db, saved.replaces):
        told += f" The habit {saved.replaces} that it replaced is back."
    return told


def _take_back(store: Store, ids: tuple[str, ...], where: Where, *turns: str) -> None:
    erasure = erase.describe(store, ids, turns)
    if ids:  # Erasure alone would leave whatever they replaced overturned.
        store.append(entry(CorrectionWithdrawn(ids=ids), where))
    erase.begin(store, erasure, where)
