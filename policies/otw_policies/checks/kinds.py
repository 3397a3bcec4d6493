"""A class for each kind of check.

Some checks wait for things. What a session has done towards one is a set of marks, which hold no
text: whoever plays calls against it keeps them from one call to the next.
"""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Final

from otw_events.checks import CHANGED_IN_TURN, Check, CheckTarget
from otw_policies.checks.calls import Call, Step, Write, place
from otw_policies.checks.conditions import contains, excuses
from otw_policies.checks.describing import any_of
from otw_policies.checks.globs import Globs, Spot
from otw_policies.checks.index import Key
from otw_policies.checks.language import JOB_ENTRIES
from otw_policies.checks.scene import Scene
from otw_policies.checks.texts import Answer, count_in_code
from otw_policies.shell.branches import EVERY
from otw_policies.shell.commands import Command
from otw_policies.shell.phrases import Phrase

Marks = frozenset[str]
CHANGED = "changed"
RAN = "ran"
"""Begins the marks that are dropped when the call that earned them fails."""

_JOBS = {entry: tuple(map(Phrase, commands)) for entry, commands in JOB_ENTRIES.items()}


class Rule:
    """A check that is ready to match, within the `area` where its habit applies.

    One that is `local` to a project leaves commands in other repositories alone.
    """

    def __init__(self, check: Check, area: Globs | None, *, local: bool) -> None:
        self.check = check
        self.local = local
        self.area = area
        self.files = Globs(check.paths)

    def keys(self) -> Iterator[Key]:
        """It matters only to steps with one of these keys."""
        return iter(())

    def on_call(self, call: Call, marks: Marks = frozenset()) -> tuple[str, Marks]:
        """Why the call is stopped, if it is, and the marks if it runs."""
        reason = ""
        for step in call.steps:
            reason = reason or self._objection(step, marks)
            marks = self._advance(step, marks)
        return reason, marks

    def on_stop(self, answer: Answer, marks: Marks, scene: Scene) -> str:
        """Why the end of the turn is sent back, if it is."""
        return ""

    def depends_on_the_past(self, call: Call) -> bool:
        """Whether the call is stopped turns on what the session did before."""
        return False

    def _objection(self, step: Step, marks: Marks) -> str:
        return ""

    def _advance(self, step: Step, marks: Marks) -> Marks:
        return marks

    def _covers(self, spot: Spot) -> bool:
        return (not self.check.paths or self.files.cover(spot)) and (
            not self.area or self.area.cover(spot)
        )

    def _path_keys(self) -> Iterator[Key]:
        narrowest = self.area if self.area and self.files.throughout else self.files
        return (("write", key) for key in narrowest.index_keys())


class FileRule(Rule):
    def keys(self) -> Iterator[Key]:
        return self._path_keys()

    def _objection(self, step: Step, marks: Marks) -> str:
        texts = self.check.contains
        for write in step.writes:
            added = next((text for text in texts if self._adds(write, text)), "")
            if (added or not texts) and self._covers(write.spot) and self._is_of_age(write, step):
                return (
                    f"it adds `{added}` to {write.spot}" if added else f"it writes to {write.spot}"
                )
        if texts or self.check.new:
            return ""
        return next((f"it deletes {spot}" for spot in step.deletes if self._covers(spot)), "")

    def _adds(self, write: Write, text: str) -> bool:
        added = count_in_code(text, write.added, whole=self.check.whole)
        return added > 0 and added > count_in_code(text, write.removed, whole=self.check.whole)

    def _is_of_age(self, write: Write, step: Step) -> bool:
        if not (self.check.existing or self.check.new):
            return True
        exists = step.scene.exists(write.path)
        return (bool(write.removed) if exists is None else exists) == self.check.existing


