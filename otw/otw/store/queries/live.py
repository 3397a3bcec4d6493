"""What makes a habit live, as SQL that every query shares."""

from collections.abc import Sequence
from datetime import UTC, datetime

from otw.store.projections.habits import DUE, USABLE
from otw.store.rows import GLOBAL, to_ms

_PLACED = (
    "EXISTS (SELECT 1 FROM texts WHERE seq = {0}.paths_seq AND field = 'paths'"
    " AND EXISTS (SELECT 1 FROM json_each(body) WHERE value NOT LIKE '!%'))"
)
CEDING = (
    f"({_PLACED} AND NOT EXISTS (SELECT 1 FROM corrections old"
    f" WHERE old.habit = {{0}}.replaces AND {_PLACED.format('old')}))"
)
"""Of a correction: it applies only in some paths, and overturns a wider habit only there."""
SUCCESSORS = (
    "SELECT habit FROM corrections INDEXED BY corrections_by_replaced"
    f" WHERE replaces = h.id AND {DUE} AND {USABLE} AND NOT {CEDING.format('corrections')}"
)
"""The habits that overturn a row `h` of `habits`, each only where it applies itself."""
FINAL_SUCCESSORS = f"{SUCCESSORS} AND (h.project != '{GLOBAL}' OR project = '{GLOBAL}')"
"""Those that leave it nowhere to apply."""
ENDED = "(h.superseded OR coalesce(h.until <= :now, 0))"
STANDS_SOMEWHERE = f"NOT {ENDED} AND NOT EXISTS ({FINAL_SUCCESSORS})"


class Reach:
    """The habits that apply in a project at a moment: its own, and the global ones."""

    def __init__(self, projects: Sequence[str], now: int) -> None:
        self.projects = (*projects, GLOBAL)
        self.now = now
        self.names = [f":p{index}" for index in range(len(self.projects))]
        self.parameters: dict[str, object] = {"now": now}
        self.parameters.update((f"p{i}", project) for i, project in enumerate(self.projects))
        self.here = f"IN ({', '.join(self.names)})"
        self.replaced = f"({ENDED} OR EXISTS ({SUCCESSORS} AND project {self.here}))"
        """SQL about a row `h` of `habits`."""
        self.live = f"h.since <= :now AND NOT {self.replaced}"


def reach_now(projects: Sequence[str]) -> Reach:
    return Reach(projects, to_ms(datetime.now(UTC)))
