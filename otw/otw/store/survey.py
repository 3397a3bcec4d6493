"""Find every text that an erasure covers: by the events it came from, and then by search."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from otw_events.admin import TextErased
from otw_policies.privacy.traces import Traces

BATCH = 2000

_RECORDED, _EDITED = "correction.recorded", "habit.edited"
_EXCERPTS = ("request", "about")
_CONVERSATION = (
    *("prompt.submitted", "prompt.classified", "turn.ended"),
    *("tool.requested", "call.sent_back"),
)
_PATHS = ("cwd", "root")


@attrs.define
class Found:
    texts: list[tuple[int, str]] = attrs.Factory(list)
    """Each by its event's `seq` and its field."""
    trimmed: list[tuple[str, int, str]] = attrs.Factory(list)
    """What is left of the texts of records that stay, each with its `seq` and its field."""
    one_offs: set[str] = attrs.Factory(set)
    turns: set[str] = attrs.Factory(set)
    """With `one_offs`, what the erasure did not name, though it says the same words."""
    digests: set[str] = attrs.Factory(set)
    sharing: set[str] = attrs.Factory(set)
    """Habits whose quote or check has some of the words, and keeps them."""


class _Text(NamedTuple):
    seq: int
    field: str
    body: str
    type: str
    project: str
    key: str | None
    data: str

    @property
    def fields(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.data))
        except (TypeError, ValueError):  # A row that cannot be read is still searched.
            return {}

    @property
    def turn(self) -> str | None:
        """The turn whose reply this is, or whose verdict."""
        if self.type in {"prompt.classified", "history.judged"}:
            return self.fields.get("turn")
        return self.key if self.type == "prompt.submitted" else None


def survey(db: sqlite3.Connection, erasure: TextErased, before: int) -> Found:
    """Only reads. Words in events from `before` on were said anew, and stay."""
    if erasure.everything:
        every = db.execute("SELECT seq, field FROM texts WHERE seq < ?", (before,)).fetchall()
        return Found(texts=every)
    return _Survey(db, erasure, before).run()


