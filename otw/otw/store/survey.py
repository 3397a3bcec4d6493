"""Find every text that an erasure covers: by the events it came from, and then by search."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from otw.store.queries import erasing, texts
from otw.store.queries.texts import Text
from otw_events.admin import TextErased
from otw_policies.privacy.traces import Traces

EXCERPTS = ("request", "about")
"""A record's copies of the conversation before it."""
_REPLIES = ("prompt.submitted", "prompt.classified")
_PATHS = ("cwd", "root")


class Change(NamedTuple):
    left: str
    """With nothing left, the text is deleted."""
    seq: int
    field: str


@attrs.define
class Kin:
    """What the erasure did not name, though it has some of the same words."""

    one_offs: set[str] = attrs.Factory(set)
    turns: set[str] = attrs.Factory(set)
    """With `one_offs`, the copies. They go too."""
    sharing: set[str] = attrs.Factory(set)
    """Other corrections, which keep their words."""
    spared: set[str] = attrs.Factory(set)
    """Queued turns, which may yet prove to be other corrections."""


class Survey:
    """Only reads. Words in events from `before` on were said anew, and stay."""

    def __init__(self, db: sqlite3.Connection, erasure: TextErased, before: int) -> None:
        self._db, self._erasure, self._before = db, erasure, before
        self._ids, self._turns = set(erasure.corrections), set(erasure.turns)
        self._queued = erasing.queued_turns(db)
        standing = texts.records(db)
        self._staying = {r.seq: r for r in standing if r.id not in self._ids or r.seq > before}
        self._own = {
            (seq, field): record
            for record in self._staying.values()
            for field, seq in record.fields.items()
        }
        """The texts that make those records what they are."""
        known = texts.of_records_and_turns(db, self._turns | self._queued)
        self._gone = self._erased_events(known)
        self.erased = [text for text in known if text.seq in self._gone]
        """The texts of the erased records, their earlier wordings among them."""
        self._traces = self._find_traces(known)
        # Finds the conversation that the erased requests and checks were taken from.
        taken = (text.body for text in self.erased if text.field in (*EXCERPTS, "check"))
        self._sources = Traces(() if erasure.projects or erasure.everything else taken)
        self.kin = Kin()
        if not erasure.everything:
            self._sort_records(known)
            self._sort_queue(known)

    def changes(self) -> Iterator[Change]:
        if self._erasure.everything:
            yield from (Change("", *key) for key in texts.keys_before(self._db, self._before))
        else:
            for text in texts.every(self._db):
                if (left := self._left_of(text)) != text.body or text.seq in self._gone:
                    yield Change(left, text.seq, text.field)

    def _erased_events(self, known: list[Text]) -> set[int]:
        """Those of the erased records, with their habits' edits and withdrawn records."""
        loose = [
            text
            for text in known
            if (text.id or text.habit) and text.seq < self._before and text.seq not in self._staying
        ]
        habits = {text.habit or text.id for text in loose if text.id in self._ids}
        habits |= set(self._erasure.habits)
        habits -= {r.habit for r in self._staying.values() if r.seq < self._before}
        return {
            text.seq
            for text in loose
            if text.id in self._ids or text.habit in habits or text.turn in self._turns
        }

    def _find_traces(self, known: list[Text]) -> Traces:
        erasure = self._erasure
        if erasure.everything:
            return Traces(())
        # The person's own words follow the whole prompt, and so take its place here.
        replies = {t.turn: t.body for t in known if t.type in _REPLIES and t.turn in self._turns}
        if not (self._ids or erasure.projects or erasure.echoes):
            # A turn that was never judged has no quote, so any of its words may be private.
            return Traces(replies.values(), replies.values())
        return Traces((t.body for t in self.erased if t.field == "quote"), replies.values())

    def _sort_records(self, known: list[Text]) -> None:
        """Every other correction keeps its words. Only a one-off that is a copy goes."""
        kept = []
        for text in known:
            record = self._own.get((text.seq, text.field))
            if not record or text.field == "cues" or not self._traces.is_repeated_in(text.body):
                continue
            passing = not record.lasting and record.seq < self._before and text.field == "quote"
            if passing and self._traces.is_copied_in(text.body):
                self.kin.one_offs.add(record.id)
                self._gone |= {record.seq, text.seq}
            else:
                self.kin.sharing.add(record.habit)
                if record.lasting and text.field == "quote":
                    kept.append(text.body)
        for quote in kept:
            self._traces.allow(quote)

    def _sort_queue(self, known: list[Text]) -> None:
        waiting = self._queued - self._turns
        for text in known:
            if text.type in _REPLIES and text.seq < self._before and text.turn in waiting:
                if self._traces.is_copied_in(text.body):
                    self.kin.turns.add(text.turn)
                elif self._traces.touches(text.body):
                    self.kin.spared.add(text.turn)
        self.kin.spared -= self.kin.turns

    def _left_of(self, text: Text) -> str:
        """A record that stays is recalled by its cues and request, so it loses the least it can."""
        if text.seq in self._gone:
            return ""
        own = (text.seq, text.field) in self._own
        if text.field == "cues" and (own or text.seq in self._staying):
            return _cues_without(text.body, self._traces)
        if text.field in EXCERPTS and text.seq in self._staying:
            return "" if text.project in self._erasure.projects else self._traces.without(text.body)
        return text.body if own or not self._goes(text) else ""

    def _goes(self, text: Text) -> bool:
        if text.seq >= self._before:
            # A verdict that came since may have copied the prompt before it.
            return text.field in EXCERPTS and self._traces.touches(text.body)
        if text.project in self._erasure.projects or text.turn in self._turns:
            return True
        if text.type in _REPLIES and text.turn in self._queued:
            return text.turn in self.kin.turns
        if text.field in _PATHS:
            return self._traces.is_repeated_in(text.body)
        is_source = not (text.id or text.habit) and self._sources.is_repeated_in(text.body)
        return is_source or self._traces.touches(text.body)


def _cues_without(body: str, traces: Traces) -> str:
    if not traces.is_repeated_in(body):
        return body
    try:
        kept = [cue for cue in json.loads(body) if not traces.is_repeated_in(cue)]
    except (TypeError, ValueError):
        return ""
    return json.dumps(kept, ensure_ascii=False)
