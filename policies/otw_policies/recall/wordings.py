"""Which of a habit's messages goes beside its quote."""

from collections import Counter
from collections.abc import Sequence

from otw_policies.habits.gist import gist

MAX_CHARS = 200


def most_typical(quotes: Sequence[str], *, besides: str) -> str:
    """The one whose words the others use most. Of equals, the first."""
    said = {quote: set(gist(quote).split()) for quote in quotes}
    uses = Counter(word for quote in quotes for word in said[quote])
    offered = (q for q in quotes if said[q] and len(q) <= MAX_CHARS and gist(q) != gist(besides))
    return max(
        offered, key=lambda q: sum(map(uses.__getitem__, said[q])) / len(said[q]), default=""
    )
