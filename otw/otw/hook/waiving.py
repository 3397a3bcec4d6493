"""A check stays quiet when the user asks for that very thing, unless they made it firm."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.queries.guards import guards
from otw_policies.checking.waivers import waives

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.hook.visit import Visit
    from otw.queries.guards import Guard


def waived_by(visit: Visit, words: str) -> list[str]:
    """The habits whose checks these words waive."""
    in_force = guards(visit.store.db, visit.reach)
    return sorted({guard.habit for guard in in_force if _waives(guard, words)})


def unwaived(visit: Visit, broken: Sequence[Guard]) -> list[Guard]:
    """Leave out the checks that this turn's prompts waive."""
    session = visit.session
    asked = [visit.store.texts(seq).get(field, "") for seq, field in session.asked]
    waived = {guard.habit for guard in broken if any(_waives(guard, words) for words in asked)}
    return [guard for guard in broken if guard.habit not in waived.union(session.waived)]


def _waives(guard: Guard, words: str) -> bool:
    return not guard.firm and waives(guard.check, words)
