"""From rules to habits: which are new, which have moved or gone, and which give way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property

import attrs

from otw.learning.given import READ_FIELDS, with_reading
from otw.rules.finding import TEAM_FOLDER
from otw.rules.reading import Reading, Rule
from otw.store.log import Store, quote_digest
from otw.store.projections.places import Place
from otw.store.queries import file_rules, records
from otw.store.queries.eligible import Eligible
from otw.store.queries.file_rules import Placed
from otw.store.queries.live import Reach
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, Entry, Where, entry, to_ms
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, HabitEdited
from otw_events.judging import ReadingQueued
from otw_events.rules import RulePlaced, RuleState
from otw_events.values import Habit
from otw_policies.grammar import relate
from otw_policies.privacy.scrubbing import scrub_texts
from otw_policies.text.words import terms

MAX_OWN = 2000
MAX_COMPARED = 12


@attrs.frozen
class Offer:
    """A rule as it would be kept, if the user accepts it."""

    rule: Rule
    record: CorrectionRecorded
    state: RuleState
    own: str


class Placer:
    """Compares what the files say now with what the store has."""

    def __init__(
        self,
        store: Store,
        place: Place,
        reading: Reading,
        now: datetime,
        is_adopted: Callable[[str], bool],
    ) -> None:
        self._store, self._place, self._reading, self._now = store, place, reading, now
        self._where = Where(project=place.id)
        self._reach = Reach(place.ids, to_ms(now))
        self._placed = file_rules.placed_in(store.db, place.ids)
        self._by_mark: dict[str, list[Placed]] = defaultdict(list)
        for row in self._placed:
            self._by_mark[row.mark].append(row)
        self._is_adopted = is_adopted
        self._in_force = {row.file for row in self._placed if row.state == "live"}
        self._order = {mark: number for number, mark in enumerate(reading.rules)}

    def new(self) -> list[Rule]:
        """Those that the user has never accepted."""
        rules = self._reading.rules.values()
        return [rule for rule in rules if not self._by_mark[rule.mark] or self._is_renamed(rule)]

    def accepted(self) -> list[Rule]:
        rules = (rule for rule in self._reading.rules.values() if not self._is_renamed(rule))
        return [rule for rule in rules if any(map(_is_kept, self._by_mark[rule.mark]))]

    def forgotten(self) -> list[Rule]:
        """Those that the user has erased. Only the user brings one back."""
        rows = ((rule, self._by_mark[rule.mark]) for rule in self._reading.rules.values())
        return [rule for rule, each in rows if each and not any(map(_is_kept, each))]

    def offer(self, rule: Rule, *, approve: bool = False) -> Offer:
        store, given, source = self._store, rule.given, rule.source
        id_ = "r" + store.digest(self._place.id, rule.mark, source.name)[:8]
        record = scrub_texts(
            CorrectionRecorded(
                id=id_,
                habit=id_,
                # The brief puts the newest first, and a file's first lines matter most.
                said=self._now - timedelta(seconds=self._order[rule.mark]),
                quote=given.quote,
                cwd=self._place.root,
                stated=True,
                firm=given.firm,
                fixed=tuple(dict.fromkeys(given.fixed)),
                source="team" if rule.is_teams else "adopt",
                voice=source.voice,
                file=source.name,
                line=rule.line,
                loaded_by=tuple(sorted(rule.loaded_by)),
                **{name: getattr(given, name) for name in READ_FIELDS},
            )
        )
        record = with_reading(record, approve=approve)
        # "Until Friday" was written on some other day, and the line is still there.
        record = record.replace(
            digest=quote_digest(store, record.quote), until=given.until, everywhere=False
        )
        return Offer(rule, record, *self._standing(rule, record.quote, record.paths))

    def own_offer(self, rule: Rule, *, approve: bool) -> Offer:
        """For a rule that the user wrote where it stands, or moved there."""
        before = self._elsewhere(rule)
        return self._moved(rule, before) if before else self.offer(rule, approve=approve)

    def accept(self, offer: Offer) -> list[Entry]:
        record, where = offer.record, self._where
        key: str | None = self._store.digest("rule", record.id)
        placed = RulePlaced(
            habit=record.id,
            mark=offer.rule.mark,
            state=offer.state,
            own=offer.own,
            via=offer.rule.source.via,
        )
        record = record.replace(superseded=offer.state != "live")
        made = [
            entry(record, where, key=None if self._store.has(key) else key),
            entry(placed, where),
        ]
        # Teammates must all get the check that they were shown, so no model reads their rules.
        if not (offer.rule.is_teams or record.superseded or "check" in record.fixed):
            made.append(entry(ReadingQueued(habit=record.id, bulk=True), where))
        return made

    def upkeep(self) -> Iterator[Entry]:
        """What follows from the files without the user's say."""
        unread = {problem.file for problem in self._reading.problems if problem.is_fatal}
        lapsed = file_rules.lapsed(self._store.db, self._place.ids, self._reach)
        for row in self._placed:
            rule = self._reading.rules.get(row.mark)
            if not _is_kept(row):
                yield from set_state(row, "gone") if row.own else ()
            elif rule and rule.source.name == row.file:
                yield from self._kept(row, rule, is_open=row.own in lapsed)
            elif rule or row.file not in unread or row.own in lapsed:
                yield from self._gone(row, has_moved=rule is not None)
        for rule in self._reading.rules.values():
            if (before := self._elsewhere(rule)) and not self._is_renamed(rule):
                yield from self.accept(self._moved(rule, before))

    def _elsewhere(self, rule: Rule) -> list[Placed]:
        """Where a rule was accepted, if never in the file that has it now."""
        kept = list(filter(_is_kept, self._by_mark[rule.mark]))
        return [] if any(row.file == rule.source.name for row in kept) else kept

    def _is_renamed(self, rule: Rule) -> bool:
        """The model is told a file's name, so a new name waits like new words."""
        before, name = self._elsewhere(rule), rule.source.name
        if not before or any(row.state == "muted" for row in before):
            return False
        return not (name in self._in_force or self._is_adopted(name))

    def _moved(self, rule: Rule, before: Sequence[Placed]) -> Offer:
        offer = self.offer(rule)
        offer = attrs.evolve(offer, record=offer.record.replace(held=any(r.held for r in before)))
        is_muted = any(row.state == "muted" for row in before)
        return attrs.evolve(offer, state="muted", own="") if is_muted else offer

    def _kept(self, row: Placed, rule: Rule, *, is_open: bool) -> Iterator[Entry]:
        if row.state == "gone" and any(each.state == "muted" for each in self._by_mark[row.mark]):
            yield from set_state(row, "muted")
        elif row.state == "gone" or is_open:
            yield from set_state(row, *self._standing(rule, rule.given.quote, rule.given.paths))
        elif row.state == "live" and not row.is_said_too and (twin := self._twin(rule)):
            yield from set_state(row, "same", twin)
        loaded_by = tuple(sorted(rule.loaded_by))
        if (row.line, row.loaded_by) != (rule.line, " ".join(loaded_by)):
            edit = HabitEdited(habit=row.habit, line=rule.line, loaded_by=loaded_by)
            yield _edit(row, edit)

    def _gone(self, row: Placed, *, has_moved: bool) -> Iterator[Entry]:
        if row.state == "live" and row.is_said_too:  # The user's own words stay.
            yield entry(CorrectionWithdrawn(ids=(row.habit,)), self._where)
        elif row.own or (row.state != "gone" and (has_moved or row.state != "muted")):
            yield from set_state(row, "gone")

    def _standing(self, rule: Rule, quote: str, paths: Sequence[str]) -> tuple[RuleState, str]:
        """The user's own habit wins, whether it says the same or the opposite."""
        words, worded = quote_digest(self._store, quote), set(terms(quote))
        shared = ((len(worded & own), habit) for habit, own in self._own)
        nearest = sorted(shared, key=lambda pair: -pair[0])[:MAX_COMPARED]
        habits = [habit for _, habit in nearest]
        for habit in habits:
            if quote_digest(self._store, habit.quote) == words and habit.paths in {
                (),
                tuple(paths),
            }:
                return "same", habit.id
        relation = relate(quote, [habit for habit in habits if habit.voice == "user"])
        rival = relation.replaces or relation.lifts
        if rival:
            return "overruled", rival
        return ("same", twin) if (twin := self._twin(rule)) else ("live", "")

    def _twin(self, rule: Rule) -> str:
        """The adopted rule that already does all that a team's rule would."""
        given = rule.given
        alike = self._adopted[quote_digest(self._store, given.quote)] if rule.is_teams else ()
        for habit in alike:
            is_enforced = not given.check or given.check == habit.check
            if is_enforced and habit.firm >= given.firm and habit.paths in {(), given.paths}:
                return habit.id
        return ""

    @cached_property
    def _adopted(self) -> dict[str, list[Correction]]:
        """The rules of adopted files that are in force, by the digest of their words."""
        db, found = self._store.db, defaultdict(list)
        habits = Eligible(db, self._reach)
        for row in (*self._placed, *file_rules.placed_in(db, [GLOBAL])):
            is_adopted = row.state == "live" and not (row.file or "").startswith(TEAM_FOLDER)
            if is_adopted and row.habit in habits:
                said = records.records_of(db, row.habit)
                found[said[0].digest].append(records.summary(said, self._now))
        return found

    @cached_property
    def _own(self) -> list[tuple[Habit, set[str]]]:
        habits = Eligible(self._store.db, self._reach)
        own = (habits[id_] for id_ in file_rules.own_habits(self._store.db, self._reach, MAX_OWN))
        return [(habit, set(terms(habit.quote))) for habit in own]


def set_state(row: Placed, state: RuleState, own: str = "") -> Iterator[Entry]:
    placed = RulePlaced(habit=row.habit, mark=row.mark, state=state, own=own)
    yield entry(placed, Where(project=row.project))
    if _is_kept(row):
        yield _edit(row, HabitEdited(habit=row.habit, superseded=state != "live"))


def _edit(row: Placed, edit: HabitEdited) -> Entry:
    return entry(edit, Where(project=row.applies_in or row.project))


def _is_kept(row: Placed) -> bool:
    return row.applies_in is not None
