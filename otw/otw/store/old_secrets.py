"""Find the secrets that an earlier release stored."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from otw.store.queries import texts
from otw.store.queries.texts import Text
from otw.store.survey import EXCERPTS, Change
from otw_events.encode import dump
from otw_policies.privacy.redact import SECRET, mask
from otw_policies.privacy.secrets import find_unmistakable

_JSON_FIELDS = ("changes", "scheduled", "cues", "check", "wordings", "paths", "near")


def find(db: sqlite3.Connection) -> tuple[list[Change], set[str]]:
    """What is left of each text that has one, and the habits whose own words change."""
    changes, habits = [], set()
    for _, event in groupby(texts.every(db), key=lambda text: text.seq):
        for text, left in _cleaned(list(event)):
            if left != text.body:
                changes.append(Change(left, text.seq, text.field))
                if _is_a_habits_own(text):
                    habits.add(text.habit or "")
    return changes, habits & {record.habit for record in texts.records(db)}


def _cleaned(event: list[Text]) -> Iterator[tuple[Text, str]]:
    quotes = (text.body for text in event if text.field == "quote")
    quoted = [quote[slice(*span)] for quote in quotes for span in find_unmistakable(quote)]
    for text in event:
        clean = partial(_mask_in_habit, quoted) if _is_a_habits_own(text) else mask
        yield text, _in_json(text.body, clean) if text.field in _JSON_FIELDS else clean(text.body)


def _is_a_habits_own(text: Text) -> bool:
    return bool(text.habit) and text.field not in EXCERPTS


def _mask_in_habit(quoted: list[str], words: str) -> str:
    """A cue or a check may have the quote's secret with nothing around it."""
    for secret in quoted:
        words = words.replace(secret, SECRET).replace(secret.lower(), SECRET)
    return mask(words, find_unmistakable)


def _in_json(body: str, clean: Callable[[str], str]) -> str:
    try:
        before = json.loads(body)
    except ValueError:  # A damaged text is still searched.
        return clean(body)
    after = _in_strings(before, clean)
    return body if after == before else dump(after)


def _in_strings(item: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(item, dict):
        return {key: _in_strings(each, clean) for key, each in item.items()}
    if isinstance(item, list):
        return [_in_strings(each, clean) for each in item]
    return clean(item) if isinstance(item, str) else item
