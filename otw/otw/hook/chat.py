"""Commands typed in the chat. The hook answers them, even while paused, with no model call."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from otw.actions import explain, forget, habits, pause, review
from otw.actions.add import EVERYWHERE, add
from otw.actions.naming import one_named
from otw.actions.undo import scrub_now, undo
from otw.actions.wording import describe_delivery, enforcement, habit_line, quoted
from otw.actions.workspace import Refusal, Workspace
from otw.pipeline.visit import Visit
from otw.processes import spawn
from otw.sync import schedule
from otw_events.host import HostOther, Reply

MAX_LISTED = 40
CONFIRMATION = "--yes"
HELP = """\
Type one of these alone, and otw answers it:
  otw remember: TEXT             add a habit to this project
  otw remember everywhere: TEXT  add one to every project
  otw undo                       take back what was just saved
  otw keep, otw drop             answer a suggestion
  otw forget WORDS               find a habit, and erase it once you confirm
  otw list                       this project's habits
  otw why                        what the last prompt got
  otw pause, otw resume          stop and restart otw
In a terminal, `otw ui` opens a page with all of it."""
PAUSED = "otw is paused everywhere: it keeps nothing and adds nothing. `otw resume` restarts it."
_SAFE_TO_REPEAT = ("pause", "resume", "remember", "remember everywhere")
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
        if command == "help":
            return Reply(answer=f"{HELP}\n{trouble}")
        if command == "pause":
            pause.pause(home)
            return Reply(answer=PAUSED)
        if command == "resume":
            with pause.any_store(home) as store:
                pause.resume(store)
            return Reply(answer=f"otw is no longer paused. {trouble}")
    return Reply(answer=f"`otw {command}` did nothing. {trouble}")


def _help(space: Workspace, visit: Visit, text: str) -> str:
    return HELP


def _remember(space: Workspace, visit: Visit, text: str, *, everywhere: bool = False) -> str:
    recorded = add(space, text, EVERYWHERE if everywhere else visit.place, visit.where)
    spawn.start(space.home)  # To index it.
    where = " for every project" * everywhere
    effect = enforcement(habits.find(space, recorded.habit))
    return f"otw saved {recorded.habit}{where}: {quoted(recorded.quote)}\n{effect}"


def _forget(space: Workspace, visit: Visit, text: str) -> str:
    """Only an id confirms, so that what goes is what was shown."""
    name = text.removesuffix(CONFIRMATION).strip().strip("\"'")
    if not name:
        raise Refusal("say which habit, by a few of its words: otw forget WORDS")
    habit = one_named(space, name, visit.place)
    if text.split() != [habit.id, CONFIRMATION]:
        reach = ", here and on your other machines" * schedule.is_on(space.home)
        return (
            f"{habit_line(habit)}\nNothing was erased."
            f" To erase it for good{reach}, type: otw forget {habit.id} {CONFIRMATION}"
        )
    forget.begin(space, forget.Target(habits=(habit.id,)))
    later = "" if scrub_now(space.store) else " Its words leave the disk in a moment."
    spawn.start(space.home)
    return f"otw erased {habit.id}.{later}"


def _keep(space: Workspace, visit: Visit, text: str) -> str:
    kept = review.keep_suggested(space, visit.place)
    spawn.start(space.home)  # To index it.
    return kept


def _drop(space: Workspace, visit: Visit, text: str) -> str:
    return review.drop_suggested(space, visit.place)


def _undo(space: Workspace, visit: Visit, text: str) -> str:
    undone = undo(space, visit.where)
    spawn.start(space.home)  # To finish erasing, and to fill the index again.
    return undone


def _list(space: Workspace, visit: Visit, text: str) -> str:
    ids = habits.ids_of(space, visit.place)
    lines = [habit_line(habit) for habit in habits.summaries(space, ids[:MAX_LISTED])]
    if ids[MAX_LISTED:]:
        lines.append(f"... and {len(ids) - MAX_LISTED} more: run `otw list` in a terminal.")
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
    "help": _help,
    "remember": _remember,
    "remember everywhere": partial(_remember, everywhere=True),
    "forget": _forget,
    "keep": _keep,
    "drop": _drop,
    "undo": _undo,
    "list": _list,
    "why": _why,
    "pause": _pause,
    "resume": _resume,
}
