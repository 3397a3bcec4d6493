"""A learned check earns its place: replayed over past turns, it must stop few quiet ones."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from otw_events.checks import Check, CheckOffered
from otw_events.judging import Turn, Verdict
from otw_policies.checks.calls import Call, read_call
from otw_policies.checks.index import Key, keys_of
from otw_policies.checks.kinds import Rule, compile_check
from otw_policies.checks.nearness import joined, near_of
from otw_policies.checks.playing import Breach, Player
from otw_policies.checks.scene import Scene
from otw_policies.grammar import Prompt

TOLERATED_SHARE = 0.04
"""Of the turns that drew no objection, one check may stop this many."""
TOLERATED_FOR_SAFETY = 0.25
TOLERATED_TURNS = 2
"""Or this many, so that a short history condemns nothing."""
MAX_FOLDER_DEPTH = 3
LATER_MOMENTS = (("git commit",), ("git push", "gh pr create"), ("gh pr create",))

_NO_CALL = Call(())


class Played:
    """A past turn, whose calls are read once for all the checks that are tried on it."""

    def __init__(self, turn: Turn, root: str) -> None:
        self.turn = turn
        self.scene = Scene(turn.root or root)

    @cached_property
    def request(self) -> Prompt:
        return Prompt(self.turn.request)

    @cached_property
    def calls(self) -> list[tuple[Call, frozenset[Key]]]:
        read = (read_call(call, self.scene) for call in self.turn.calls)
        return [(call, frozenset(keys_of(call))) for call in read]


class Past:
    """A project's turns, oldest first. `objected` has the ids of those that the user corrected."""

    def __init__(self, turns: Iterable[Turn], objected: Collection[str], root: str = "") -> None:
        self._turns = [Played(turn, root) for turn in turns if turn.calls or turn.answer]
        self.objected = frozenset(objected)
        self.quiet = sum(each.turn.id not in self.objected for each in self._turns)

    def __len__(self) -> int:
        return len(self._turns)

    def stopped_by(self, rule: Rule) -> Iterator[tuple[Played, list[Breach]]]:
        """Each turn in which the rule would have stopped something that was not asked for."""
        players: dict[str, Player] = {}
        wanted = frozenset(rule.keys())
        for each in self._turns:
            turn = each.turn
            player = players.setdefault(turn.session, Player(rule))
            calls = [_NO_CALL if wanted.isdisjoint(keys) else call for call, keys in each.calls]
            ended = turn.via in ("typed", "command")
            breaches = player.turn(calls, turn.answer if ended else None, each.scene)
            if breaches and not each.request.waives(rule.check):
                yield each, breaches


class Earned(NamedTuple):
    verdict: Verdict
    offer: CheckOffered | None = None
    """The check as it was, if it was weakened. Its `habit` is left to fill in."""


class _Trial(NamedTuple):
    check: Check
    noise: int
    caught: list[Played]
    """The corrected turns that it would have stopped."""


def earn(verdict: Verdict, past: Past, own: Collection[str] = ()) -> Earned:
    """Narrow a noisy check, move it to a later moment, or leave only a reminder in its place.

    `own` has the ids of the turns that the habit was learned from.
    """
    if not verdict.check:
        return Earned(verdict)

    def try_out(check: Check) -> _Trial:
        stopped = [each for each, _ in past.stopped_by(compile_check(check, verdict.paths))]
        caught = [each for each in stopped if each.turn.id in past.objected]
        return _Trial(check, len(stopped) - len(caught), caught)

    def mine(trial: _Trial) -> list[Played]:
        return [each for each in trial.caught if each.turn.id in own]

    share = TOLERATED_FOR_SAFETY if verdict.kind == "safety" else TOLERATED_SHARE
    tolerated = max(TOLERATED_TURNS, share * past.quiet)
    strict = try_out(verdict.check)
    if strict.noise <= tolerated:
        return Earned(verdict)
    narrowed = (t for t in map(try_out, _narrowed(strict.check, mine(strict))) if mine(t))
    trials = [t for t in (*narrowed, *map(try_out, _later(strict.check))) if t.noise <= tolerated]
    best = max(trials, key=lambda trial: len(mine(trial)), default=None)
    weaker = verdict.replace(
        check=best.check if best else None,
        near=joined(verdict.near, near_of(strict.check)),
        ask=verdict.ask and best is not None,
    )
    offer = CheckOffered(habit="", check=strict.check, turns=past.quiet, stopped=strict.noise)
    return Earned(weaker, offer)


def _narrowed(check: Check, evidence: Sequence[Played]) -> Iterator[Check]:
    """Keep to what the corrected turns show: the widest such checks come first."""
    if not evidence:
        return
    calls = [call for each in evidence for call, _ in each.calls]
    for field in ("starts", "contains"):
        entries = getattr(check, field)
        shown = tuple(e for e in entries if _stops(check.replace(**{field: (e,)}), evidence))
        if 0 < len(shown) < len(entries):
            yield check.replace(**{field: shown})
    if check.on == "answer" or (check.on == "command" and not (check.paths or check.also)):
        return
    files = compile_check(check).files
    spots = [write.spot for call in calls for step in call.steps for write in step.writes]
    written = [spot.parts for spot in spots if spot.inside and files.cover(spot)]
    exceptions = [pattern for pattern in check.paths if pattern.startswith("!")]
    for depth in range(1, MAX_FOLDER_DEPTH + 1):
        if paths := sorted({_folder_pattern(parts, depth) for parts in written} - {""}):
            yield check.replace(paths=(*paths, *exceptions))


def _stops(check: Check, evidence: Sequence[Played]) -> bool:
    return any(
        Player(compile_check(check)).turn([c for c, _ in each.calls], each.turn.answer, each.scene)
        for each in evidence
    )


def _folder_pattern(parts: Sequence[str], depth: int) -> str:
    """Files of the same type in a file's folder at this depth, if it has both."""
    _, dot, suffix = parts[-1].rpartition(".")
    return f"{'/'.join(parts[:depth])}/**/*.{suffix}" if dot and depth < len(parts) else ""


def _later(check: Check) -> Iterator[Check]:
    if check.on == "finish" and (check.unless or check.also):
        moved = Check(
            on="command", first=check.unless, paths=check.paths or ("*",), also=check.also
        )
        later = (moment for moment in LATER_MOMENTS if moment[0] not in check.unless)
        yield from (moved.replace(starts=moment) for moment in later)
    elif check.on == "command" and (check.first or check.also):
        for at, moment in enumerate(LATER_MOMENTS):
            if moment[0] in check.starts:
                yield from (check.replace(starts=later) for later in LATER_MOMENTS[at + 1 :])
                break