class ToolRule(Rule):
    def keys(self) -> Iterator[Key]:
        return (("tool", name.rpartition("__")[2]) for name in self.check.names)

    def _objection(self, step: Step, marks: Marks) -> str:
        """A name without its server fits that tool on any server."""
        named = any(
            step.tool == name or (not name.startswith("mcp__") and step.tool.endswith(f"__{name}"))
            for name in self.check.names
        )
        there = not self.area or self.area.cover(step.folder)
        return f"it calls {step.tool}" if named and there else ""


class _Waiting(Rule):
    """A check that is satisfied by running a command, or by changing another file too."""

    changed = CHANGED

    @property
    def awaited(self) -> Sequence[str]:
        return self.check.unless

    @property
    def watches_files(self) -> bool:
        return True

    @cached_property
    def _steps(self) -> list[list[Sequence[Phrase]]]:
        """Any entry will do, but all the parts of one that is joined by `&&`."""
        split = (map(str.strip, entry.split("&&")) for entry in self.awaited)
        return [[_JOBS.get(part) or [Phrase(part)] for part in parts] for parts in split]

    @cached_property
    def _companions(self) -> list[Globs]:
        """Each must be changed. When `also` repeats `paths`, its entries change together."""
        also = self.check.also
        if len(also) > 1 and set(also) == set(self.check.paths):
            return [Globs([each]) for each in also]
        return [Globs(also)] if also else []

    def keys(self) -> Iterator[Key]:
        phrases = (phrase for parts in self._steps for ways in parts for phrase in ways)
        yield from (("command", phrase.key) for phrase in phrases)
        if self.watches_files:
            yield from self._path_keys()
        yield from (("write", key) for globs in self._companions for key in globs.index_keys())

    def _advance(self, step: Step, marks: Marks) -> Marks:
        for spot in (write.spot for write in step.writes if write.spot.inside):
            if self.watches_files and self._covers(spot):
                outdated = () if step.saves_output else [m for m in marks if m.startswith(RAN)]
                marks = marks.difference(outdated) | {self.changed}
            marks |= {f"also{n}" for n, globs in enumerate(self._companions) if globs.cover(spot)}
        if command := step.command:
            marks |= {
                f"{RAN}{entry}.{part}"
                for entry, parts in enumerate(self._steps)
                for part, ways in enumerate(parts)
                if any(each.key in step.keys and each.is_done_by(command) for each in ways)
            }
        return marks

    def _missing(self, marks: Marks, scene: Scene) -> str:
        """What has not been done, unless one of the things that it waits for has."""
        if any(
            all(f"{RAN}{entry}.{part}" in marks for part in range(len(parts)))
            for entry, parts in enumerate(self._steps)
        ):
            return ""
        unchanged = [g for n, g in enumerate(self._companions) if f"also{n}" not in marks]
        if unchanged:
            in_git = [place(path, scene) for path in scene.changed()]
            unchanged = [globs for globs in unchanged if not any(map(globs.cover, in_git))]
        if self._companions and not unchanged:
            return ""
        wanted = [f"{any_of(self.awaited)} has not run and succeeded"] * bool(self.awaited)
        wanted += [f"{any_of(self.check.also)} has not changed"] * bool(unchanged)
        return " and ".join(wanted) or "nothing excuses it"


