"""Turn verdicts into corrections: give each its id, its habit, and what it overturns."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice

from otw.store.log import Store, quote_digest
from otw.store.projections.places import Place
from otw.store.queries import evidence, records
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import reach_now
from otw.store.rows import GLOBAL, Entry, Where, entry
from otw_events.habits import Basis, CorrectionRecorded, CorrectionWithdrawn, Source
from otw_events.judging import Turn, Verdict
from otw_events.values import Habit
from otw_policies.grammar import stands_alone
from otw_policies.habits.evidence import REQUEST_CHARS, by_words, clarity, is_clearest
from otw_policies.judging.turns import describe_call
from otw_policies.recall.quoting import shorten

ABOUT_CHARS = 100
MAX_UNSEEN = 50


def new_id(store: Store) -> str:
    while evidence.is_taken(store.db, id_ := "c" + os.urandom(3).hex()):
        pass
    return id_


class Recorder:
    """Records one batch of verdicts, oldest first, inside the caller's transaction."""

    def __init__(self, store: Store, source: Source, judge: str = "", *, approve: bool = False):
        self.store = store
        self.judge = judge
        self.approve = approve
        self._source: Source = source
        self._made: list[str] = []

    def related(self, verdict: Verdict, place: Place) -> Verdict:
        """The verdict, naming only habits that stand now, and any that the judge could not know."""
        if not (verdict.lasting and place.id):
            return verdict.replace(repeats=None, replaces=None, lifts=None)
        db, habits = self.store.db, Eligible(self.store.db, reach_now(place.ids))
        of_turn = evidence.habits_of_turns(db, [verdict.replaces or ""], habits.reach)
        named = (verdict.repeats, next(iter(of_turn.values()), verdict.replaces), verdict.lifts)
        repeats, replaces, lifts = (habit if habit in habits else None for habit in named)
        if not (repeats or replaces or lifts):
            relation = by_words(verdict, self._unseen(habits))
            repeats, replaces = relation.repeats, relation.replaces
            joined = evidence.habits_of_turns(db, verdict.again, habits.reach)
            repeats = repeats or next(iter(joined.values()), None)
        if not (repeats or lifts) and stands_alone(verdict.quote):
            digest = quote_digest(self.store, verdict.quote)
            repeats = evidence.said_before(db, digest, habits.reach)
        if repeats and place.id == GLOBAL and evidence.project_of(db, repeats) != GLOBAL:
            repeats = None
        replaces = replaces if replaces != repeats else None
        return verdict.replace(repeats=repeats, replaces=replaces, lifts=lifts)

    def record(
        self, turn: Turn, verdict: Verdict, where: Where, place: Place, said: datetime
    ) -> CorrectionRecorded:
        """`verdict` has been settled. `place.id` may be `GLOBAL`, or empty for quarantine."""
        return self.write(turn, self.related(verdict, place), where, place, said)

    def write(
        self,
        turn: Turn,
        verdict: Verdict,
        where: Where,
        place: Place,
        said: datetime,
        basis: Basis = "",
        *,
        to_show: bool = True,
    ) -> CorrectionRecorded:
        """Record a verdict that is `related` already."""
        store, id_ = self.store, new_id(self.store)
        habits = Eligible(store.db, reach_now(place.ids))
        repeats, replaces = verdict.repeats, verdict.replaces or verdict.lifts
        # An older turn, seeded or judged late, never overturns a newer one.
        outdated = replaces is not None and said < habits[replaces].time <= datetime.now(UTC)
        # A repeat that is not eligible is of a held habit, which only the user may accept.
        unaccepted = repeats not in habits and self._source != "add" if repeats else self.approve
        held = verdict.lasting and (verdict.held or unaccepted)
        known = habits.get(repeats or "")
        alone = to_show and self._is_to_show(verdict)
        action = describe_call(turn.calls[-1]) if turn.calls and turn.via == "feedback" else ""
        about = verdict.about or (known and known.about) or shorten(action, ABOUT_CHARS)
        event = CorrectionRecorded(
            id=id_,
            habit=(repeats or id_) if verdict.lasting else "",
            said=said,
            quote=verdict.quote,
            request=shorten(turn.request, REQUEST_CHARS),
            about="" if alone else about,
            cwd=place.root,
            cues=verdict.cues,
            check=verdict.check,
            checks_on=verdict.check.on if verdict.check else None,
            digest=quote_digest(store, verdict.quote),
            kind=verdict.kind,
            alone=alone,
            stated=verdict.stated,
            always=verdict.always,
            held=held,
            replaces=None if outdated else replaces,
            # Words that lift a habit end it, and are none themselves.
            superseded=(outdated and not repeats) or bool(verdict.lifts and not held),
            source=self._source,
            judge=self.judge,
            turn=turn.id,
            routine=verdict.routine,
            paths=verdict.paths,
            near=verdict.near,
            ask=verdict.ask,
            until=verdict.until,
            everywhere=verdict.everywhere,
            basis=basis,
        )
        project = evidence.project_of(store.db, repeats) if repeats else place.id
        store.append(entry(event, where._replace(project=project)))
        self._made += filter(None, [event.habit])
        return event

    def _is_to_show(self, verdict: Verdict) -> bool:
        """A habit shows its newest quote that is `alone`, so a less clear repeat is not."""
        if verdict.about or not clarity(verdict.quote, routine=verdict.routine)[0]:
            return False
        if self._source == "add" or not verdict.repeats:
            return True
        said = records.records_of(self.store.db, verdict.repeats)
        shown = [(each.quote, each.routine) for each in said if each.alone][-1:]
        return is_clearest(verdict, shown) and not evidence.is_reworded(
            self.store.db, verdict.repeats
        )

    def _unseen(self, habits: Eligible) -> Sequence[Habit]:
        """What the batch's earlier turns became."""
        made = (habit for habit in reversed(self._made) if habit in habits)
        return [habits[habit] for habit in islice(dict.fromkeys(made), MAX_UNSEEN)]


def withdrawal(store: Store, turn: str, where: Where) -> list[Entry]:
    """The event that takes back what was recorded from a turn, if anything was."""
    ids = tuple(evidence.made_from(store.db, turn))
    return [entry(CorrectionWithdrawn(ids=ids), where)] if ids else []
