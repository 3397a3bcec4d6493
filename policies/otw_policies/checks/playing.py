"""Plays calls and answers against one check, as the hook would meet them."""

from collections.abc import Container, Sequence

import attrs

from otw_events.checks import CHANGED_IN_TURN, Check
from otw_events.host import ToolRequested
from otw_policies.checks.calls import Call, read_call
from otw_policies.checks.kinds import RAN, Marks, Rule, compile_check
from otw_policies.checks.scene import Scene
from otw_policies.checks.texts import Answer


@attrs.frozen
class Breach:
    call: int | None
    """The number of the call that is stopped, or `None` for the end of the turn."""
    reason: str


class Player:
    """One session under one rule. Every call is taken to run, whether it is stopped or not."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.marks: Marks = frozenset()

    def turn(
        self, calls: Sequence[Call], answer: str | None, scene: Scene, failed: Container[int] = ()
    ) -> list[Breach]:
        """Begin the next turn, and play it."""
        self.marks -= {CHANGED_IN_TURN}
        return self.play(calls, answer, scene, failed)

    def play(
        self, calls: Sequence[Call], answer: str | None, scene: Scene, failed: Container[int] = ()
    ) -> list[Breach]:
        """With an `answer` of `None`, the turn does not reach its end."""
        breaches = []
        for number, call in enumerate(calls):
            reason, marks = self.rule.on_call(call, self.marks)
            if number in failed:
                marks -= {mark for mark in marks - self.marks if mark.startswith(RAN)}
            self.marks = marks
            if reason:
                breaches.append(Breach(number, reason))
        if answer is not None and (reason := self.rule.on_stop(Answer(answer), self.marks, scene)):
            breaches.append(Breach(None, reason))
        return breaches


def play(
    check: Check,
    calls: Sequence[ToolRequested],
    answer: str | None = None,
    *,
    scene: Scene | None = None,
    paths: Sequence[str] = (),
    failed: Container[int] = (),
) -> list[Breach]:
    """What a check stops in a session of one turn, given its habit's `paths`.

    With an `answer`, even an empty one, the turn ends. `failed` has the numbers of such calls.
    """
    scene = scene or Scene()
    read = [read_call(call, scene) for call in calls]
    return Player(compile_check(check, paths)).turn(read, answer, scene, failed)
