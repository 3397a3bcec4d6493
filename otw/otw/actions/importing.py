"""Import corrections. Importing a file twice changes nothing."""

import os
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import attrs

from otw.actions.add import EVERYWHERE, QUOTE_CHARS
from otw.actions.workspace import Workspace
from otw.learning.recording import ABOUT_CHARS, REQUEST_CHARS, quote_digest
from otw.pipeline import scoping
from otw.store.hashing import digest
from otw.store.projections.places import KEY_SEPARATOR, Place
from otw.store.rows import GLOBAL, NOWHERE, Entry, Where, entry, to_ms
from otw_events.habits import CorrectionRecorded, HabitEdited
from otw_policies.importing import Imported, read_corrections
from otw_policies.judging.verdicts import tidy_cues
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import scrub_check
from otw_policies.recall.quoting import stands_alone

BATCH = 1000
_ID = re.compile(r"\w[\w.:-]{0,63}", re.ASCII)
_KEYS = re.compile(r"[0-9a-f]{16}(?:\+[0-9a-f]{16})*")


@attrs.define
class Outcome:
    imported: int = 0
    unchanged: int = 0
    quarantined: int = 0
    not_human: int = 0
    """Those of the quarantined that no project would release."""
    problems: list[tuple[int, str]] = attrs.Factory(list)
    """Each bad line's number, and what is wrong with it."""


class _Known(NamedTuple):
    habit: str
    project: str
    digest: str
    key: str | None
    before_edits: tuple[str, str] = ("", "")
    """The `digest` and `project` that it was recorded with."""

    def is_same(self, words: str, place: Place) -> bool:
        """An export holds it as it then was, which is before or after any edit."""
        digest, project = self.before_edits
        here = not {self.project, project or self.project}.isdisjoint((place.id, *place.ids))
        return here and words in (self.digest, digest)


