"""Read the choices that `otw compare` is given, such as `retriever=tfidf,briefChars=0`."""

import json
import re
from collections.abc import Mapping
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

import attrs

from otw.actions.workspace import Refusal
from otw.config import Config
from otw.plugin_host.discovery import installed

STAGES = ("retriever", "scope", "renderer")
"""Those that a replay runs."""
CURRENT = "current config"

_REPLAYABLE = (*STAGES, "briefChars", "recallWide", "plugins.NAME.KEY")
_NEEDS_A_JUDGE = "another choice would find other corrections, and a replay calls no judge"
_NOT_RECALL = "it has no bearing on which quotes a window gets"
_WHY_NOT = {
    **dict.fromkeys(("judge", "origin", "judgeCallsPerDay"), _NEEDS_A_JUDGE),
    **dict.fromkeys(("routing", "models", "notices"), _NOT_RECALL),
    **dict.fromkeys(("capture", "keepDays", "exclude"), "it decides what the log holds"),
    "approve": "the log cannot tell which habits you would have accepted",
    "checks": "the log cannot tell what the agent would have done with a call sent back",
    "recall": "with recall off, no habit is ever in context",
}
# A comma inside a value, as in a JSON list, starts no setting.
_BETWEEN_SETTINGS = re.compile(r",\s*(?=[\w.-]+=)")


@attrs.frozen
class Choice:
    label: str
    config: Config


def read_choices(given: list[str], current: Config) -> tuple[Choice, Choice]:
    """Lay each of one or two choices over the user's settings. One is set against those."""
    choices = [Choice(CURRENT, current), *(_read(text, current) for text in given)]
    first, second = choices[-2:]
    if first.config.values == second.config.values:
        same = "is your current config" if len(given) == 1 else "comes to the same as the first"
        raise Refusal(f"{second.label} {same}, so there is nothing to compare.")
    for choice in (first, second):
        for stage in STAGES:
            _require_installed(stage, choice.config.stages[stage])
    return first, second


def _read(text: str, current: Config) -> Choice:
    values = deepcopy(current.values)
    for setting in _BETWEEN_SETTINGS.split(text):
        key, _, value = (part.strip() for part in setting.partition("="))
        if not (key and value):
            raise Refusal(f'"{setting}" is not KEY=VALUE, as in retriever=tfidf.')
        _set(values, key.removeprefix("stages."), value)
    for name, settings in values["plugins"].items():
        if settings != current.plugins.get(name) and name not in _replayed(values["stages"]):
            raise Refusal(f"{text} sets plugins.{name}, but uses no plugin of that name.")
    return Choice(text, Config(values))


def _replayed(stages: Mapping[str, str]) -> set[str]:
    """The names of the plugins that a replay with these stages may call."""
    names = {stages[stage] for stage in STAGES}
    if stages["renderer"] == "auto":
        names.update(name for stage, name in installed() if stage == "renderer")
    return names


def _set(values: dict[str, Any], key: str, value: str) -> None:
    match key.split(".", 2), _as_json(value):
        case [stage], _ if stage in STAGES:
            values["stages"][stage] = value
        case ["briefChars"], size:
            if type(size) is not int or size < 0:
                raise Refusal("briefChars takes a whole number, 0 or more.")
            values[key] = size
        case ["recallWide"], wide:
            if not isinstance(wide, bool):
                raise Refusal("recallWide takes true or false.")
            values[key] = wide
        case ["plugins", name, setting], parsed:
            values["plugins"].setdefault(name, {})[setting] = parsed
        case [head, *_], _ if head in _WHY_NOT:
            raise Refusal(f"{key} cannot be compared: {_WHY_NOT[head]}.")
        case _:
            close = get_close_matches(key, _REPLAYABLE, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Use {', '.join(_REPLAYABLE)}."
            raise Refusal(f'"{key}" is not a setting that can be compared. {hint}')


def _as_json(value: str) -> object:
    try:
        return json.loads(value)
    except ValueError:
        return value


def _require_installed(stage: str, name: str) -> None:
    names = sorted(found for group, found in installed() if group == stage)
    if name not in names and (stage, name) != ("renderer", "auto"):
        raise Refusal(f'no {stage} "{name}" is installed. There are: {", ".join(names)}.')
