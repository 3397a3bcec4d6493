"""Change a habit."""

from datetime import UTC, datetime
from typing import Any

from otw.actions.add import tidy_quote
from otw.actions.workspace import Refusal, Workspace, tilde
from otw.learning.given import first_reading, take_words
from otw.store.log import quote_digest
from otw.store.projections.habits import fixed_fields
from otw.store.queries.guards import offers
from otw.store.queries.records import Correction
from otw.store.queries.transfer import has_edited_check
from otw.store.rows import Where, entry
from otw_events.checks import Check
from otw_events.habits import HabitEdited
from otw_policies.grammar import outlives
from otw_policies.privacy.scrubbing import scrub_check, scrub_texts
from otw_policies.recall.quoting import printable


def edit(
    space: Workspace,
    habit: Correction,
    *,
    quote: str | None = None,
    project: str | None = None,
    check: Check | None = None,
    no_check: bool = False,
    stricter: bool = False,
    reviewed: bool = False,
    **fields: Any,
) -> None:
    """`fields` are those of `HabitEdited`, and `stricter` accepts the check that is on offer.

    The caller catches the index up.
    """
    check = _on_offer(space, habit) if stricter else check
    is_fixed = "check" in fixed_fields(space.store.db, habit.id)
    event = HabitEdited(habit=habit.id, reviewed=reviewed).replace(**fields)
    event = scrub_texts(event)
    if event.held is False and habit.origin != "human":
        raise Refusal(f"{habit.id} is not known to be your words. To make them so, use `otw add`.")
    if no_check and event.check_off is None:  # Or the next repeat would bring the check back.
        event = event.replace(check_off=True)
    keeps_check = True
    if quote is not None:
        words = tidy_quote(quote)
        require_own_words(habit)
        event = event.replace(quote=words, reworded=True, digest=quote_digest(space.store, words))
        keeps_check = bool(check or no_check) or _keeps_check(space, habit, words)
    left = check or (None if no_check else habit.check)
    if not keeps_check:
        left = first_reading(event.quote, datetime.now(UTC)).check
        event = event.replace(check_off=bool(event.check_off))
    if not keeps_check and is_fixed:  # No reading may change it, so the edit does.
        check, no_check = left, left is None
    if check or no_check:
        event = event.replace(
            check=check and scrub_check(check),
            checks_on=check.on if check else "nothing",
            check_off=bool(event.check_off),
        )
    if event.firm and not left:
        raise Refusal(f"{habit.id} has no check to make firm. Give it one, as with --starts.")
    if no_check or not (left or keeps_check):
        event = event.replace(firm=False)
    if event.firm and event.check_off is None:
        event = event.replace(check_off=False)
    where = Where(project=habit.project if project is None else project)
    if event.reworded:
        space.store.append(*take_words(event, where, keep=["check"] if keeps_check else []))
    else:
        space.store.append(entry(event, where))


def _on_offer(space: Workspace, habit: Correction) -> Check | None:
    if not (offer := offers(space.store.db).get(habit.id)):
        raise Refusal(f"no stricter check is on offer for {habit.id}.")
    return offer.check


def _keeps_check(space: Workspace, habit: Correction, words: str) -> bool:
    """A check that came from the old words goes with them. One that the user gave stays."""
    db = space.store.db
    # An import's check is fixed too, but it came with the old words.
    if "check" in fixed_fields(db, habit.id) and (
        habit.source != "import" or has_edited_check(db, habit.id)
    ):
        return True
    return habit.check is not None and outlives(habit.check, habit.quote, words)


def require_own_words(habit: Correction) -> None:
    if habit.file and habit.voice != "user":
        raise Refusal(
            f"{habit.id} is quoted from {printable(tilde(habit.file))}:{habit.line}."
            " Change its words there, and otw takes them up."
        )