class CommandRule(_Waiting):
    @property
    def awaited(self) -> Sequence[str]:
        return self.check.first

    @property
    def waits(self) -> bool:
        return bool(self.check.first or self.check.also)

    @property
    def watches_files(self) -> bool:
        return self._needs_change or (self.waits and self.area is not None)

    @property
    def _needs_change(self) -> bool:
        return bool(self.check.paths or self.check.also)

    @cached_property
    def _starts(self) -> list[Phrase]:
        return [Phrase(text) for text in self.check.starts]

    def keys(self) -> Iterator[Key]:
        yield from (("command", key) for key in [each.key for each in self._starts] or [""])
        yield from super().keys()

    def depends_on_the_past(self, call: Call) -> bool:
        return self.waits and any(s.command and self._matches(s, s.command) for s in call.steps)

    def _advance(self, step: Step, marks: Marks) -> Marks:
        return super()._advance(step, marks) if self.waits else marks

    def _objection(self, step: Step, marks: Marks) -> str:
        command = step.command
        if not command or (self._needs_change and CHANGED not in marks):
            return ""
        if not self._matches(step, command) or not (CHANGED in marks or self._is_there(step)):
            return ""
        reason = f"it runs `{' '.join(command.words)}`"
        if self.check.branches:
            reason += f" on {any_of(self._branches(step))}"
        if not self.waits:
            return reason
        missing = self._missing(self._advance(step, marks), step.scene)
        return missing and f"{reason}, and {missing}"

    def _matches(self, step: Step, command: Command) -> bool:
        check = self.check
        if command.through and not check.indirect:
            return False
        if check.contains and not any(contains(step, t, check.whole) for t in check.contains):
            return False
        ends = (phrase.end_in(command, loosely=check.indirect) for phrase in self._starts)
        end = max(ends, default=1)
        return bool(
            end
            and not any(excuses(command, argument, end) for argument in check.unless)
            and not self._is_idle(command)
            and not self._is_abroad(step)
            and (not check.branches or self._branches(step))
        )

    def _is_idle(self, command: Command) -> bool:
        """It only shows help or what it would do, and that is not what the check is about."""
        idle = command.arguments.idle
        return bool(idle) and idle.isdisjoint(
            " ".join(self.check.starts + self.check.contains).split()
        )

    def _is_abroad(self, step: Step) -> bool:
        outside = self.local and not step.folder.inside
        return outside and step.scene.is_another_project(step.directory)

    def _is_there(self, step: Step) -> bool:
        if not self.area:
            return True
        if not self.area.throughout:
            return any(map(self.area.cover, step.touched))
        # An exception holds for a command that works there, or names only paths there.
        named = [
            spot.as_folder() for word, spot in step.named.items() if "/" in word and spot.inside
        ]
        return any(not spot.inside or self.area.cover(spot) for spot in named or [step.folder])

    def _branches(self, step: Step) -> list[str]:
        wanted = self.check.branches
        if EVERY in step.branches:
            return list(wanted)
        return [name for name in step.branches if any(fnmatchcase(name, each) for each in wanted)]


class FinishRule(_Waiting):
    changed = CHANGED_IN_TURN

    def on_stop(self, answer: Answer, marks: Marks, scene: Scene) -> str:
        if CHANGED_IN_TURN not in marks or not (missing := self._missing(marks, scene)):
            return ""
        return f"the turn changed {any_of(self.check.paths) or 'a file'}, and {missing}"


class AnswerRule(_Waiting):
    @property
    def watches_files(self) -> bool:
        return bool(self.check.unless or self.area)

    def on_stop(self, answer: Answer, marks: Marks, scene: Scene) -> str:
        if self.area and not self.area.throughout and CHANGED not in marks:
            return ""
        claim = bool(self.check.unless)
        said = next((each for each in self.check.contains if answer.says(each, as_claim=claim)), "")
        if not said or not claim:
            return said and f"the answer has `{said}`"
        missing = self._missing(marks, scene)
        return missing and f"the answer has `{said}`, and {missing} since the last change"


_KINDS: Final[Mapping[CheckTarget, type[Rule]]] = {
    "command": CommandRule,
    "file": FileRule,
    "tool": ToolRule,
    "finish": FinishRule,
    "answer": AnswerRule,
}


def compile_check(
    check: Check,
    paths: Sequence[str] = (),
    *,
    ceded: Sequence[Sequence[str]] = (),
    local: bool = True,
) -> Rule:
    """`paths` are its habit's, and `ceded` those of the habits that replace it only there."""
    area = Globs(paths, less=ceded) if paths or ceded else None
    return _KINDS[check.on](check, area, local=local)
