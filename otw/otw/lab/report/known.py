"""What the store already knows about turns in history: their verdicts, and what was forgotten."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from otw.lab.report.scanning import Prompt
from otw.learning.recording import quote_digest
from otw.pipeline.intake import words_digest
from otw.store import reading
from otw.store.erase import was_erased
from otw.store.log import Store
from otw.store.queries.guards import read_check
from otw.store.rows import to_ms
from otw_events.judging import Turn, Verdict
from otw_events.reporting import HistoryJudged, Mark, Wording
from otw_policies.judging.describe import describe

SAME_MOMENT_MS = 5000
"""A fork gives a turn another session, but keeps its time."""
_FLAGS = ("kind", "lasting", "stated", "always", "held", "repeats", "replaces")


class Ruling(NamedTuple):
    """A turn's settled verdicts. With no `judge`, triage ruled it out."""

    judge: str = ""
    verdicts: Sequence[Verdict] = ()


class _Capture(NamedTuple):
    turn: str
    session: str
    time: int


class Forgotten:
    """What the user has had erased, as of now."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._digests = was_erased(store)
        erasures = store.db.execute("SELECT data FROM events WHERE type = 'text.erased'")
        self._turns = {turn for (data,) in erasures for turn in json.loads(data).get("turns", ())}

    def has_turn(self, turn: Turn) -> bool:
        return turn.id in self._turns or self.has_words(turn.reply)

    def has_words(self, words: str) -> bool:
        if not (words and self._digests):
            return False
        digests = (words_digest(self._store, words), quote_digest(self._store, words))
        return any(digest in self._digests for digest in digests)


class Known:
    def __init__(self, store: Store) -> None:
        self._store = store
        db = store.db
        self._captures: dict[tuple[str, str], list[_Capture]] = defaultdict(list)
        for host, digest, *capture in db.execute(
            "SELECT host, json_extract(data, '$.digest') AS digest, json_extract(data, '$.turn'),"
            " session, time FROM events WHERE type = 'prompt.classified' AND digest NOTNULL"
        ):
            self._captures[host, digest].append(_Capture(*capture))
        self._outcomes: dict[str, tuple[str | None, str | None]] = {
            turn: (judge, dropped)
            for turn, judge, dropped in db.execute(
                "SELECT json_extract(data, '$.turn'), json_extract(data, '$.judge'),"
                " json_extract(data, '$.dropped') FROM events WHERE type = 'turn.judged'"
                " ORDER BY seq"
            )
        }
        self.queued = {
            t for (t,) in db.execute("SELECT turn FROM queue WHERE state != 'provisional'")
        }
        self.recorded: dict[str, list[int]] = defaultdict(list)
        """By turn, live or seeded, the `seq` of each of its corrections."""
        for turn, seq in db.execute("SELECT turn, seq FROM corrections WHERE turn != ''"):
            self.recorded[turn].append(seq)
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
        if seqs := self.recorded.get(turn.id) or self.recorded.get(captured):
            return self._from_records(seqs)
        judge, dropped = self._outcomes.get(captured, (None, None))
        if judge or dropped in {"triage", "undone", "resent", "unconfirmed"}:
            return Ruling(judge or "")
        event = self._judged.get(turn.id)
        if event and event.digest == self._store.digest(turn.reply):
            return Ruling(event.judge, _unpacked(event, turn))
        return None

    def _from_records(self, seqs: Sequence[int]) -> Ruling:
        judge, verdicts = "", []
        for seq in seqs:
            habit, data = self._store.db.execute(
                "SELECT habit, data FROM corrections JOIN events USING (seq) WHERE seq = ?", (seq,)
            ).fetchone()
            fields, texts = json.loads(data), self._store.texts(seq)
            judge = fields.get("judge", "")
            verdict = Verdict(
                quote=texts.get("quote", ""),
                cues=tuple(json.loads(texts.get("cues", "[]"))),
                check=read_check(texts["check"]) if "check" in texts else None,
                **{flag: fields[flag] for flag in _FLAGS if flag in fields},
            )
            verdicts.append(verdict.replace(lasting=bool(fields["habit"]), repeats=habit))
        return Ruling(judge, [verdict for verdict in verdicts if verdict.quote])


def packed(store: Store, turn: Turn, ruling: Ruling, *, words: bool) -> HistoryJudged:
    """A ruling as the log keeps it. Without `words`, the event holds no text at all."""
    marks = []
    for verdict in ruling.verdicts:
        start = turn.reply.index(verdict.quote)
        flags = {flag: getattr(verdict, flag) for flag in _FLAGS}
        marks.append(Mark(start=start, end=start + len(verdict.quote), **flags))
    wordings = tuple(Wording(cues=each.cues, check=each.check) for each in ruling.verdicts)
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
            wording = Wording(cues=describe(quote, turn.request).cues if mark.lasting else ())
        flags = {flag: getattr(mark, flag) for flag in _FLAGS}
        verdicts.append(Verdict(quote=quote, cues=wording.cues, check=wording.check, **flags))
    return verdicts
