"""Try a habit's check on a call or an answer, or on the past. Nothing is changed."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import attrs

from otw.actions.add import tidy_quote
from otw.actions.naming import one_named
from otw.actions.wording import describe_end
from otw.actions.workspace import Refusal, Workspace
from otw.learning.given import first_reading
from otw.learning.rechecking import turns_in_log
from otw.pipeline.checkout import Checkout
from otw.store.projections.places import Place
from otw.store.queries import guards, records
from otw.store.queries.kept_turns import corrected_turns
from otw.store.queries.records import Correction
from otw.store.rows import GLOBAL, storable
from otw_events.checks import CHANGED_IN_TURN, Check, Near
from otw_events.host import FileChange, ToolRequested
from otw_policies.checks.calls import read_call
from otw_policies.checks.describing import describe_enforcement
from otw_policies.checks.kinds import CHANGED, Rule, compile_check
from otw_policies.checks.nearness import Vicinity
from otw_policies.checks.playing import Player
from otw_policies.habits.earning import Past
from otw_policies.judging.turns import describe_call


@attrs.frozen(kw_only=True)
class Subject:
    """A habit, or words that would make one. Evolve it to preview a change."""

    quote: str
    habit: str | None = None
    checks: Sequence[Check] = ()
    """Each wording of a habit may have brought its own, and the newest is last."""
    paths: Sequence[str] = ()
    ceded: Sequence[Sequence[str]] = ()
    near: Near | None = None
    ask: bool = False
    until: datetime | None = None
    local: bool = True
    idle: str = ""
    """Why its check is not in force, if it is not."""

    @property
    def description(self) -> str:
        said = describe_enforcement(self.checks, self.paths, self.near, ask=self.ask)
        return f"{said} {describe_end(self.until)}" if self.until else said

    def rules(self) -> list[Rule]:
        return [
            compile_check(check, self.paths, ceded=self.ceded, local=self.local)
            for check in self.checks
        ]


@attrs.frozen(kw_only=True)
class Probe:
    """One turn: the agent writes the files, then makes the calls, and then answers."""

    files: Sequence[str] = ()
    adds: str = ""
    commands: Sequence[str] = ()
    tools: Sequence[str] = ()
    answer: str | None = None

    def calls(self) -> Iterator[ToolRequested]:
        for path in self.files:
            yield ToolRequested(action="write", changes=(FileChange(path=path, added=self.adds),))
        yield from (ToolRequested(action="command", command=line) for line in self.commands)
        yield from (ToolRequested(action="mcp", tool=name) for name in self.tools)


@attrs.frozen(kw_only=True)
class Result:
    stopped: bool
    reason: str
    reminded: bool = False
    """The habit would be shown again, without interrupting."""


@attrs.frozen(kw_only=True)
class PastStop:
    time: datetime | None
    call: str
    """Empty for the end of a turn."""
    reason: str
    objected: bool
    """The user corrected that turn."""


@attrs.frozen(kw_only=True)
class History:
    turns: int
    stops: Sequence[PastStop]


def subject_of(space: Workspace, name: str, place: Place) -> Subject:
    """A habit by its id or very words. Other words are a new rule, or else a few of a habit's."""
    if records.habit_of(space.store.db, storable(name)):
        return of_habit(space, one_named(space, name, place), place)
    unsaved = of_words(name)
    try:
        habit = one_named(space, name, place)
    except Refusal:
        if len(name.split()) == 1 and name.isascii() and not unsaved.checks:
            raise
        return unsaved
    is_its_own = habit.quote.casefold().split() == name.casefold().split()
    return of_habit(space, habit, place) if is_its_own or not unsaved.checks else unsaved


def of_words(words: str) -> Subject:
    read = first_reading(tidy_quote(words), datetime.now(UTC))
    checks = [read.check] if read.check else []
    return Subject(
        quote=read.quote,
        checks=checks,
        paths=read.paths,
        near=read.near,
        ask=read.ask,
        until=read.until,
    )


def of_habit(space: Workspace, habit: Correction, place: Place) -> Subject:
    said = records.records_of(space.store.db, habit.id)
    checks = (record.check for record in said if record.check and record.held == habit.held)
    reasons = {
        "its check is switched off": habit.check_off,
        "the habit is held": habit.held,
        "the habit is a one-off": not habit.lasting,
        "the habit has ended": habit.superseded
        or (habit.until and habit.until < datetime.now(UTC)),
        "checks are off in the settings": not space.config.checks,
    }
    return Subject(
        quote=habit.quote,
        habit=habit.id,
        checks=list(dict.fromkeys(checks)),
        paths=habit.paths,
        ceded=guards.ceded(space.store.db, space.reach(place)).get(habit.id, ()),
        near=habit.near,
        ask=habit.ask,
        until=habit.until,
        local=habit.project != GLOBAL,
        idle=next((reason for reason, holds in reasons.items() if holds), ""),
    )


def try_on(subject: Subject, probe: Probe, root: str, cwd: str) -> Result:
    """With no file in the probe, a check that waits for a change is taken to have seen one."""
    scene = Checkout(root, cwd, os.environ)
    calls = [read_call(call, scene) for call in probe.calls()]
    reminded = any(map(Vicinity(subject.near or Near(), subject.paths).is_touched_by, calls))
    answer = "" if probe.answer is None and probe.files else probe.answer
    for rule in subject.rules():
        player = Player(rule)
        if not probe.files and (rule.check.on != "command" or rule.check.paths or rule.check.also):
            player.marks = frozenset({CHANGED, CHANGED_IN_TURN})
        if breaches := player.play(calls, answer, scene):
            if subject.idle:
                return Result(stopped=False, reason=f"{breaches[0].reason}, but {subject.idle}")
            return Result(stopped=True, reason=breaches[0].reason)
    reason = "its check does not match" if subject.checks else "it has no check"
    return Result(stopped=False, reason=reason, reminded=reminded)


def try_on_the_past(space: Workspace, subject: Subject, place: Place) -> History:
    """What it would have stopped in the project's kept turns, oldest first."""
    turns = turns_in_log(space.store, place.ids, as_tried=True)
    past = Past(turns, corrected_turns(space.store.db), place.root)
    stops = {}
    for rule in subject.rules():
        for played, breaches in past.stopped_by(rule):
            turn = played.turn
            for breach in breaches:
                stops[played, breach.call] = PastStop(
                    time=turn.time,
                    call="" if breach.call is None else describe_call(turn.calls[breach.call]),
                    reason=breach.reason,
                    objected=turn.id in past.objected,
                )
    now = datetime.now(UTC)
    return History(turns=len(past), stops=sorted(stops.values(), key=lambda stop: stop.time or now))
