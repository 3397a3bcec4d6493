"""Turn verdicts into corrections: give each its id, its habit, and what it overturns."""

import os
from datetime import UTC, datetime
from itertools import islice

from otw.store.log import Store
from otw.store.projections.places import Place
from otw.store.queries.eligible import Eligible
from otw.store.queries.live import Reach
from otw.store.rows import GLOBAL, Entry, Where, entry, to_ms
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, Source
from otw_events.judging import Turn, Verdict
from otw_policies.habits.relate import relate
from otw_policies.judging.turns import describe_call
from otw_policies.judging.verdicts import gist
from otw_policies.recall.quoting import shorten, stands_alone

REQUEST_CHARS = 300
ABOUT_CHARS = 100


def quote_digest(store: Store, quote: str) -> str:
    return store.digest("quote", gist(quote))


def new_id(store: Store) -> str:
    while True:
        candidate = "c" + os.urandom(3).hex()
        taken = "SELECT 1 FROM corrections WHERE id = ?1 OR habit = ?1 OR replaces = ?1"
        if not store.db.execute(taken, (candidate,)).fetchall():
            return candidate


class Recorder:
    """Records one batch of verdicts, oldest first, inside the caller's transaction."""

    def __init__(self, store: Store, source: Source, judge: str = "", *, approve: bool = False):
        self._store = store
        self._source: Source = source
        self._judge = judge
        self._approve = approve
        self._made: list[str] = []

    def record(
        self, turn: Turn, verdict: Verdict, where: Where, place: Place, said: datetime
    ) -> CorrectionRecorded:
        """`verdict` has been settled. `place.id` may be `GLOBAL`, or empty for quarantine."""
        store, id_ = self._store, new_id(self._store)
        habits = Eligible(store.db, Reach(place.ids, to_ms(datetime.now(UTC))))
        digest = quote_digest(store, verdict.quote)
        repeats, replaces = self._relations(verdict, habits, digest, place)
        # An older turn, seeded or judged late, never overturns a newer one.
        superseded = replaces is not None and habits[replaces].time > said
        alone = stands_alone(verdict.quote)
        action = describe_call(turn.calls[-1]) if turn.calls and turn.via == "feedback" else ""
        # A repeat that is not eligible is of a held habit, which only the user may accept.
        unaccepted = repeats not in habits and self._source != "add" if repeats else self._approve
        event = CorrectionRecorded(
            id=id_,
            habit=(repeats or id_) if verdict.lasting else "",
            said=said,
            quote=verdict.quote,
            request=shorten(turn.request, REQUEST_CHARS),
            about="" if alone else shorten(action, ABOUT_CHARS),
            cwd=place.root,
            cues=verdict.cues,
            check=verdict.check,
            checks_on=verdict.check.on if verdict.check else None,
            digest=digest,
            kind=verdict.kind,
            alone=alone,
            stated=verdict.stated,
            always=verdict.always,
            held=verdict.lasting and (verdict.held or unaccepted),
            replaces=None if superseded else replaces,
            superseded=superseded and repeats is None,
            source=self._source,
            judge=self._judge,
            turn=turn.id,
            routine=verdict.routine,
            paths=verdict.paths,
            near=verdict.near,
            ask=verdict.ask,
            until=verdict.until,
            everywhere=verdict.everywhere,
        )
        project = self._project_of(repeats) if repeats else place.id
        store.append(entry(event, where._replace(project=project)))
        self._made += filter(None, [event.habit])
        return event

    def _relations(
        self, verdict: Verdict, habits: Eligible, digest: str, place: Place
    ) -> tuple[str | None, str | None]:
        if not (verdict.lasting and place.id):
            return None, None
        repeats, replaces = (
            h if h in habits else None for h in (verdict.repeats, verdict.replaces)
        )
        if not (repeats or replaces):
            # The judge could not know what the batch's earlier turns would become.
            made = (habit for habit in reversed(self._made) if habit in habits)
            unseen = [habits[habit] for habit in islice(dict.fromkeys(made), 50)]
            repeats, replaces = relate(verdict.quote, unseen)
        if not repeats and stands_alone(verdict.quote):
            repeats = self._said_before(digest, habits.reach)
        if repeats and place.id == GLOBAL and self._project_of(repeats) != GLOBAL:
            repeats = None
        return repeats, replaces if replaces != repeats else None

    def _said_before(self, digest: str, reach: Reach) -> str | None:
        """The habit, held or live, that has these very words."""
        found = self._store.db.execute(
            "SELECT h.id FROM corrections c CROSS JOIN habits h ON h.id = habit WHERE digest = :d"
            f" AND c.project {reach.here} AND origin = 'human' AND NOT {reach.replaced} LIMIT 1",
            reach.parameters | {"d": digest},
        ).fetchall()
        return found[0][0] if found else None

    def _project_of(self, habit: str) -> str:
        query = "SELECT project FROM habits WHERE id = ?"
        return str(self._store.db.execute(query, (habit,)).fetchone()[0])


def withdrawal(store: Store, turn: str, where: Where) -> list[Entry]:
    """The event that takes back what was recorded from a turn, if anything was."""
    found = store.db.execute("SELECT id FROM corrections WHERE turn = ?", (turn,))
    ids = tuple(id_ for (id_,) in found)
    return [entry(CorrectionWithdrawn(ids=ids), where)] if ids else []
