"""Turns as a model reads them: a compact timeline, as JSON of bounded size."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

from otw_events.encode import plain
from otw_events.host import ToolRequested
from otw_events.judging import Candidate, Turn
from otw_events.values import Habit

REPLY_CHARS = 4000
REQUEST_CHARS = 160
ANSWER_CHARS = 200
QUOTE_CHARS = 240
CHECK_CHARS = 400
STEP_CHARS = 70
REJECTED_CHARS = 300
BEFORE_CHARS = 200
AFTER_CHARS = 150
EARLIER_AFTER_CHARS = 100
MAX_HABITS = 240
MAX_EARLIER = 60
CUT = " […] "

# Hosts expand `@path` to a file and `$name` to a skill. In JSON, an escape means the same.
ESCAPES = {"@": r"\u0040", "$": r"\u0024"}

FIRST_NOTE = "opens the session"
GIVEN_NOTE = "given as a habit"
NOTES = {
    "queued": "sent while the agent worked",
    "interrupt": "interrupts the agent",
    "command": "a slash command's arguments",
    "feedback": "rejects the last step, or a plan",
    "approval": "approves the last step",
    "answer": "answers the agent's question",
}


class Labels:
    """Short names for what a request describes, which a small model copies without slips."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        habits = {habit.id: habit for turn in turns for habit in turn.habits[:MAX_HABITS]}
        earlier = {each.id: each for turn in turns for each in turn.earlier[-MAX_EARLIER:]}
        self.turns = {f"t{number}": turn for number, turn in enumerate(turns, 1)}
        self.habits = {f"h{n}": h for n, h in enumerate(list(habits.values())[:MAX_HABITS], 1)}
        self.earlier = {f"e{n}": e for n, e in enumerate(list(earlier.values())[-MAX_EARLIER:], 1)}
        named = [each.session for each in self.earlier.values()] + [each.session for each in turns]
        sessions = dict.fromkeys(filter(None, named))
        self.sessions = {session: f"s{number}" for number, session in enumerate(sessions, 1)}


def describe_turns(turns: Sequence[Turn]) -> str:
    """Write turns as JSON of bounded size, in which no host finds a command, file or skill."""
    labels = Labels(turns)
    first = turns[0] if turns else Turn(id="", reply="")
    background = {
        "earlier": {
            label: _describe_earlier(each, labels, first.root)
            for label, each in labels.earlier.items()
        },
        "kept": [_cut(quote, QUOTE_CHARS) for quote in first.kept],
        "dropped": [_cut(quote, QUOTE_CHARS) for quote in first.dropped],
    }
    habits = {label: _describe_habit(habit, first) for label, habit in labels.habits.items()}
    return _dump({"habits": habits, **_filled(background), "turns": list(_timeline(labels))})


def is_step(call: ToolRequested) -> bool:
    """The call does something, where most only look."""
    return call.action in {"command", "write", "mcp"}


def _timeline(labels: Labels) -> Iterator[dict[str, object]]:
    """Nothing is said twice: a date, or a request that is its session's last reply."""
    last: dict[str, Turn] = {}
    today = ""
    for label, turn in labels.turns.items():
        previous, last[turn.session] = last.get(turn.session), turn
        known = previous and turn.request in {previous.reply, previous.request}
        day, today = today, f"{turn.time:%a %Y-%m-%d}" if turn.time else ""
        note = GIVEN_NOTE if turn.given else FIRST_NOTE if turn.first else NOTES.get(turn.via)
        fields = {
            "id": label,
            "session": labels.sessions.get(turn.session),
            "date": today != day and today,
            "request": not known and _cut(turn.request, REQUEST_CHARS),
            "before": _before(turn),
            "answer": _end_of(turn.answer),
            "note": note,
            "reply": _cut(turn.reply, REPLY_CHARS),
            "after": "; ".join(_steps(turn.after, turn.root, AFTER_CHARS)),
        }
        yield _filled(fields)


def _describe_habit(habit: Habit, turn: Turn) -> str:
    words = f"{habit.quote} (about: {habit.about})" if habit.about else habit.quote
    words += f" (also: {habit.also})" if habit.also else ""
    checks = [plain(check) for owner, check in turn.checks if owner == habit.id]
    stops = f" (check: {_cut(_dump(checks), CHECK_CHARS)})" if checks else ""
    return _cut(words, QUOTE_CHARS) + stops


def _describe_earlier(earlier: Candidate, labels: Labels, root: str) -> dict[str, object]:
    fields = {
        "session": labels.sessions.get(earlier.session),
        "said": _cut(earlier.quote, QUOTE_CHARS),
        "after": earlier.routine and "; ".join(_steps(earlier.after, root, EARLIER_AFTER_CHARS)),
    }
    return _filled(fields)


def _before(turn: Turn) -> str:
    steps = _steps(reversed(turn.calls), turn.root, BEFORE_CHARS)[::-1]
    if turn.calls and turn.via in {"feedback", "interrupt"}:  # The reply is about this very text.
        added = " ".join(change.added for change in turn.calls[-1].changes)
        if text := added or (turn.calls[-1].command[STEP_CHARS:] and turn.calls[-1].command):
            steps.append(f"with: {_cut(_relative(text, turn.root), REJECTED_CHARS)}")
    return "; ".join(steps)


def _steps(calls: Iterable[ToolRequested], root: str, room: int) -> list[str]:
    """As many different steps as fit."""
    steps: list[str] = []
    for call in filter(is_step, calls):
        if (step := _step(call, root)) not in steps:
            if (room := room - len(_dump(step))) < 0 and steps:
                break
            steps.append(step)
    return steps


def _step(call: ToolRequested, root: str) -> str:
    if call.action == "write":
        paths = (_relative(change.path, root) for change in call.changes)
        return f"wrote {_cut(', '.join(PureWindowsPath(p).as_posix() for p in paths), STEP_CHARS)}"
    if call.action == "mcp":
        return f"called {_cut(call.tool, STEP_CHARS)}"
    return (
        f"ran {_cut(' '.join(_relative(call.command, root).split())[:STEP_CHARS], STEP_CHARS + 9)}"
    )


def _relative(text: str, root: str) -> str:
    return text.replace(f"{root}/", "").replace(f"{root}\\", "") if len(root) > 1 else text


def _end_of(answer: str) -> str:
    text = " ".join(answer.split())
    return _cut(text if len(text) <= ANSWER_CHARS else f"…{text[-ANSWER_CHARS:]}", 2 * ANSWER_CHARS)


def _filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _cut(text: str, limit: int) -> str:
    """Keep a text's head and tail, within a limit that counts its escapes too."""
    kept, half = text, min(len(text), limit) // 2
    while len(kept) > limit or len(_dump(kept)) > limit:
        half = half * 9 // 10
        kept = text[:half] + CUT + text[-half:]
    return kept


def _dump(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for sign, escape in ESCAPES.items():
        text = text.replace(sign, escape)
    return text.encode(errors="replace").decode()
