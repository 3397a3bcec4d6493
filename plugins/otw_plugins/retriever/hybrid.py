"""The default retriever."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.api import hookimpl
from otw_plugins.retriever.scan import scan

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from otw.api import Habit, Match, Query


@hookimpl
def otw_retrieve(query: Query, habits: Mapping[str, Habit]) -> Iterable[Match]:
    return scan(query, habits)
