"""What the store already knows about turns in history: their verdicts, and what was forgotten."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from otw.lab.report.scanning import Prompt
from otw.pipeline.intake import words_digest
from otw.store import reading
from otw.store.forgotten import Erased
from otw.store.log import Store, quote_digest
from otw.store.queries import evidence, judged
from otw.store.rows import to_ms
from otw_events.habits import CorrectionRecorded
from otw_events.judging import Turn, Verdict
from otw_events.reporting import HistoryJudged, Mark, Wording
from otw_policies.grammar import read_rule
from otw_policies.privacy.traces import opening
from otw_policies.text.sentences import sentences

SAME_MOMENT_MS = 5000
"""A fork gives a turn another session, but keeps its time."""


class Ruling(NamedTuple):
    """A turn's settled verdicts. With no `judge`, triage ruled it out."""

    judge: str = ""
    verdicts: Sequence[Verdict] = ()


class Forgotten:
    """What the user has had erased, as of now."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._erased = Erased(store)

    def has_turn(self, turn: Turn) -> bool:
        return turn.id in self._erased.turns or self.has_words(turn.reply)

    def has_words(self, words: str) -> bool:
        if not (words and self._erased.digests):
            return False
        # Of what the first release erased, the store has only the whole quote's digest.
        quotes = (words, *filter(opening, sentences(words)))
        digests = [
            words_digest(self._store, words),
            *(quote_digest(self._store, q) for q in quotes),
        ]
        return not self._erased.digests.isdisjoint(digests) or self._erased.is_quoted_in(words)


class Known:
    def __init__(self, store: Store) -> None:
        self._store = store
        db = store.db
        self._captures = judged.captures(db)
        self._outcomes = judged.outcomes(db)
        self.queued = judged.unjudged(db)
        self.recorded = judged.recorded(db)
        self.candidates = evidence.turns_with_candidates(db)
        self._judged = {
            record.event.turn: record.event
            for record in reading.records(db, types=[HistoryJudged.type])
            if isinstance(record.event, HistoryJudged)
        }

    def claim_capture(self, prompt: Prompt) -> str:
        """The id under which a hook captured this prompt, if one did. Each is handed out once."""
        if not self._captures:
            return ""
        alike = self._captures.get((prompt.host, words_digest(self._store, prompt.turn.reply)), [])
        time = to_ms(prompt.time)
        same = [
            each
            for each in alike
            if each.session == prompt.session or abs(each.time - time) <= SAME_MOMENT_MS
        ]
        if not same:
            return ""
        alike.remove(nearest := min(same, key=lambda each: abs(each.time - time)))
        return nearest.turn

    def ruling(self, turn: Turn, captured: str) -> Ruling | None:
        if recorded := self.recorded.get(turn.id) or self.recorded.get(captured):
            return self._from_records(recorded)
        judge, dropped = self._outcomes.get(captured, (None, None))
        if judge or dropped in {"triage", "undone", "resent", "unconfirmed"}:
            return Ruling(judge or "", self._from_candidate(captured))
        event = self._judged.get(turn.id)
        if event and event.digest == self._store.digest(turn.reply):
            return Ruling(event.judge, _unpacked(event, turn))
        return None

    def _from_candidate(self, turn: str) -> list[Verdict]:
        kept = evidence.candidates_of(self._store.db, [turn]) if turn in self.candidates else []
        return [
            Verdict(
                quote=each.quote,
                kind=read_rule(each.quote, None).kind,
                routine=each.routine,
                candidate=True,
            )
            for each in kept
        ]

    def _from_records(self, recorded: Sequence[tuple[int, str]]) -> Ruling:
        events = [
            (record.event, habit)
            for seq, habit in recorded
            for record in reading.records(self._store.db, after=seq - 1, through=seq)
            if isinstance(record.event, CorrectionRecorded)
        ]
        verdicts = [
            Verdict(
                **_shared(event, Verdict),
                lasting=bool(event.habit),
                repeats=habit,
                lifts=event.replaces if event.basis == "lift" else None,
            )
            for event, habit in events
            if event.quote
        ]
        return Ruling(events[-1][0].judge if events else "", verdicts)


def packed(store: Store, turn: Turn, ruling: Ruling, *, words: bool) -> HistoryJudged:
    """A ruling as the log keeps it. Without `words`, the event holds no text at all."""
    marks = []
    for verdict in ruling.verdicts:
        start = turn.reply.index(verdict.quote)
        marks.append(Mark(start=start, end=start + len(verdict.quote), **_shared(verdict, Mark)))
    wordings = tuple(Wording(**_shared(each, Wording)) for each in ruling.verdicts)
    return HistoryJudged(
        turn=turn.id,
        judge=ruling.judge,
        digest=store.digest(turn.reply),
        marks=tuple(marks),
        wordings=wordings if words else (),
    )


def _unpacked(event: HistoryJudged, turn: Turn) -> list[Verdict]:
    verdicts = []
    for index, mark in enumerate(event.marks):
        quote = turn.reply[mark.start : mark.end]
        if event.wordings:
            wording = event.wordings[index]
        else:  # They have expired, or capture was off.
            read = read_rule(quote, turn.time, context=turn.request)
            wording = Wording(cues=read.cues, paths=read.paths) if mark.lasting else Wording()
        verdicts.append(Verdict(quote=quote, **_shared(mark, Verdict), **_shared(wording, Verdict)))
    return verdicts


def _shared(value: Any, other: Any) -> dict[str, Any]:
    """Those of a value's fields that another class has too."""
    names = attrs.fields_dict(type(value)).keys() & attrs.fields_dict(other).keys()
    return {name: getattr(value, name) for name in names}
