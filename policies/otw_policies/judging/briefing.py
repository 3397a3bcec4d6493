"""What any judge that asks a model needs, whichever model it is.

Send `INSTRUCTIONS` as the system prompt, `SCHEMA` as the form of the answer and
`describe_turns(turns)` as the message. Then pass the answer to `read_verdicts`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_args

import cattrs

from otw_events.checks import Check, CheckTarget
from otw_events.host import ToolRequested
from otw_events.judging import Turn, Verdict
from otw_events.values import Habit, Kind
from otw_policies.judging.briefing_text import INSTRUCTIONS

__all__ = ["INSTRUCTIONS", "SCHEMA", "describe_turns", "read_verdicts"]

REPLY_CHARS = 6000
REQUEST_CHARS = 600
ANSWER_CHARS = 1000
CALL_CHARS = 240
HABIT_CHARS = 240
MAX_CALLS = 8
MAX_HABITS = 12
MAX_FALSE_STARTS = 50
CUT = " […] "

# Hosts expand `@path` to a file and `$name` to a skill. In JSON, an escape means the same.
ESCAPES = {"@": r"\u0040", "$": r"\u0024"}

FIRST_NOTE = "opens the session: it can state a rule, but has nothing to object to"
NOTES = {
    "queued": "sent while the agent was still working",
    "interrupt": "sent after interrupting the agent",
    "command": "the arguments of a slash command",
    "feedback": "given on rejecting a call or a plan",
    "approval": "given on approving a call",
    "answer": "answers the agent's question",
}


def _object(**properties: object) -> dict[str, Any]:
    """Describe an object in the strict form that some providers insist on."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(items: object) -> dict[str, Any]:
    return {"type": "array", "items": items}


_TEXT = {"type": "string"}
_FLAG = {"type": "boolean"}
_HABIT = {"type": ["string", "null"]}
_CHECK = _object(
    on=_TEXT | {"enum": list(get_args(CheckTarget))},
    **dict.fromkeys(("starts", "contains", "unless", "first", "paths", "names"), _array(_TEXT)),
)
_VERDICT = _object(
    quote=_TEXT,
    kind=_TEXT | {"enum": list(get_args(Kind))},
    lasting=_FLAG,
    stated=_FLAG,
    always=_FLAG,
    cues=_array(_TEXT),
    repeats=_HABIT,
    replaces=_HABIT,
    held=_FLAG,
    check={"anyOf": [{"type": "null"}, _CHECK]},
)
SCHEMA = json.dumps(
    _object(turns=_array(_object(id=_TEXT, verdicts=_array(_VERDICT)))), separators=(",", ":")
)
"""The JSON Schema of an answer, as text."""


def describe_turns(turns: Sequence[Turn]) -> str:
    """Write turns as JSON of bounded size, in which no host finds a command, file or skill."""
    labels = _label_habits(turns)
    habits = {habit.id: habit for turn in turns for habit in turn.habits[:MAX_HABITS]}
    return _dump(
        {
            "habits": {labels[id_]: _describe_habit(habit) for id_, habit in habits.items()},
            "turns": [
                _describe_turn(label, turn, labels) for label, turn in _label_turns(turns).items()
            ],
        }
    )


