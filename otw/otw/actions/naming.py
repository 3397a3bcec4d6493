"""Which habits the user means by their ids, or by a few of their words."""

import json
import re
from collections.abc import Sequence
from itertools import groupby

from otw.actions import habits
from otw.actions.wording import habit_line
from otw.actions.workspace import Refusal, Workspace
from otw.store.projections.places import Place
from otw.store.queries import records
from otw.store.queries.records import Correction
from otw.store.rows import storable
from otw_policies.text.scripts import CJK

MAX_OFFERED = 8


def named(space: Workspace, names: Sequence[str], place: Place) -> list[Correction]:
    """Loose words in a row are one name: apart, each could mean a habit that was never meant."""

    def is_loose(name: str) -> bool:
        return len(name.split()) == 1 and not _is_id(space, name)

    runs = (([" ".join(run)] if loose else run) for loose, run in groupby(names, is_loose))
    found = (one_named(space, name, place) for run in runs for name in run)
    return list({habit.id: habit for habit in found}.values())


def one_named(space: Workspace, name: str, place: Place) -> Correction:
    """An id reaches any project. Words reach only the habits that apply in `place`."""
    if _is_id(space, name):
        return habits.find(space, name)
    ids = _having(space, name, place)
    offered = list(habits.summaries(space, ids[:MAX_OFFERED]))
    if len(offered) == 1:
        return offered[0]
    spelled = json.dumps(name, ensure_ascii=False)
    if not offered:
        raise Refusal(
            f"there is no habit {spelled}, by its id or by its words in this project."
            " `otw list --all` shows them all."
        )
    lines = [f"{len(ids):,} habits have the words {spelled}. Name one by its id:"]
    raise Refusal("\n".join([*lines, *(f"  {habit_line(habit)}" for habit in offered)]))


def _is_id(space: Workspace, name: str) -> bool:
    return records.habit_of(space.store.db, storable(name)) is not None


def _having(space: Workspace, name: str, place: Place) -> list[str]:
    """The habits whose very words these are or, with none, those that have them all."""
    if not (wanted := name.casefold().split()):
        return []
    ids = habits.ids_of(space, place, name)
    quotes = {
        id_: text.casefold() for id_, (text, _) in records.searchable(space.store.db, ids).items()
    }
    exact = [id_ for id_ in ids if wanted in map(str.split, quotes[id_].splitlines())]
    # Whole words only, or "npm" would name a habit about pnpm.
    edge = f"[^\\W_{CJK}]"
    patterns = [re.compile(f"(?<!{edge}){re.escape(word)}(?!{edge})") for word in wanted]
    return exact or [id_ for id_ in ids if all(each.search(quotes[id_]) for each in patterns)]