class _Survey:
    def __init__(self, db: sqlite3.Connection, erasure: TextErased, before: int) -> None:
        self._db, self._erasure, self._before = db, erasure, before
        self._ids, self._turns = set(erasure.corrections), set(erasure.turns)
        self._queued = {turn for (turn,) in db.execute("SELECT turn FROM queue")}
        self._found = Found()
        self._staying: dict[int, tuple[str, str, bool]] = {}
        """By event, the record that stays: its id, its habit, and whether it is lasting."""
        self._own: dict[tuple[int, str], int] = {}
        """The texts that make those records what they are, each with its record's event."""
        self._sources = Traces(())
        """Finds the conversation that the erased records' requests and checks were taken from."""
        query = "SELECT seq, id, habit, lasting, quote_seq, check_seq FROM corrections"
        for seq, id_, habit, lasting, quote, check in db.execute(query).fetchall():
            if id_ not in self._ids or seq > before:
                self._staying[seq] = id_, habit, bool(lasting)
                self._own |= {(quote, "quote"): seq, (check, "check"): seq}

    def run(self) -> Found:
        records = self._records()
        traces = self._traces(records)
        if not self._erasure.projects:  # A project's conversation goes whole.
            self._sources = Traces(
                text.body
                for text in _texts(self._db, _RECORDED, _EDITED)
                if text.seq in records and text.field in (*_EXCERPTS, "check")
            )
        records |= self._sort_out_the_rest(traces)
        for text in _texts(self._db):
            if not (left := "" if text.seq in records else self._left_of(text, traces)):
                self._found.texts.append((text.seq, text.field))
            elif left != text.body:
                self._found.trimmed.append((left, text.seq, text.field))
        return self._found

    def _records(self) -> set[int]:
        """The events of the erased records, with their habits' edits and withdrawn records."""
        events = {
            text.seq: text.fields
            for text in _texts(self._db, _RECORDED, _EDITED)
            if text.seq < self._before and text.seq not in self._staying
        }
        habits = {e.get("habit") or e["id"] for e in events.values() if e.get("id") in self._ids}
        habits -= {habit for seq, (_, habit, _) in self._staying.items() if seq < self._before}
        gone = {
            seq: event
            for seq, event in events.items()
            if event.get("id") in self._ids
            or event.get("habit") in habits
            or event.get("turn") in self._turns
        }
        self._found.digests.update(event.get("digest", "") for event in gone.values())
        return set(gone)

    def _traces(self, records: set[int]) -> Traces:
        quotes, replies = [], {}
        for text in _texts(self._db, _RECORDED, _EDITED, "prompt.submitted", "prompt.classified"):
            if text.seq in records and text.field == "quote":
                quotes.append(text.body)
            elif text.turn in self._turns:
                replies[text.turn] = text.body  # The person's own words follow the whole prompt.
        # A turn that was never judged has no quote, so any of its words may be the private ones.
        unjudged = not (self._ids or self._erasure.projects)
        return Traces(replies.values() if unjudged else quotes, replies.values())

    def _sort_out_the_rest(self, traces: Traces) -> set[int]:
        """Habits keep their words. One-offs and queued turns go if they repeat what is erased."""
        found, one_offs, events = self._found, [], set()
        lasting = []
        for text in _texts(self._db, _RECORDED, _EDITED):
            if seq := self._own.get((text.seq, text.field)):
                id_, habit, lasts = self._staying[seq]
                if not lasts:
                    one_offs.append((seq, id_, text))
                elif traces.is_repeated_in(text.body):
                    found.sharing.add(habit)
                    if text.field == "quote":
                        lasting.append(text.body)
        for quote in lasting:
            traces.allow(quote)
        for seq, id_, text in one_offs:
            if seq < self._before and traces.is_repeated_in(text.body):
                found.one_offs.add(id_)
                events |= {seq, text.seq}
        for text in _texts(self._db, "prompt.submitted", "prompt.classified"):
            waits = text.seq < self._before and text.turn in self._queued
            if (
                waits
                and (turn := text.turn or "") not in self._turns
                and traces.is_repeated_in(text.body)
            ):
                found.turns.add(turn)
        return events

    def _left_of(self, text: _Text, traces: Traces) -> str:
        """A record that stays is recalled by its cues and request, so it loses the least it can."""
        if (text.seq, text.field) in self._own:
            return text.body
        if text.seq in self._staying and text.field == "cues":
            return _cues_without(text.body, traces)
        if text.seq in self._staying and text.field in _EXCERPTS:
            return "" if text.project in self._erasure.projects else traces.without(text.body)
        return "" if self._goes(text, traces) else text.body

    def _goes(self, text: _Text, traces: Traces) -> bool:
        if text.seq >= self._before:
            # A verdict that came since may have copied the prompt before it.
            return text.field in _EXCERPTS and traces.touches(text.body)
        turn = text.turn
        if text.project in self._erasure.projects or turn in self._turns:
            return True
        if turn in self._queued:
            return turn in self._found.turns
        if text.type in _CONVERSATION and self._sources.is_repeated_in(text.body):
            return True
        return (traces.is_repeated_in if text.field in _PATHS else traces.touches)(text.body)


def _cues_without(body: str, traces: Traces) -> str:
    try:
        cues = json.loads(body)
        kept = [cue for cue in cues if not traces.is_repeated_in(cue)]
    except (TypeError, ValueError):
        return ""
    return body if kept == cues else json.dumps(kept, ensure_ascii=False)


def _texts(db: sqlite3.Connection, *types: str) -> Iterator[_Text]:
    """In batches, since an open cursor would keep the WAL from being emptied."""
    wanted = f"AND type IN ({', '.join('?' * len(types))})" if types else ""
    after = (0, "")
    while rows := db.execute(
        "SELECT seq, field, body, coalesce(type, ''), project, key, data"
        f" FROM texts LEFT JOIN events USING (seq) WHERE (seq, field) > (?, ?) {wanted}"
        f" ORDER BY seq, field LIMIT {BATCH}",
        (*after, *types),
    ).fetchall():
        yield from map(_Text._make, rows)
        after = rows[-1][:2]
