"""Adopt rules files, trust a team's, and mute a rule. The first two make a `Proposal` to show."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from otw.actions.sharing import team_copies
from otw.actions.workspace import Refusal, Workspace
from otw.rules import finding
from otw.rules.files import THE_USER, Files, files_of
from otw.rules.following import Look, follow
from otw.rules.placing import Offer, set_state
from otw.rules.reading import Problem
from otw.store.projections.places import Place
from otw.store.queries import file_rules
from otw.store.queries.records import Correction
from otw.store.rows import Where, entry
from otw_events.rules import FilesAdopted


class _Part(NamedTuple):
    look: Look
    adopted: FilesAdopted
    offers: list[Offer]


@attrs.frozen
class Proposal:
    """What is accepted is what was shown, even if the files change in between."""

    offers: list[Offer]
    problems: list[Problem]
    files: list[finding.Source]
    known: int
    """How many more rules the files have, which were accepted before."""
    _parts: Sequence[_Part]

    def accept(self, only: Collection[str] | None = None) -> None:
        """`only` has ids of records. One that switches off a safeguard is kept as held.

        The caller catches the index up.
        """
        for look, adopted, offers in self._parts:
            files = look.files
            with files.store.writing():
                if adopted != files.adopted():
                    files.store.append(entry(adopted, Where(project=files.place.id)))
                chosen = [offer for offer in offers if only is None or offer.record.id in only]
                look.settle(chosen, were_shown=True)


def to_adopt(space: Workspace, place: Place, paths: Sequence[str] = ()) -> Proposal:
    """With no `paths`, every file that a host loads for this project and this user."""
    every, parts = files_of(space.store, space.plugins, place), []
    for path in paths:
        if not os.path.isfile(path):
            raise Refusal(f"{path} is not a file.")
    for files, names in zip(
        every, _named(every, paths) if paths else map(_found, every), strict=True
    ):
        if names:
            before = files.adopted()
            adopted = FilesAdopted(
                files=tuple(sorted({*before.files, *map(files.name_digest, names)})),
                all_found=before.all_found or not paths,
            )
            parts.append(_part(files, adopted, names))
    return _proposal(parts, with_team=False)


def to_trust(space: Workspace, place: Place) -> Proposal:
    """The team's rules, and those that came into adopted files, that the user has not accepted."""
    every = files_of(space.store, space.plugins, place)
    for files in every:
        follow(files)
    parts = [_part(files, files.adopted()) for files in every if files.last_read()]
    return _proposal(parts, with_team=True)


def take_up_changes(space: Workspace, place: Place) -> None:
    """What a hook does before each prompt."""
    if sum(map(follow, files_of(space.store, space.plugins, place))):
        space.catch_up()


def release(space: Workspace, place: Place, paths: Sequence[str] = ()) -> int:
    """Stop following these files, or all of the project's. Return how many rules that retires."""
    every, retired = files_of(space.store, space.plugins, place), 0
    for files, names in zip(every, _named(every, paths), strict=True):
        if names or not (paths or files.place == THE_USER):
            before = files.adopted()
            followed = {top.name for top in files.tops(before) if top.format != finding.TEAM}
            if strangers := set(names) - followed:
                raise Refusal(f"{min(strangers)} is not adopted, or only as another file's import.")
            kept = sorted(map(files.name_digest, followed - set(names))) if paths else []
            live = _live(files)
            space.store.append(
                entry(FilesAdopted(files=tuple(kept)), Where(project=files.place.id))
            )
            follow(files)
            retired += live - _live(files)
    return retired


def mute(space: Workspace, habit: Correction, *, muted: bool = True) -> None:
    """The file stays as it is, and so do the others who follow it."""
    if (row := file_rules.placed(space.store.db, habit.id)) is None:
        raise Refusal(
            f"{habit.id} is your own habit, and no rule of a file."
            f" `otw edit {habit.id} --hold` sets it aside."
        )
    if muted:
        # Or the team's copy of an adopted rule would take its place.
        rows = [row, *team_copies(space, [row.project], [habit.id])]
        space.store.append(*(made for each in rows for made in set_state(each, "muted")))
    elif row.state == "muted":
        # Whether it is back in force is for the files to say.
        space.store.append(*set_state(row, "gone", own=habit.id))


def muted(space: Workspace, place: Place) -> list[str]:
    rows = file_rules.placed_in(space.store.db, (*place.ids, *THE_USER.ids))
    return [row.habit for row in rows if row.state == "muted" and row.applies_in]


def _live(files: Files) -> int:
    return sum(row.state == "live" for row in file_rules.placed_in(files.store.db, files.place.ids))


def _found(files: Files) -> list[str]:
    # The folders of a home are other projects.
    is_walked = files.root and not Path.home().resolve().is_relative_to(files.root)
    folders = finding.subfolders(files.root) if files.root and is_walked else []
    return [source.name for source in finding.found_by_hosts(files.plugins, files.root, folders)]


def _named(every: Sequence[Files], paths: Sequence[str]) -> list[list[str]]:
    """For the project and for the user. A file is the user's if a host loads it everywhere."""
    *project, user = every
    users = {os.path.realpath(name): name for name in _found(user)}
    theirs, others = [], []
    for path in map(Path, paths):
        place = _located(path, project[0].root if project else None)
        inside = bool(project) and place.is_relative_to(project[0].place.root)
        if (real := os.path.realpath(path)) in users and not (inside and path.is_symlink()):
            theirs.append(users[real])
        elif not project:
            raise Refusal("this directory belongs to no project, so the file would apply nowhere.")
        else:
            others.append(finding.source_at(place, project[0].root).name)
    return [others, theirs] if project else [theirs]


def _located(path: Path, root: Path | None) -> Path:
    """The project's own links are left in it, since where they lead is checked against the root."""
    path = Path(os.path.abspath(path))
    top = next((each for each in reversed(path.parents) if each.resolve() == root), path.parent)
    return top.resolve() / path.relative_to(top)


def _part(files: Files, adopted: FilesAdopted, names: Sequence[str] = ()) -> _Part:
    look = Look(files, files.tops(adopted, names))
    placer = look.placer()
    # Adopting is no trust in the team's rules. Each command brings back only its own kind.
    rules = [rule for rule in placer.new() if not (names and rule.is_teams)]
    rules += (rule for rule in placer.forgotten() if rule.is_teams != bool(names))
    return _Part(look, adopted, [placer.offer(rule) for rule in rules])


def _proposal(parts: Sequence[_Part], *, with_team: bool) -> Proposal:
    readings = [part.look.reading for part in parts]
    sources = [
        source
        for reading in readings
        for source in reading.sources
        if with_team or source.format != finding.TEAM
    ]
    names = {source.name for source in sources}
    return Proposal(
        [offer for part in parts for offer in part.offers],
        [problem for each in readings for problem in each.problems if problem.file in names],
        sources,
        sum(rule.source.name in names for part in parts for rule in part.look.placer().accepted()),
        parts,
    )
