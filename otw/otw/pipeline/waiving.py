"""A check stays quiet when the user asks for that very thing, unless they made it firm."""

from collections.abc import Sequence
from functools import cache, partial

from otw.pipeline.rulebook import Guard, rulebook
from otw.pipeline.visit import Visit
from otw_events.checks import Check
from otw_policies.grammar import Prompt

ENDED = "!"
"""Before a habit's id in a prompt's `waived`, it undoes an earlier entry of the turn."""


def waived_by(visit: Visit, words: str) -> list[str]:
    """The habits whose checks these words waive, and those whose waivers they end, marked."""
    prompt = Prompt(words)
    in_force = [guard for guard in rulebook(visit).guards if _may_be_waived(guard)]
    waived = {guard.habit for guard in in_force if prompt.waives(guard.rule.check)}
    earlier = (guard for guard in in_force if guard.habit in visit.session.waived)
    ended = {guard.habit for guard in earlier if prompt.withdraws(guard.rule.check)}
    return sorted(waived | {ENDED + habit for habit in ended - waived})


def unwaived(visit: Visit, broken: Sequence[Guard]) -> list[Guard]:
    """Leave out the checks that this turn's prompts waive."""
    session = visit.session
    asked = [Prompt(visit.store.texts(seq).get(field, "")) for seq, field in session.asked]
    last_marks = {mark.removeprefix(ENDED): mark for mark in session.waived}
    is_waived = cache(partial(_is_waived, prompts=asked))
    waived = {each.habit for each in broken if _may_be_waived(each) and is_waived(each.rule.check)}
    waived.update(last_marks.values())
    return [guard for guard in broken if guard.habit not in waived]


def _may_be_waived(guard: Guard) -> bool:
    return guard.watch.ask or not guard.watch.firm


def _is_waived(check: Check, prompts: Sequence[Prompt]) -> bool:
    """The last prompt that has a say decides."""
    for prompt in reversed(prompts):
        if prompt.waives(check):
            return True
        if prompt.withdraws(check):
            break
    return False
