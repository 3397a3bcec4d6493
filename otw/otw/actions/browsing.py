"""Look through all habits, a page at a time, by what each one does."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta

import attrs

from otw.actions import habits
from otw.actions.workspace import Workspace
from otw.store.projections import places
from otw.store.projections.places import Place
from otw.store.queries import overview, usage
from otw.store.queries.overview import Line
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, to_ms

PAGE = 50
BROKEN_WITHIN = timedelta(days=30)
BROKEN_TIMES = 2
IN_USE = ("enforced", "reminder")

ORDERS: Mapping[str, Callable[[Line], tuple[object, ...]]] = {
    "latest": lambda line: (line.said, line.id),
    "often": lambda line: (line.times, line.said, line.id),
}


@attrs.frozen(kw_only=True)
class Filter:
    """An empty field lets all through. With no `state`, habits that are not in use are left out."""

    words: str = ""
    project: str = ""
    source: str = ""
    state: str = ""
    order: str = "latest"


@attrs.frozen
class Standing:
    """A habit, and how it is doing."""

    habit: Correction
    line: Line
    checks: Counter[str]
    """How often its check `sent_back`, `asked` or was `overridden`."""
    broken: int
    """How often it was lately said again or overridden, if that keeps happening."""


@attrs.frozen
class Listing:
    shown: list[Standing]
    page: int
    pages: int
    found: int
    counts: Counter[str]
    """By state, with `broken`, what the filter's other fields let through."""
    stored: int


def browse(space: Workspace, wanted: Filter, page: int = 1) -> Listing:
    lines, broken = _lines(space), _broken(space)
    states = _by_state(_narrowed(space, lines, wanted), broken)
    found = sorted(states.get(wanted.state, ()), key=ORDERS[wanted.order], reverse=True)
    pages = max(1, -(-len(found) // PAGE))
    page = min(max(page, 1), pages)
    shown = _standings(space, found[(page - 1) * PAGE : page * PAGE], broken)
    counts = Counter({state: len(each) for state, each in states.items()})
    return Listing(shown, page, pages, len(found), counts, len(lines))


def every_id(space: Workspace, wanted: Filter) -> list[str]:
    """What `browse` finds, on all of its pages."""
    states = _by_state(_narrowed(space, _lines(space), wanted), _broken(space))
    return [line.id for line in states.get(wanted.state, ())]


def standing(space: Workspace, id_: str) -> Standing:
    return _standings(space, _lines(space, habits.find(space, id_).id), _broken(space))[0]


def count_waiting(space: Workspace) -> int:
    """How many habits have words that wait for the user's say."""
    return overview.count_held(space.store.db, to_ms(datetime.now(UTC)))


def projects(space: Workspace) -> dict[str, Place]:
    """By id, each project whose folder is known, with that as its `root`."""
    db = space.store.db
    return {id_: places.with_keys(db, [id_], root) for id_, root in overview.folders(db).items()}


def project_names(known: Collection[Place]) -> dict[str, str]:
    """By project, its folder's name, with the parent's where two projects share one."""
    roots: dict[str, str] = {}
    for place in sorted(known, key=lambda each: len(each.root)):
        roots.setdefault(place.id, place.root)
    uses = Counter(tail(root, 1) for root in roots.values())
    return {id_: tail(root, min(2, uses[tail(root, 1)])) for id_, root in roots.items()}


def tail(path: str, parts: int) -> str:
    return "/".join(re.split(r"[\\/]", path.rstrip("\\/"))[-parts:])


def _lines(space: Workspace, habit: str | None = None) -> list[Line]:
    return overview.lines(space.store.db, to_ms(datetime.now(UTC)), habit)


def _narrowed(space: Workspace, lines: Sequence[Line], wanted: Filter) -> list[Line]:
    """A project has the global habits too."""
    left = [
        line
        for line in lines
        if (not wanted.project or line.project in (wanted.project, GLOBAL))
        and wanted.source in ("", line.source)
    ]
    having = set(habits.having(space, [line.id for line in left], wanted.words))
    return [line for line in left if line.id in having]


def _by_state(lines: Sequence[Line], broken: Mapping[str, int]) -> dict[str, list[Line]]:
    states: dict[str, list[Line]] = {}
    for line in lines:
        states.setdefault(line.state, []).append(line)
    in_use = [line for state in IN_USE for line in states.get(state, ())]
    return states | {"": in_use, "broken": [line for line in in_use if line.id in broken]}


def _broken(space: Workspace) -> dict[str, int]:
    db, since = space.store.db, to_ms(datetime.now(UTC) - BROKEN_WITHIN)
    times = Counter(each.habit for each in usage.sayings(db) if each.after and each.said >= since)
    times.update({id_: of["overridden"] for id_, of in usage.check_counts(db, since).items()})
    return {habit: count for habit, count in times.items() if count >= BROKEN_TIMES}


def _standings(
    space: Workspace, lines: Sequence[Line], broken: Mapping[str, int]
) -> list[Standing]:
    checks = usage.check_counts(space.store.db)
    found = {habit.id: habit for habit in habits.summaries(space, [line.id for line in lines])}
    return [
        Standing(found[id_], line, checks[id_], broken.get(id_, 0) * (line.state in IN_USE))
        for line in lines
        if (id_ := line.id) in found
    ]
