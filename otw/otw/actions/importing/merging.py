"""Fit a file's records in with those that the store has."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from otw.actions.importing.outcome import Outcome
from otw.actions.importing.projects import FileProjects, is_from_otw
from otw.actions.workspace import Workspace
from otw.learning.given import take_words
from otw.store.log import quote_digest
from otw.store.projections.places import Place
from otw.store.queries import records, transfer
from otw.store.queries.transfer import Known
from otw.store.rows import GLOBAL, Entry, Where, entry, to_ms
from otw.store.staging import Staging
from otw_events.checks import Near
from otw_events.habits import CorrectionRecorded, HabitEdited
from otw_events.importing import ReadingPutOff
from otw_policies.grammar import stands_alone, weakens_safeguard
from otw_policies.importing import Imported

_ID = re.compile(r"\w[\w.:-]{0,63}", re.ASCII)
_EDITABLE = ("lasting", "kind", "always", "pinned", "firm", "check_off", "paths", "ask", "until")
_AS_GIVEN = (
    *("quote", "request", "about", "cues", "check", "paths", "near", "ask", "until", "fixed"),
    *("kind", "stated", "always", "held", "pinned", "firm", "routine"),
    *("voice", "file", "line", "loaded_by"),
)


class Merger:
    def __init__(
        self,
        space: Workspace,
        projects: FileProjects,
        staging: Staging[Imported],
        outcome: Outcome,
        now: datetime,
    ) -> None:
        self._store, self._approve = space.store, space.config.approve
        self._projects, self._staging, self._outcome, self._now = projects, staging, outcome, now
        self._edits = transfer.last_edits(space.store.db)
        self._rechecked: set[str] = set()
        self._checked: set[str] = set()
        """The habits whose check the file gives, and which no repeat's words may widen."""
        # What the batch has made, which the store does not have yet.
        self._known: dict[str, Known] = {}
        self._worded: dict[tuple[str, str], str] = {}
        self._said: dict[str, int] = {}
        self._put_off: list[str] | None = None

    def merge(self, batch: Iterable[Imported], *, read_now: bool) -> None:
        self._put_off = None if read_now else []
        entries = [made for line in batch for made in self._take(line)]
        if self._put_off:
            entries.append(entry(ReadingPutOff(habits=tuple(self._put_off))))
            self._outcome.unread += len(self._put_off)
        self._store.append(*entries)
        self._known, self._worded, self._said = {}, {}, {}

    def _take(self, line: Imported) -> list[Entry]:
        store, place = self._store, self._projects.place_of(line)
        words = quote_digest(store, line.quote)
        content = store.digest("import", line.id, words, line.time, line.request)
        key = store.digest(content, self._projects.named_by(line).id)
        wanted = line.id if _ID.fullmatch(line.id) else f"c{content[:10]}"
        made = None
        for id_ in (wanted, f"{wanted[:50]}-{key[:8]}"):
            known = self._known.get(id_) or transfer.known(store.db, id_)
            if known is None or (made := self._again(line, id_, known, words, key)) is not None:
                break
        if line.id and id_ != line.id:
            self._staging.rename(place.id, line.id, id_)
        if made is None:
            made = self._record(line, id_, words, key, place)
        self._outcome.imported += bool(made)
        self._outcome.unchanged += not made
        return made

    def _again(
        self, line: Imported, id_: str, known: Known, words: str, key: str
    ) -> list[Entry] | None:
        """What a record that the store has already changes. `None` if it only has the same id."""
        place, named = self._projects.place_of(line), self._projects.named_by(line)
        has_words = words in (known.digest, known.first_digest)
        was_stray = self._projects.is_taken_in(line) and known.project in named.ids
        if has_words and place.id and (was_stray or not known.project):
            self._known[id_] = known._replace(project=place.id)
            return [entry(HabitEdited(habit=known.habit), Where(project=place.id))]
        homes = {known.project, known.first_project or known.project}
        is_here = not homes.isdisjoint((place.id, *place.ids))
        # otw's own ids and times hold through every edit, be it of the words or of the scope.
        is_own = line.time is not None and to_ms(line.time) == known.said
        is_own &= (is_from_otw(line) or line.everywhere) and (is_here or has_words)
        is_own &= has_words or line.edited is not None or known.habit in self._edits
        if is_own and line.edited and to_ms(line.edited) > self._edits.get(known.habit, 0):
            return self._edited(line, id_, known, words, place)
        if known.key == key or (is_here and has_words):
            return []
        return [] if is_own and known.habit in self._edits else None

    def _edited(
        self, line: Imported, id_: str, known: Known, words: str, place: Place
    ) -> list[Entry]:
        """Take over what the user has changed on the other machine since."""
        said = records.records_of(self._store.db, known.habit)
        if (old := next((record for record in said if record.id == id_), None)) is None:
            return []
        changes: dict[str, Any] = {
            name: getattr(line, name)
            for name in _EDITABLE
            if getattr(line, name) != getattr(old, name)
        }
        if old.until and not line.until:
            changes["endless"] = True
        if line.near != old.near:
            changes["near"] = line.near or Near()
        # An edit sets the check of the whole habit, so a later record must set its own again.
        if line.check != old.check or (line.check and known.habit in self._rechecked):
            self._rechecked.add(known.habit)
            changes |= {"check": line.check, "checks_on": getattr(line.check, "on", "nothing")}
        if line.quote != old.quote:
            changes |= {"quote": line.quote, "reworded": True, "digest": words, "cues": line.cues}
        if not old.held and (line.held or (line.quote != old.quote and self._is_doubtful(line))):
            changes["held"] = True
        if not changes and old.project in (place.id, *place.ids):
            return []
        edit = HabitEdited(habit=known.habit).replace(**changes)
        return [entry(edit, Where(project=place.id), time=line.edited)]

    def _is_doubtful(self, line: Imported) -> bool:
        """That it was accepted elsewhere is only the file's word."""
        return self._approve or weakens_safeguard(line.quote)

    def _record(self, line: Imported, id_: str, words: str, key: str, place: Place) -> list[Entry]:
        event, where = self._event(line, id_, words, place), Where(project=place.id)
        if line.check:
            self._checked.add(event.habit)
        elif event.habit in self._checked:
            event = event.replace(fixed=(*event.fixed, "check"))
        self._known[id_] = Known(event.habit or id_, place.id, words, to_ms(event.said), key)
        if event.habit:
            self._said[event.habit] = to_ms(event.said)
            self._worded.setdefault((place.id, words), event.habit)
        # A key that is taken belongs to a forgotten record, which an import is asked to restore.
        fresh = None if self._store.has(key) else key
        if self._put_off is not None and event.habit and not line.is_read:
            self._put_off.append(event.habit)
        if line.is_read or self._put_off is not None:
            held = line.held or (line.lasting and self._is_doubtful(line))
            made = [entry(event.replace(held=held), where, key=fresh)]
        else:
            made = take_words(event, where, approve=self._approve, key=fresh)
        self._outcome.held += bool(made[0][0].data.get("held"))
        self._outcome.quarantined += not place.id or event.origin != "human"
        self._outcome.not_human += event.origin != "human"
        if line.check_off or line.edited:
            edit = HabitEdited(habit=event.habit or id_, check_off=line.check_off or None)
            made.append(entry(edit, where, time=line.edited))
        return made

    def _event(self, line: Imported, id_: str, words: str, place: Place) -> CorrectionRecorded:
        db, said = self._store.db, line.time or self._now
        alone = stands_alone(line.quote) if line.alone is None else line.alone
        repeats = self._habit_named(line.repeats, place)
        if alone and not (repeats or line.id):
            repeats = self._worded.get((place.id, words)) or transfer.habit_with_words(
                db, [place.id], [words]
            )
        habit = (repeats or id_) if line.lasting else ""
        replaces = self._habit_named(line.replaces, place, across_scopes=True) if habit else None
        outdated = replaces is not None and to_ms(said) < max(
            self._said.get(replaces, 0), transfer.last_said(db, replaces)
        )
        return CorrectionRecorded(
            id=id_,
            habit=habit,
            said=said,
            cwd=place.root if self._projects.is_taken_in(line) else line.cwd or place.root,
            checks_on=line.check.on if line.check else None,
            digest=words,
            origin="human" if line.origin.lower() == "human" else "unknown",
            alone=alone,
            replaces=None if outdated or replaces == habit else replaces,
            superseded=line.superseded or (outdated and not repeats),
            source="import",
            **{name: getattr(line, name) for name in _AS_GIVEN},
        )

    def _habit_named(self, name: str, place: Place, *, across_scopes: bool = False) -> str | None:
        """The habit of the record that the file calls `name`. One that is missing keeps its id."""
        if not name:
            return None
        id_ = self._staging.renamed(place.id, name)
        if known := self._known.get(id_) or transfer.known(self._store.db, id_):
            overlaps = across_scopes and GLOBAL in (place.id, known.project)
            return known.habit if overlaps or known.project in (place.id, *place.ids) else None
        return id_ if _ID.fullmatch(id_) else None
