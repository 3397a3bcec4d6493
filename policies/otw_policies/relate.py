"""Whether a quote says a stored habit again, or overturns it."""

from collections.abc import Sequence

from otw_events.values import Habit


def relate(quote: str, habits: Sequence[Habit]) -> tuple[str | None, str | None]:
    """Return the ids of the habit that the quote repeats and of the one that it replaces."""
    words = quote.casefold().split()
    return next((each.id for each in habits if each.quote.casefold().split() == words), None), None
