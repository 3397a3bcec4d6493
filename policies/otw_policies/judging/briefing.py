"""What any judge that asks a model needs, whichever model it is.

Send `INSTRUCTIONS` as the system prompt, `SCHEMA` as the form of the answer and
`describe_turns(turns)` as the message. Then pass the answer to `read_verdicts`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, TypeVar, get_args

import attrs
import cattrs

from otw_events.checks import Check, CheckTarget, Near
from otw_events.judging import Turn, Verdict
from otw_events.values import Kind
from otw_policies.judging.briefing_text import INSTRUCTIONS
from otw_policies.judging.timeline import ESCAPES, Labels, describe_turns

__all__ = ["INSTRUCTIONS", "SCHEMA", "describe_turns", "read_verdicts"]

MAX_FALSE_STARTS = 50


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
_MAYBE_TEXT = {"type": ["string", "null"]}
_TEXTS = _array(_TEXT)
_CHECK = _object(
    **{each.name: _FLAG if each.type is bool else _TEXTS for each in attrs.fields(Check)}
    | {"on": _TEXT | {"enum": list(get_args(CheckTarget))}}
)
_VERDICT = _object(
    quote=_TEXT,
    about=_TEXT,
    kind=_TEXT | {"enum": list(get_args(Kind))},
    lasting=_FLAG,
    stated=_FLAG,
    routine=_FLAG,
    repeats=_MAYBE_TEXT,
    again=_TEXTS,
    clearer={"type": ["boolean", "null"]},
    doubtful=_FLAG,
    replaces=_MAYBE_TEXT,
    lifts=_MAYBE_TEXT,
    held=_FLAG,
    always=_FLAG,
    everywhere=_FLAG,
    until=_MAYBE_TEXT,
    ask=_FLAG,
    paths=_TEXTS,
    cues=_TEXTS,
    near={"anyOf": [{"type": "null"}, _object(paths=_TEXTS, commands=_TEXTS)]},
    check={"anyOf": [{"type": "null"}, _CHECK]},
)
SCHEMA = json.dumps(
    _object(turns=_array(_object(id=_TEXT, verdicts=_array(_VERDICT)))), separators=(",", ":")
)
"""The JSON Schema of an answer, as text."""


def read_verdicts(answer: object, turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    """Read a model's answer about `turns`, as text or as parsed JSON, into verdicts by turn id.

    A malformed check, date or verdict is dropped alone. A turn is left out, and so stays queued,
    if the model skipped it or gave it only malformed verdicts. Quotes are not compared with replies
    here.
    """
    labels = Labels(turns)
    found: dict[str, list[Verdict]] = {}
    for entry in _entries(answer):
        match entry:
            case {"id": str(label), "verdicts": list(items)} if label in labels.turns:
                turn = labels.turns[label]
                verdicts = [v for item in items if (v := _read_verdict(item, turn, labels))]
                if verdicts or not items:
                    found.setdefault(turn.id, []).extend(verdicts)
    return found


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


def _read_verdict(item: object, turn: Turn, labels: Labels) -> Verdict | None:
    if not isinstance(item, dict):
        return None
    fields = item | dict.fromkeys(("check", "near", "until"))
    if isinstance(item.get("kind"), str) and item["kind"] not in get_args(Kind):
        fields["kind"] = "other"
    verdict = _structure(fields, Verdict)
    if verdict is None or not verdict.quote.strip():
        return None
    habits = {label: habit.id for label, habit in labels.habits.items() if habit in turn.habits}
    messages = {label: each.id for label, each in labels.earlier.items()}
    messages |= {label: each.id for label, each in labels.turns.items()}
    # A small model mixes up which of the two fields takes which labels.
    same = [verdict.repeats or "", *verdict.again]
    return verdict.replace(
        # A reply may itself spell out an escape.
        quote=item["quote"] if item["quote"] in turn.reply else verdict.quote,
        repeats=next((habits[label] for label in same if label in habits), None),
        again=tuple(messages[label] for label in same if label in messages),
        compared=True,
        replaces=(habits | messages).get(verdict.replaces or ""),
        lifts=habits.get(verdict.lifts or ""),
        check=_structure(item.get("check"), Check),
        near=_structure(item.get("near"), Near),
        until=_end_of_day(item.get("until"), turn.time),
    )


def _end_of_day(day: object, said: datetime | None) -> datetime | None:
    if said and isinstance(day, str):
        with suppress(ValueError, OverflowError):
            return datetime.combine(date.fromisoformat(day) + timedelta(1), time(), said.tzinfo)
    return None


_Read = TypeVar("_Read", Verdict, Check, Near)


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
