"""Single questions about one call."""

from otw_events.checks import CHANGED_IN_TURN, Check
from otw_events.host import FileChange, ToolRequested
from otw_policies.checks.calls import read_call
from otw_policies.checks.kinds import RAN, compile_check
from otw_policies.checks.scene import Scene


def violates(check: Check, call: ToolRequested, *, root: str, first_met: bool) -> bool:
    reason, _ = compile_check(check).on_call(read_call(call, Scene(root)))
    return bool(reason) and not (first_met and check.first)


def watches(check: Check, call: ToolRequested, *, root: str) -> bool:
    return CHANGED_IN_TURN in compile_check(check).on_call(read_call(call, Scene(root)))[1]


def meets(check: Check, call: ToolRequested) -> bool:
    _, marks = compile_check(check).on_call(read_call(call, Scene()))
    return any(mark.startswith(RAN) for mark in marks)


def changed_files(call: ToolRequested) -> tuple[FileChange, ...]:
    return tuple(read_call(call, Scene()).changes)
