"""Keeps each check's marks from one call of a session to the next."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from otw.pipeline.rulebook import Guard
from otw.pipeline.visit import Visit
from otw.store.queries.kept_turns import calls_of_session
from otw_events.checks import OVERRODE, CheckTracked, OverrideFailed
from otw_events.host import ToolRequested
from otw_policies.checks.calls import Call, read_call
from otw_policies.checks.kinds import CHANGED, RAN, Marks
from otw_policies.checks.playing import Player
from otw_policies.checks.scene import Scene


class Ledger:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def marks(self, guard: Guard) -> Marks:
        return frozenset(self._visit.session.marks.get(guard.id, ()))

    def is_newer_than_the_session(self, guard: Guard) -> bool:
        return self._visit.session.began < guard.seq

    def marks_from_the_start(self, guard: Guard) -> Marks:
        """Calls are tracked only for checks that exist. For a newer one, play the kept calls."""
        tracked = self.marks(guard)
        if not self.is_newer_than_the_session(guard):
            return tracked
        earlier = [(call, failed) for seq, call, failed in self._kept if seq < guard.seq]
        player = Player(guard.rule)
        failures = {number for number, (_, failed) in enumerate(earlier) if failed}
        player.turn([call for call, _ in earlier], None, self._scene, failures)
        outdated = {mark for mark in player.marks if CHANGED in tracked and mark.startswith(RAN)}
        return tracked | (player.marks - outdated)

    def note(
        self, call: ToolRequested, after: Mapping[Guard, Marks], overridden: Iterable[str]
    ) -> None:
        """The call is let through, and leaves these guards with these marks."""
        gained = [(habit, OVERRODE) for habit in overridden]
        lost = []
        for guard, marks in after.items():
            before = self.marks(guard)
            gained += [(guard.id, mark) for mark in sorted(marks - before)]
            lost += [(guard.id, mark) for mark in sorted(before - marks)]
        if gained or lost:
            token = self._token(call.call, call)
            self._visit.append(CheckTracked(call=token, gained=tuple(gained), lost=tuple(lost)))

    def take_back(self, call_id: str, call: ToolRequested | None) -> None:
        """A call failed, so it was neither the step that a check waits for, nor an override."""
        token = self._token(call_id, call)
        lost = tuple(
            (owner, mark)
            for owner, marks in self._visit.session.marks.items()
            for mark, earned_by in marks.items()
            if earned_by == token and mark.startswith((RAN, OVERRODE))
        )
        if lost:
            self._visit.append(CheckTracked(lost=lost))
        for habit in (owner for owner, mark in lost if mark == OVERRODE):
            self._visit.append(OverrideFailed(habit=habit))

    def _token(self, call_id: str, call: ToolRequested | None) -> str:
        """Some hosts give their calls no ids."""
        return self._visit.store.digest(call_id or (call and call.command))

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._visit.place.root)

    @cached_property
    def _kept(self) -> list[tuple[int, Call, bool]]:
        visit = self._visit
        kept = calls_of_session(visit.store.db, visit.where, visit.session.began)
        return [(seq, read_call(call, self._scene), failed) for seq, call, failed in kept]
