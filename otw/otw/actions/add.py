"""Add a habit in the user's own words."""

from datetime import UTC, datetime

from otw.actions.workspace import Refusal, Workspace
from otw.learning.given import first_reading
from otw.learning.recording import Recorder
from otw.learning.remembering import nearest_habits
from otw.store.projections.places import Place
from otw.store.queries.eligible import Eligible
from otw.store.rows import GLOBAL, NOWHERE, Where, entry
from otw_events.habits import CorrectionRecorded
from otw_events.judging import ReadingQueued, Turn
from otw_policies.grammar import relate
from otw_policies.privacy.redact import redact

EVERYWHERE = Place(GLOBAL)
QUOTE_CHARS = 4000


def add(space: Workspace, text: str, place: Place, where: Where = NOWHERE) -> CorrectionRecorded:
    """It is never held, since the user asked for it. The caller catches the index up."""
    quote = tidy_quote(text)
    if not place.id:
        raise Refusal("this directory belongs to no project. Add the habit with --global.")
    habits = Eligible(space.store.db, space.reach(place))
    relation = relate(quote, nearest_habits(space.plugins, habits, quote))
    turn, now = Turn(id="", reply=quote), datetime.now(UTC)
    verdict = first_reading(quote, now).replace(
        held=False, repeats=relation.repeats, replaces=relation.replaces, lifts=relation.lifts
    )
    with space.store.writing():
        recorded = Recorder(space.store, "add").record(turn, verdict, where, place, now)
        space.store.append(entry(ReadingQueued(habit=recorded.habit)))
    return recorded


def tidy_quote(text: str) -> str:
    words = text.replace("\r\n", "\n").lstrip("\ufeff").strip()
    if len(words) > QUOTE_CHARS:
        raise Refusal(f"a habit has {QUOTE_CHARS:,} characters at most. Split it into several.")
    quote = redact(words, QUOTE_CHARS)
    if not quote.strip():
        raise Refusal('a habit needs words, as in: otw add "pnpm here, not npm"')
    return quote
