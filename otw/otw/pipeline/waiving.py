"""A check stays quiet when the user asks for that very thing, unless they made it firm."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.store.queries.guards import guards
from otw_policies.checking.waivers import waives, withdraws

if TYPE_CHECKING:
    from collections.abc import Sequence

    from otw.pipeline.visit import Visit
    from otw.store.queries.guards import Guard

ENDED = "!"
"""Before a habit's id in a prompt's `waived`, it undoes an earlier entry of the turn."""


def waived_by(visit: Visit, words: str) -> list[str]:
    """The habits whose checks these words waive, and those whose waivers they end, marked."""
    in_force = guards(visit.store.db, visit.reach)
    waived = {guard.habit for guard in in_force if not guard.firm and waives(guard.check, words)}
    earlier = (guard for guard in in_force if guard.habit in visit.session.waived)
    ended = {guard.habit for guard in earlier if withdraws(guard.check, words)}
    return sorted(waived | {ENDED + habit for habit in ended - waived})


def unwaived(visit: Visit, broken: Sequence[Guard]) -> list[Guard]:
    """Leave out the checks that this turn's prompts waive."""
    session = visit.session
    asked = [visit.store.texts(seq).get(field, "") for seq, field in session.asked]
    last_marks = {mark.removeprefix(ENDED): mark for mark in session.waived}
    waived = {guard.habit for guard in broken if _is_waived(guard, asked)}
    waived.update(last_marks.values())
    return [guard for guard in broken if guard.habit not in waived]


def _is_waived(guard: Guard, prompts: Sequence[str]) -> bool:
    """The last prompt that has a say decides."""
    for words in reversed(prompts):
        if waives(guard.check, words):
            return not guard.firm
        if withdraws(guard.check, words):
            break
    return False
