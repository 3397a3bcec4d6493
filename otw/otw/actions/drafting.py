"""Write a check, and a habit's place and end, from separate values instead of JSON."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import attrs

from otw.actions.workspace import Refusal
from otw_events.checks import Check, CheckTarget, Near
from otw_policies.checks.language import FIELDS, check_to_json, parse_check, parse_list
from otw_policies.dates import parse_time
from otw_policies.grammar import read_rule

Fields = Mapping[str, Sequence[str] | bool]
"""By the name that it has in JSON. An empty list, or one of empty strings, removes a field."""

_TELLING: Sequence[tuple[CheckTarget, set[str]]] = (
    ("tool", {"names"}),
    ("command", {"starts", "first", "branches", "indirect"}),
    ("finish", {"also"}),
    ("file", {"paths", "existing", "new"}),
    ("finish", {"unless", "paths"}),
)
"""The fields that show which kind of check is meant, if it takes all of those given."""


def draft_check(old: Check | None, fields: Fields, on: CheckTarget | None = None) -> Check:
    """The old check with these fields in place of its own, or a new one if its kind lacks them."""
    given = {name: _without_blanks(value) for name, value in fields.items()}
    named = {name for name, value in given.items() if value}
    if on is None and old and named <= set(FIELDS[old.on]):
        on = old.on
    on = on or next(
        (kind for kind, by in _TELLING if named & by and named <= set(FIELDS[kind])), None
    )
    if on is None:
        raise Refusal(f"say what the check looks at, with --on {', '.join(FIELDS)}.")
    fresh = {"on": on, "indirect": on == "command" and "starts" in named}
    base = check_to_json(old) if old and old.on == on else fresh
    try:
        return parse_check(base | given)
    except ValueError as error:
        raise Refusal(f"{error}.") from None


def draft_list(name: str, entries: Sequence[str]) -> tuple[str, ...]:
    try:
        return parse_list(name, _without_blanks(entries))
    except ValueError as error:
        raise Refusal(f"{error}.") from None


def draft_near(old: Near | None, **lists: Sequence[str]) -> Near:
    """`paths` and `commands` each replace the old list, if they have entries."""
    given = {name: draft_list(name, entries) for name, entries in lists.items() if entries}
    return attrs.evolve(old or Near(), **given)


def draft_end(words: str) -> datetime:
    """A date, a time, or words such as "Friday". A day lasts to its end, in the local zone."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(words) + timedelta(days=1), time()).astimezone(
            UTC
        )
    with suppress(ValueError):
        return datetime.fromisoformat(words).astimezone(UTC)
    now = datetime.now().astimezone()
    for rule in (f"don't deploy until {words}", f"don't deploy for {words}"):
        if until := read_rule(rule, now).until:
            return until
    try:
        return parse_time(words)
    except ValueError as error:
        raise Refusal(f"the end {error}.") from None


def _without_blanks(value: Sequence[str] | bool) -> Any:
    return value if isinstance(value, bool) else [entry for entry in value if entry]