def import_corrections(
    space: Workspace,
    text: str,
    *,
    cwd: str | None = None,
    mapped: Mapping[str, str] | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Outcome:
    """`cwd` is for records that name no project. The caller catches the index up."""
    outcome, now, lines = Outcome(), datetime.now(UTC), []
    for number, line in read_corrections(text, mapped or {}):
        if isinstance(line, str):
            outcome.problems.append((number, line))
        else:
            lines.append(line)
    # Oldest first, and of equals the plain ones, so that each finds what it repeats or replaces.
    lines.sort(key=lambda line: (line.time or now, bool(line.repeats or line.replaces)))
    importer = _Importer(space, cwd, now, outcome)
    for start in range(0, len(lines), BATCH):
        entries = [made for line in lines[start : start + BATCH] for made in importer.take(line)]
        space.store.append(*entries)
        progress(min(start + BATCH, len(lines)), len(lines))
    return outcome


class _Importer:
    def __init__(self, space: Workspace, cwd: str | None, now: datetime, outcome: Outcome) -> None:
        self._space, self._cwd, self._now, self._outcome = space, cwd, now, outcome
        self._places: dict[str, Place] = {}
        self._renamed: dict[tuple[str, str], str] = {}
        """By project, the ids that the file uses and the store could not."""
        self._known: dict[str, _Known] = {}
        self._said: dict[str, int] = {}
        self._worded: dict[tuple[str, str], str] = {}
        query = (
            "SELECT id, said, lasting, habit, c.project, digest, key,"
            " json_extract(data, '$.digest'), e.project"
            " FROM corrections c JOIN events e USING (seq)"
        )
        for id_, said, lasting, *now, words, project in space.store.db.execute(query):
            known = _Known(*now)._replace(before_edits=(words, project))
            self._remember(id_, known, said, lasting=lasting)

    def take(self, line: Imported) -> list[Entry]:
        store, place = self._space.store, self._place_of(line)
        quote = redact(line.quote, QUOTE_CHARS)
        words = quote_digest(store, quote)
        content = store.digest("import", line.id, words, line.time, line.request)
        key = store.digest(content, place.id)
        id_ = line.id if _ID.fullmatch(line.id) else f"c{content[:10]}"
        for candidate in (id_, f"{id_[:50]}-{key[:8]}"):
            self._renamed[place.id, line.id] = id_ = candidate
            if (known := self._known.get(id_)) is None:
                break
            if known.key == key or known.is_same(words, place):
                self._outcome.unchanged += 1
                return []
            if known.digest == words and place.id and not known.project:
                self._outcome.imported += 1  # It was quarantined for want of a project.
                self._known[id_] = known._replace(project=place.id)
                return [entry(HabitEdited(habit=known.habit), Where(project=place.id))]
        event = self._event(line, id_, quote, words, place)
        known = _Known(event.habit or id_, place.id, words, key)
        self._remember(id_, known, to_ms(event.said), lasting=line.lasting)
        self._outcome.imported += 1
        self._outcome.quarantined += not place.id or event.origin != "human"
        self._outcome.not_human += event.origin != "human"
        where = Where(project=place.id)
        # A key that is taken belongs to a forgotten record, which an import is asked to restore.
        made = [entry(event, where, key=None if store.has(key) else key)]
        if line.check_off:
            made.append(entry(HabitEdited(habit=known.habit, check_off=True), where))
        return made

    def _event(
        self, line: Imported, id_: str, quote: str, words: str, place: Place
    ) -> CorrectionRecorded:
        said, alone = line.time or self._now, stands_alone(quote)
        repeats = self._habit_named(line.repeats, place)
        if alone and not (repeats or line.id):
            repeats = self._worded.get((place.id, words))
        habit = (repeats or id_) if line.lasting else ""
        replaces = self._habit_named(line.replaces, place, across_scopes=True) if habit else None
        outdated = self._said.get(replaces or "", 0) > to_ms(said)
        return CorrectionRecorded(
            id=id_,
            habit=habit,
            said=said,
            quote=quote,
            request=line.request and redact(line.request, REQUEST_CHARS),
            about=line.about and redact(line.about, 2 * ABOUT_CHARS),
            cwd=redact(line.cwd, QUOTE_CHARS) if line.cwd else place.root,
            cues=tidy_cues(line.cues),
            check=line.check and scrub_check(line.check),
            checks_on=line.check.on if line.check else None,
            digest=words,
            kind=line.known_kind,
            origin="human" if line.origin.lower() == "human" else "unknown",
            alone=alone,
            stated=line.stated,
            always=line.always,
            held=line.held,
            pinned=line.pinned,
            firm=line.firm,
            replaces=None if outdated or replaces == habit else replaces,
            superseded=line.superseded or (outdated and not repeats),
            source="import",
        )

    def _habit_named(self, name: str, place: Place, *, across_scopes: bool = False) -> str | None:
        """The habit of the record that the file calls `name`. One that is missing keeps its id."""
        id_ = self._renamed.get((place.id, name), name) if name else ""
        if known := self._known.get(id_):
            overlaps = across_scopes and GLOBAL in (place.id, known.project)
            return known.habit if overlaps or known.project in (place.id, *place.ids) else None
        return id_ if _ID.fullmatch(id_) else None

    def _remember(self, id_: str, known: _Known, said: int, *, lasting: bool) -> None:
        self._known[id_] = known
        if lasting:
            self._said[known.habit] = max(said, self._said.get(known.habit, 0))
            self._worded.setdefault((known.project, known.digest), known.habit)

    def _place_of(self, line: Imported) -> Place:
        if line.everywhere:
            return EVERYWHERE
        project, cwd = line.project, os.path.expanduser(line.cwd or line.project or self._cwd or "")
        if os.path.isabs(cwd) and not _KEYS.fullmatch(project):
            project = ""  # Another tool's name for it says less than a directory does.
        if (name := project or cwd) not in self._places:
            self._places[name] = self._resolve(project, cwd)
        return self._places[name]

    def _resolve(self, project: str, cwd: str) -> Place:
        if project:
            ours = _KEYS.fullmatch(project)
            keys = project.split(KEY_SEPARATOR) if ours else [digest(project)]
            place, entries = scoping.with_keys(self._space.store, keys, NOWHERE)
            self._space.store.append(*entries)
            return place
        # A relative directory was relative to something that the file does not tell.
        return self._space.place(cwd, remember=True) if os.path.isabs(cwd) else Place()
