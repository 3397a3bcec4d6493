"""Change a habit."""

from otw.actions.add import tidy_quote
from otw.actions.workspace import Refusal, Workspace
from otw.learning.recording import quote_digest
from otw.store.queries.guards import has_edited_check
from otw.store.queries.records import Correction
from otw.store.rows import Where, entry
from otw_events.checks import Check
from otw_events.habits import HabitEdited
from otw_policies.checking.derive import derive_check
from otw_policies.checking.rewording import outlives
from otw_policies.privacy.scrubbing import scrub_check


def edit(
    space: Workspace,
    habit: Correction,
    *,
    quote: str | None = None,
    project: str | None = None,
    check: Check | None = None,
    no_check: bool = False,
    reviewed: bool = False,
    **flags: bool | None,
) -> None:
    """`flags` are those of `HabitEdited`. The caller catches the index up."""
    event = HabitEdited(habit=habit.id, reviewed=reviewed).replace(**flags)
    if event.held is False and habit.origin != "human":
        raise Refusal(f"{habit.id} is not known to be your words. To make them so, use `otw add`.")
    if no_check and event.check_off is None:  # Or the next repeat would bring the check back.
        event = event.replace(check_off=True)
    if quote is not None:
        words = tidy_quote(quote)
        event = event.replace(quote=words, reworded=True, digest=quote_digest(space.store, words))
        if not (check or no_check) and not _keeps_check(space, habit, words):
            check = derive_check(words)
            no_check = check is None
    if check or no_check:
        event = event.replace(
            check=check and scrub_check(check),
            checks_on=check.on if check else "nothing",
            check_off=bool(event.check_off),
        )
    if event.firm and (no_check or not (check or habit.check)):
        raise Refusal(f"{habit.id} has no check to make firm. Give it one with --check.")
    if no_check:
        event = event.replace(firm=False)
    if event.firm and event.check_off is None:
        event = event.replace(check_off=False)
    space.store.append(entry(event, Where(project=habit.project if project is None else project)))


def _keeps_check(space: Workspace, habit: Correction, words: str) -> bool:
    """A check that came from the old words goes with them. One that the user gave stays."""
    if habit.check is None:
        return False
    given = has_edited_check(space.store.db, habit.id) and habit.check != derive_check(habit.quote)
    return given or outlives(habit.check, habit.quote, words)
