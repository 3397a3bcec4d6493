"""Commands typed in the chat. The hook answers them, even while paused, with no model call."""

from collections.abc import Callable
from contextlib import suppress

from otw.actions import explain, pause
from otw.actions.add import add
from otw.actions.habits import list_habits
from otw.actions.undo import undo
from otw.actions.wording import describe_delivery, habit_line, quoted
from otw.actions.workspace import Refusal, Workspace
from otw.pipeline.visit import Visit
from otw.processes import spawn
from otw_events.host import HostOther, Reply

MAX_LISTED = 40
PAUSED = "otw is paused everywhere: it keeps nothing and adds nothing. `otw resume` restarts it."
_SAFE_TO_REPEAT = ("pause", "resume", "remember")
"""A user who gets no answer types the command again."""


def handle(visit: Visit, command: str, text: str) -> Reply:
    if not (visit.arrival.is_awaited() or command in _SAFE_TO_REPEAT):
        return Reply(answer="otw was too busy to answer in time. Try again.")
    # Not appended as a prompt: it neither starts a turn nor replies to one.
    if visit.observe(HostOther(name=f"otw {command}"))[1] is None:
        return Reply(answer=f"otw has answered this `otw {command}` already.")
    try:
        return Reply(answer=_COMMANDS[command](Workspace(visit.store, visit.plugins), visit, text))
    except Refusal as refusal:
        return Reply(answer=f"otw: {refusal}")


def handle_without_store(home: str, command: str, trouble: str) -> Reply:
    """A pause needs no store. Any other command is kept from the model, and told why it failed."""
    with suppress(OSError):
        if command == "pause":
            pause.pause(home)
            return Reply(answer=PAUSED)
        if command == "resume":
            with pause.any_store(home) as store:
                pause.resume(store)
            return Reply(answer=f"otw is no longer paused. {trouble}")
    return Reply(answer=f"`otw {command}` did nothing. {trouble}")


def _remember(space: Workspace, visit: Visit, text: str) -> str:
    recorded = add(space, text, visit.place, visit.where)
    spawn.start(space.home)  # To index it.
    return f"otw saved {recorded.habit}: {quoted(recorded.quote)}"


def _undo(space: Workspace, visit: Visit, text: str) -> str:
    undone = undo(space, visit.where)
    spawn.start(space.home)  # To finish erasing, and to fill the index again.
    return undone


def _list(space: Workspace, visit: Visit, text: str) -> str:
    habits = list_habits(space, visit.place)
    lines = [habit_line(habit) for habit in habits[:MAX_LISTED]]
    if habits[MAX_LISTED:]:
        lines.append(f"... and {len(habits) - MAX_LISTED} more: run `otw list` in a terminal.")
    return "\n".join(lines) or "otw has no habits for this project yet."


def _why(space: Workspace, visit: Visit, text: str) -> str:
    delivery = explain.last_delivery(space, visit.place, visit.where.session)
    return describe_delivery(delivery or explain.last_delivery(space, visit.place))


def _pause(space: Workspace, visit: Visit, text: str) -> str:
    pause.pause(space.home)
    return PAUSED


def _resume(space: Workspace, visit: Visit, text: str) -> str:
    pause.resume(space.store)
    pause.resume(space.store, visit.place)
    return "otw is running."


_COMMANDS: dict[str, Callable[[Workspace, Visit, str], str]] = {
    "remember": _remember,
    "undo": _undo,
    "list": _list,
    "why": _why,
    "pause": _pause,
    "resume": _resume,
}
