"""Keep what a judge found in a turn, as a habit, a suggestion, a one-off or a candidate.

The worker and `otw report --seed` both learn through this.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

import attrs

from otw.learning.recording import Recorder
from otw.store.log import Store, quote_digest
from otw.store.projections.habits import fixed_fields
from otw.store.projections.places import Place
from otw.store.queries import evidence, records
from otw.store.queries.live import reach_now
from otw.store.rows import Where, entry
from otw_events.habits import Basis, CorrectionRecorded, CorrectionWithdrawn, HabitEdited
from otw_events.judging import Candidate, CandidateKept, Turn, Verdict
from otw_policies.checks.nearness import joined
from otw_policies.grammar import weakens_safeguard
from otw_policies.habits.earning import Earned, Past, earn
from otw_policies.habits.evidence import Standing, as_candidate, is_clearest, standing
from otw_policies.habits.suggestions import lapsed


@attrs.frozen(kw_only=True)
class Lesson:
    """A judged turn, and where and when it was said."""

    turn: Turn
    where: Where
    place: Place
    said: datetime
    provider: str


def proven(verdict: Verdict, turn: Turn, past: Callable[[], Past]) -> Earned:
    """Replay a verdict's check, which is too slow to do inside a transaction."""
    is_candidate = (verdict.routine or verdict.candidate) and not (verdict.again or verdict.repeats)
    if verdict.check and not is_candidate:
        return earn(verdict, past(), own=[turn.id, *verdict.again])
    return Earned(verdict.replace(check=None))


def learn(
    recorder: Recorder,
    lesson: Lesson,
    earned: Earned,
    earlier: Sequence[Candidate],
    keep_days: int,
) -> CorrectionRecorded | None:
    """Record a settled verdict, with those of the `earlier` messages that it says again."""
    store, turn, verdict = recorder.store, lesson.turn, earned.verdict
    lifted, verdict = verdict.lifts, recorder.related(verdict, lesson.place)
    stands = standing(verdict, turn, earlier)
    if verdict.lifts is None and lifted:
        return None  # What it ends has ended already.
    if stands == "suggestion" and _is_unwanted(store, verdict):
        stands = "candidate"
    if stands != "habit":
        _keep_candidate(store, lesson, verdict, keep_days)
    if stands == "candidate":
        return None
    if verdict.repeats and not (recorder.approve or verdict.held):
        _end_doubt(recorder, verdict.repeats, turn.session)
    verdict = verdict.replace(held=verdict.held or stands == "suggestion")
    if verdict.repeats and verdict.near:  # One more occasion ends none of the others.
        habit = records.summary(records.records_of(store.db, verdict.repeats), datetime.now(UTC))
        verdict = verdict.replace(near=joined(habit.near, verdict.near))
    basis = _basis(store, verdict, stands, earlier)
    clearest = is_clearest(verdict, [(each.quote, each.routine) for each in earlier])
    recorded = recorder.write(
        turn, verdict, lesson.where, lesson.place, lesson.said, basis, to_show=clearest
    )
    if recorded.habit and not recorded.superseded:
        # The earlier words are shown only if these are not, nor those of a habit that they join.
        to_show = not (recorded.alone or (verdict.repeats and verdict.clearer is not None))
        _add_evidence(recorder, recorded, earlier, lesson.place, to_show=to_show)
        if earned.offer and "check" not in fixed_fields(store.db, recorded.habit):
            where = Where(project=evidence.project_of(store.db, recorded.habit))
            store.append(entry(earned.offer.replace(habit=recorded.habit), where))
    return recorded


def let_lapse(store: Store, keep_days: int) -> None:
    """Withdraw the suggestions that were ignored. Their words then expire as conversation does."""
    if evidence.suggestions(store.db):
        with store.writing():
            waiting = evidence.suggestions(store.db)
            for habit in lapsed(waiting, datetime.now(UTC), timedelta(days=keep_days)):
                ids = tuple(record.id for record in records.records_of(store.db, habit))
                store.append(entry(CorrectionWithdrawn(ids=ids)))


def _is_unwanted(store: Store, verdict: Verdict) -> bool:
    return quote_digest(store, verdict.quote) in evidence.declined(store.db)


def _basis(store: Store, verdict: Verdict, stands: Standing, earlier: Sequence[Candidate]) -> Basis:
    if verdict.lifts:
        return "lift"
    if stands == "suggestion" and not weakens_safeguard(verdict.quote):
        return "doubt"
    if verdict.repeats:
        return "doubt" if evidence.is_doubted(store.db, verdict.repeats) else "said"
    return "again" if earlier else "said"


def _keep_candidate(store: Store, lesson: Lesson, verdict: Verdict, keep_days: int) -> None:
    if not lesson.place.id:
        return
    kept = CandidateKept(
        turn=lesson.turn.id, said=lesson.said, provider=lesson.provider, routine=verdict.routine
    )
    if datetime.now(UTC) - lesson.said < timedelta(days=keep_days):
        whole = as_candidate(verdict, lesson.turn)
        kept = kept.replace(
            quote=whole.quote, request=whole.request, before=whole.before, after=whole.after
        )
    store.append(entry(kept, lesson.where._replace(project=lesson.place.id)))


def _end_doubt(recorder: Recorder, habit: str, session: str) -> None:
    """Saying a suggestion again, in a session of its own, accepts it."""
    db = recorder.store.db
    if not evidence.is_doubted(db, habit):
        return
    said = records.records_of(db, habit)
    if not any(each.session == session or weakens_safeguard(each.quote) for each in said):
        accepted = HabitEdited(habit=habit, held=False, judge=recorder.judge)
        recorder.store.append(entry(accepted, Where(project=said[0].project)))


def _add_evidence(
    recorder: Recorder,
    habit: CorrectionRecorded,
    earlier: Sequence[Candidate],
    place: Place,
    *,
    to_show: bool,
) -> None:
    store = recorder.store
    placed = evidence.habits_of_turns(store.db, [each.id for each in earlier], reach_now(place.ids))
    for each in earlier:
        if each.id in placed or each.dropped or weakens_safeguard(each.quote):
            continue
        where = Where(each.host, each.session)
        if one_offs := evidence.one_offs_of(store.db, each.id, quote_digest(store, each.quote)):
            store.append(entry(CorrectionWithdrawn(ids=tuple(one_offs)), where))
        verdict = Verdict(
            quote=each.quote,
            kind=habit.kind,
            routine=each.routine,
            candidate=True,
            repeats=habit.habit,
            held=habit.held,
            until=habit.until,
        )
        turn = Turn(id=each.id, reply=each.quote, request=each.request)
        recorder.write(turn, verdict, where, place, each.time, "evidence", to_show=to_show)
