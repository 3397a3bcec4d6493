"""Where each session stands, and what each of its windows has been shown."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from otw.store.rows import Row
from otw_events.checks import CHANGED_IN_TURN, OVERRODE

VERSION = 2
SCHEMA = """
CREATE TABLE sessions (
    host TEXT, session TEXT, agent TEXT, project TEXT, seq INTEGER, state TEXT, window TEXT,
    PRIMARY KEY (host, session, agent)
)
"""


MAX_ASKED = 10
_FOR_ONE_TURN = (CHANGED_IN_TURN, OVERRODE)


class _State:
    """Stored as JSON. Defaults live on the class, so only what has changed is written."""

    def __init__(self, stored: str = "{}") -> None:
        vars(self).update(json.loads(stored))


class Session(_State):
    began = 0
    """The `seq` of its first event."""
    started = False
    """The agent has said or done something, so a prompt is a reply."""
    running = False
    interrupted = False
    turn = ""
    """The id of the prompt that began the current turn."""
    host_turn = ""
    request = 0
    """The `seq` of that prompt."""
    earlier_request = 0
    submitted = 0
    ended = 0
    """The `seq` of the last turn's end."""
    language = ""
    watched_since = 0
    """The time before which its transcript may hold words that otw was not to keep."""
    asked: Sequence[tuple[int, str]] = ()
    """Where in `texts` the user's words of this turn are."""
    waived: Sequence[str] = ()
    marks: Mapping[str, Mapping[str, str]] = {}
    """By check, what the session has done towards it, each with the call that did it."""


class Window(_State):
    turns = 0
    briefed = False
    introduced = False
    """It has had a block that explains the quotes in full."""
    routed = False
    opened = 0
    shown: Mapping[str, int] = {}
    """By habit, the value of `turns` when it was last shown."""
    neared: Mapping[str, int] = {}
    """The same, for when it was last shown because of its `near`."""


def load(
    db: sqlite3.Connection, host: str, session: str, agent: str = ""
) -> tuple[Session, Window]:
    """A session's state, and the window of its main model or of one subagent."""
    state, window = _stored(db, (host, session, ""))
    return state, _stored(db, (host, session, agent))[1] if agent else window


def _stored(db: sqlite3.Connection, key: tuple[str, str, str]) -> tuple[Session, Window]:
    found = db.execute(
        "SELECT state, window FROM sessions WHERE host = ? AND session = ? AND agent = ?", key
    ).fetchall()
    return (Session(found[0][0]), Window(found[0][1])) if found else (Session(), Window())


def apply(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    changed: dict[tuple[str, str, str], list[Any]] = {}
    for row in rows:
        if (fold := READS.get(row.type)) is None:
            continue
        # A subagent has a window of its own, and shares everything else.
        key = (row.host, row.session, row.agent if fold in _PER_WINDOW else "")
        if (held := changed.get(key)) is None:
            held = changed[key] = ["", 0, *_stored(db, key)]
            held[2].began = held[2].began or row.seq
        if fold is _opened and row.data["source"] == "fork":
            _save(db, {other: item for other, item in changed.items() if item[1]})
            held[3] = _parent_window(db, row)
        held[:2] = row.project, row.seq
        fold(row, held[2], held[3])
    _save(db, changed)


def _save(db: sqlite3.Connection, changed: Mapping[tuple[str, str, str], list[Any]]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (*key, project, seq, _dump(vars(state)), _dump(vars(window)))
            for key, (project, seq, state, window) in changed.items()
        ],
    )


_dump = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


def _parent_window(db: sqlite3.Connection, row: Row) -> Window:
    """Hosts do not name a fork's parent. The project's most recent session is the likely one."""
    found = db.execute(
        "SELECT window FROM sessions WHERE host = ? AND project = ? AND agent = ''"
        " AND session != ? ORDER BY seq DESC LIMIT 1",
        (row.host, row.project, row.session),
    ).fetchall()
    return Window(found[0][0]) if found else Window()


def _opened(row: Row, session: Session, window: Window) -> None:
    source = row.data["source"]
    if source in {"resume", "fork"}:
        session.watched_since, session.running = row.time, False
    else:
        vars(window).clear()
        window.opened = row.seq
    session.started = source not in {"startup", "clear"}


def _submitted(row: Row, session: Session, window: Window) -> None:
    session.submitted = row.seq


def _classified(row: Row, session: Session, window: Window) -> None:
    data = row.data
    session.started = True
    if not data.get("kept", True):
        session.watched_since = row.time
    if data.get("author") == "machine":
        return
    session.language = data.get("language") or session.language
    words = (row.seq, "words") if data.get("trimmed") else (session.submitted, "text")
    if data.get("joins"):
        session.asked = [*session.asked[-MAX_ASKED:], words]
        session.waived = [*session.waived, *data.get("waived", ())]
        return
    session.turn, session.host_turn = data["turn"], data.get("host_turn", "")
    session.earlier_request, session.request = session.request, session.submitted
    session.running, session.interrupted = True, False
    session.asked, session.waived = [words], data.get("waived", [])
    _unmark(session, [(owner, mark) for owner in session.marks for mark in _FOR_ONE_TURN])
    window.turns += 1


def _ended(row: Row, session: Session, window: Window) -> None:
    if not row.agent:
        session.started, session.running, session.ended = True, False, row.seq
        session.interrupted = row.data.get("outcome") == "interrupted"


def _tracked(row: Row, session: Session, window: Window) -> None:
    marks = dict(session.marks)
    for owner, mark in row.data.get("gained", ()):
        marks[owner] = {**marks.get(owner, {}), mark: row.data.get("call", "")}
    session.marks = marks
    _unmark(session, row.data.get("lost", ()))


def _unmark(session: Session, lost: Iterable[Sequence[str]]) -> None:
    marks = {owner: dict(own) for owner, own in session.marks.items()}
    for owner, mark in lost:
        marks.get(owner, {}).pop(mark, None)
    session.marks = {owner: own for owner, own in marks.items() if own}


def _delivered(row: Row, session: Session, window: Window) -> None:
    habits = [*row.data.get("standing", ()), *row.data.get("reminders", ())]
    window.shown = {**window.shown, **dict.fromkeys(habits, window.turns)}
    window.neared = {**window.neared, **dict.fromkeys(row.data.get("near", ()), window.turns)}
    window.introduced = window.introduced or bool(habits)
    window.briefed = window.briefed or row.data.get("brief", False)
    window.routed = window.routed or row.data.get("routing", False)


READS = {
    "window.opened": _opened,
    "prompt.submitted": _submitted,
    "prompt.classified": _classified,
    "turn.ended": _ended,
    "check.tracked": _tracked,
    "block.delivered": _delivered,
}
_PER_WINDOW = (_opened, _delivered)