def read_verdicts(answer: object, turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    """Read a model's answer about `turns`, as text or as parsed JSON, into verdicts by turn id.

    A malformed check or verdict is dropped alone. A turn is left out, and so stays queued, if the
    model skipped it or gave it only malformed verdicts. Quotes are not compared with replies here.
    """
    asked, labels = _label_turns(turns), _label_habits(turns)
    found: dict[str, list[Verdict]] = {}
    for entry in _entries(answer):
        match entry:
            case {"id": str(label), "verdicts": list(items)} if label in asked:
                turn = asked[label]
                habits = {labels[habit.id]: habit.id for habit in turn.habits[:MAX_HABITS]}
                verdicts = [v for item in items if (v := _read_verdict(item, turn, habits))]
                if verdicts or not items:
                    found.setdefault(turn.id, []).extend(verdicts)
    return found


def _label_turns(turns: Sequence[Turn]) -> dict[str, Turn]:
    """Give turns short ids, which a small model copies without slips."""
    return {f"t{number}": turn for number, turn in enumerate(turns, 1)}


def _label_habits(turns: Sequence[Turn]) -> dict[str, str]:
    ids = dict.fromkeys(habit.id for turn in turns for habit in turn.habits[:MAX_HABITS])
    return {id_: f"h{number}" for number, id_ in enumerate(ids, 1)}


def _describe_turn(label: str, turn: Turn, labels: Mapping[str, str]) -> dict[str, object]:
    fields = {
        "id": label,
        "request": _cut(turn.request, REQUEST_CHARS),
        "calls": [_describe_call(call) for call in turn.calls[-MAX_CALLS:]],
        "answer": _cut(turn.answer, ANSWER_CHARS),
        "note": FIRST_NOTE if turn.first else NOTES.get(turn.via),
        "reply": _cut(turn.reply, REPLY_CHARS),
        "habits": [labels[habit.id] for habit in turn.habits[:MAX_HABITS]],
    }
    return {name: value for name, value in fields.items() if value}


def _describe_call(call: ToolRequested) -> str:
    paths = [change.path for change in call.changes]
    added = [f"+ {change.added}" for change in call.changes if change.added]
    parts = [f"{call.tool or call.action}:", call.command, *paths, *added]
    return _cut(" ".join(filter(None, parts)), CALL_CHARS)


def _describe_habit(habit: Habit) -> str:
    return _cut(
        f"{habit.quote} (about: {habit.about})" if habit.about else habit.quote, HABIT_CHARS
    )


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


def _entries(answer: object) -> list[object]:
    """Find the answer's turns. In text the last answer counts, since a draft may precede it."""
    candidates = list(_embedded_objects(answer)) if isinstance(answer, str) else [answer]
    for candidate in reversed(candidates):
        match candidate:
            case {"turns": list(entries)}:
                return entries
    return []


def _embedded_objects(text: str) -> Iterator[object]:
    """Yield the JSON objects in a text, past any prose and code fences."""
    decoder = json.JSONDecoder(strict=False)
    position = false_starts = 0
    while false_starts < MAX_FALSE_STARTS and (start := text.find("{", position)) >= 0:
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position, false_starts = start + 1, false_starts + 1
        else:
            yield value


def _read_verdict(item: object, turn: Turn, habits: Mapping[str, str]) -> Verdict | None:
    if not isinstance(item, dict):
        return None
    fields = item | {"check": None}
    if isinstance(item.get("kind"), str) and item["kind"] not in get_args(Kind):
        fields["kind"] = "other"
    verdict = _structure(fields, Verdict)
    if verdict is None or not verdict.quote.strip():
        return None
    return verdict.replace(
        # A reply may itself spell out an escape.
        quote=item["quote"] if item["quote"] in turn.reply else verdict.quote,
        repeats=habits.get(verdict.repeats or ""),
        replaces=habits.get(verdict.replaces or ""),
        check=_structure(item.get("check"), Check),
    )


_Read = TypeVar("_Read", Verdict, Check)


def _structure(fields: object, cls: type[_Read]) -> _Read | None:
    if not isinstance(fields, dict):
        return None
    try:
        return _converter.structure({k: v for k, v in fields.items() if v is not None}, cls)
    except cattrs.BaseValidationError:
        return None


def _exactly(value: object, cls: type) -> Any:
    """Refuse what cattrs would coerce: the string "false" would become `True`."""
    if not isinstance(value, cls):
        raise TypeError(f"expected {cls.__name__}")
    return value


def _read_text(value: object, _: object = None) -> str:
    """Undo the escapes that a model copied as they stood."""
    text: str = _exactly(value, str)
    for sign, escape in ESCAPES.items():
        text = text.replace(escape, sign)
    return text.encode(errors="replace").decode()


_converter = cattrs.Converter()
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook(str, _read_text)
_converter.register_structure_hook_func(
    lambda cls: cls == tuple[str, ...],
    lambda items, _: tuple(map(_read_text, _exactly(items, list))),
)
