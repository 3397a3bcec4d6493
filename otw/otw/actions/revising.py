"""Edit a habit as a whole, in a form that may have stood open while it changed elsewhere."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from otw.actions import drafting, habits, reverting, trying
from otw.actions.edit import edit
from otw.actions.workspace import Refusal, Workspace
from otw.store.projections import places
from otw.store.projections.places import Place
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL
from otw_events.checks import CheckTarget, Near
from otw_policies.checks.language import FIELDS, FLAGS
from otw_policies.recall.quoting import printable

SWITCHES = ("pinned", "always", "ask", "firm", "check_off")


@attrs.frozen
class CheckDraft:
    on: CheckTarget
    fields: drafting.Fields


@attrs.frozen(kw_only=True)
class Draft:
    """A habit's fields as they are typed."""

    quote: str
    project: str
    paths: Sequence[str]
    until: str
    near: Near
    check: CheckDraft | None
    pinned: bool
    always: bool
    ask: bool
    firm: bool
    check_off: bool


@attrs.frozen
class Revision:
    draft: Draft
    seen: Mapping[str, str]
    """The `fingerprints` of the draft that the user began with."""


class Overtaken(Refusal):
    """Fields that the user changed have been changed elsewhere too."""

    def __init__(self, fields: Sequence[str]) -> None:
        super().__init__("this habit was changed elsewhere meanwhile, so nothing was saved.")
        self.fields = fields


class _Rehearsed(Exception):
    """Rolls a transaction back."""


def lines(text: str) -> tuple[str, ...]:
    """A list, as it is typed: one entry a line."""
    return tuple(line for line in printable(text, lines=True).splitlines() if line.strip())


def draft_of(space: Workspace, habit: Correction) -> Draft:
    def typed(entries: Sequence[str]) -> tuple[str, ...]:
        return lines("\n".join(entries))

    near, check = habit.near or Near(), habit.check
    fields = {name: getattr(check, name) for name in FIELDS[check.on]} if check else {}
    fields |= {name: typed(value) for name, value in fields.items() if name not in FLAGS}
    return Draft(
        quote=printable(habit.quote.replace("\r\n", "\n"), lines=True).strip(),
        project=places.with_keys(space.store.db, [habit.project]).id,
        paths=typed(habit.paths),
        until=f"{habit.until.astimezone():%Y-%m-%d %H:%M}" if habit.until else "",
        near=Near(paths=typed(near.paths), commands=typed(near.commands)),
        check=CheckDraft(check.on, fields) if check else None,
        **{name: getattr(habit, name) for name in SWITCHES},
    )


def fingerprints(space: Workspace, draft: Draft) -> dict[str, str]:
    values = attrs.asdict(draft, recurse=False)
    return {name: space.store.digest("draft", repr(value)) for name, value in values.items()}


def merged(space: Workspace, habit: Correction, revision: Revision) -> Revision:
    """The user's changes on top of the habit as it is now, to be saved knowingly."""
    present = draft_of(space, habit)
    changes = {name: getattr(revision.draft, name) for name in _differing(space, revision)}
    return Revision(attrs.evolve(present, **changes), fingerprints(space, present))


def revise(space: Workspace, id_: str, revision: Revision) -> reverting.Change:
    """Save only the fields that the user changed. The caller catches the index up."""
    with reverting.recorded(space, [id_]) as change:
        habit = habits.find(space, id_)
        present, draft = draft_of(space, habit), revision.draft
        changed = [
            n for n in _differing(space, revision) if getattr(present, n) != getattr(draft, n)
        ]
        elsewhere = _differing(space, Revision(present, revision.seen))
        if both := [name for name in changed if name in elsewhere]:
            raise Overtaken(both)
        if changed:
            edit(space, habit, **_as_edit(space, habit, draft, changed))
    return change


def rehearse(space: Workspace, id_: str, revision: Revision, place: Place) -> trying.Subject:
    """The habit as saving would leave it. New words are read anew, so the edit is really made."""
    habit = habits.find(space, id_)
    if not _differing(space, revision):
        return trying.of_habit(space, habit, place)
    with suppress(_Rehearsed), space.store.writing():
        revise(space, id_, merged(space, habit, revision))
        subject = trying.of_habit(space, habits.find(space, id_), place)
        raise _Rehearsed
    return subject


def _differing(space: Workspace, revision: Revision) -> list[str]:
    prints = fingerprints(space, revision.draft)
    return [name for name, each in prints.items() if revision.seen.get(name) != each]


def _as_edit(
    space: Workspace, habit: Correction, draft: Draft, changed: Sequence[str]
) -> dict[str, Any]:
    fields = {name: getattr(draft, name) for name in changed}
    if "project" in fields and not (
        draft.project == GLOBAL or places.keys_of(space.store.db, draft.project)
    ):
        raise Refusal("otw does not know that project.")
    if "paths" in fields:
        fields["paths"] = drafting.draft_list("paths", draft.paths)
    if "near" in fields:
        fields["near"] = drafting.draft_near(None, **attrs.asdict(draft.near))
    if "until" in fields:
        until = drafting.draft_end(draft.until) if draft.until else None
        fields |= {"until": until, "endless": until is None}
    if "check" in fields:
        check = draft.check and drafting.draft_check(None, draft.check.fields, draft.check.on)
        fields |= {"check": check, "no_check": check is None}
    return fields
