"""Values under a secret's name: variables, options, keys in JSON or YAML, arguments in code."""

import re
import string
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from otw_policies.privacy.secrets import words
from otw_policies.privacy.secrets.looks import GRADED_CHARS, QUOTED, Look, Span, look_of, value_span

NAME_CHARS = 60
_IN_A_NAME = string.ascii_letters + string.digits + "_-."


class _Place(IntEnum):
    LITERAL = 0
    """In quotes, or in a variable of the environment: it is data for certain."""
    ALONE = 1
    """It ends a line or a field, as in a file of settings."""
    LOOSE = 2
    """It may as well be code or prose."""


class _Least(NamedTuple):
    """The least look of a secret, in each `_Place`."""

    literal: Look
    alone: Look
    loose: Look


_PASSWORD = _Least(Look.PROSE, Look.WORD, Look.NUMBERED)
_SECRET = _Least(Look.WORD, Look.WORD, Look.MIXED)
_TOKEN = _Least(Look.MIXED, Look.MIXED, Look.MIXED)
_KEY = _Least(Look.STRONG, Look.STRONG, Look.RANDOM)
_ID = _Least(Look.RANDOM, Look.RANDOM, Look.RANDOM)
_IN_CAPITALS = {_TOKEN: _SECRET, _KEY: _TOKEN}
"""Parsers have tokens and maps have keys, but seldom under a name such as `DEPLOY_KEY`."""

_KEY_KINDS = words.any_of(
    "api access secret private account signing encryption master license auth app subscription"
    " client shared admin service_role hmac jwt"
)
_TOKEN_KINDS = words.any_of("api access auth refresh bot bearer admin private")
# By how a name ends, without its separators. The first that fits counts.
_NAMES = tuple(
    (re.compile(f"(?:{ending})$"), least)
    for ending, least in (
        (r"^(?:pass|pw|pin|clave)", _SECRET),
        (r"pin", _Least(Look.NUMBERED, Look.NUMBERED, Look.STRONG)),
        (words.PASSWORD, _PASSWORD),
        (r"^secret", _Least(Look.WORD, Look.MIXED, Look.MIXED)),
        (rf"secret|{_KEY_KINDS.replace('_', '')}key|{_TOKEN_KINDS}token", _SECRET),
        (r"token|credentials?|creds", _TOKEN),
        (r"key|auth|salt|pepper", _KEY),
        (r"", _ID),
    )
)
_NAME = re.compile(
    rf"(?P<word>(?<![a-z]){words.PASSWORD}|pass(?:wor[dt]|wd|phrase)?|pwd?|pin"
    r"|secret|token|key|credentials?|creds|auth(?:orization)?|salt"
    r"|pepper|pat|sig(?:nature)?|sess(?:ion)?(?:_?id)?|sid|cookie|jwt|seed|mnemonic"
    r"|login)"
    r"(?:[_.-]?(?:prod(?:uction)?|dev|staging|test|live|local|old|new|value|base|b64|data|plain"
    r"|confirm(?:ation)?|\d))?(?![a-z\d_-])"
)
_STARTS_A_WORD = re.compile(r"(?<![A-Za-z])|(?<=[a-z])(?=[A-Z])")
_WHOLE_WORDS = frozenset({"pin", "pat", "sig", "sid", "psk", "mdp", "auth", "salt", "clave"})
_LAST_PART = re.compile(r"(?:[A-Z]?[a-z\d]+|[A-Z\d]+)(?=[_.-]?$)")

_NEXT_FIELD = r'[,;&]\s|[;&][\w ]{1,30}=|,\w+=|\\[n"]'
_BARE = rf"(?P<bare>(?:(?!{_NEXT_FIELD})[!#-&(-_a-~\xa1-\u052f]){{1,8000}}(?<![,;:)}}.]))"
_CLOSE = r"[\\\"'\]]{0,3}"
_ASSIGNED = re.compile(
    rf"{_CLOSE}(?P<sign>[ \t]{{0,40}}+(?::=|=>|:-|\?=|: ?&?(?:str|[sS]tring) ?=|=(?!=)|:(?!:)"
    rf"|[\"']?\s{{0,40}}+,?\s{{0,40}}+[\"']?[vV]alue[\"']? ?[:=])[ \t]{{0,40}}+"
    rf"(?:[|>]-?\r?\n[ \t]++)?)(?:[bru@]?(?:{QUOTED})|[\"'`]?{_BARE})"
)
_IN_A_TAG = re.compile(r"[\"']?>(?P<text>[^<\s]{1,500}+)</")
_PASSED = re.compile(
    r"(?:[\"'\]]{0,3}, ?(?:default=)?|\(|[\"'\])]{0,3} ?(?:\|\||\?\?|or|={2,3}) ?"
    rf"|[\"'\])]{{0,5}}\.(?:fill|type|send_?[kK]eys|setValue)\(|[\"'], with: )(?:{QUOTED})"
)
_NEXT_WORD = re.compile(
    rf"[ \t]++(?:(?:--body|-b|--value|--secret-string) )?(?:{QUOTED}|(?!-){_BARE})"
)
_SETS = re.compile(r"(?:\bENV|\bset(?:x|env)?(?: -\w+)*|\bconfig(?: --\w+)?|\bput|--name) \S*$")
_NO_COOKIE = re.compile(r" |-[\da-f]{4}-[\da-f]{4}-")
"""A session that a UUID names is nearly always a record, and not a login."""
_ENDS_A_LINE = re.compile(r"[ \t]*(?:[\r\n#]|\\n|\Z)")
_ENDS_A_FIELD = re.compile(r"[\s;&\"'`}]|,\w+=|\Z")


def find(text: str, lower: str) -> Iterator[Span]:
    position = 0
    while name := _NAME.search(lower, position):
        position = name.end()
        before = text[max(0, name.start() - NAME_CHARS) : name.start()]
        prefix = before[len(before.rstrip(_IN_A_NAME)) :]
        least = _least_for(text, name, prefix)
        if not least or not (found := _value_after(text, position, before, prefix)):
            continue
        start, end = value_span(found[0])
        if _is_secret(text[start:end], least, found[1], prefix):
            yield start, end
            position = end
        elif found[0].lastgroup == "bare" and end - start > GRADED_CHARS:
            position = end


def _is_secret(value: str, least: _Least, place: _Place, prefix: str) -> bool:
    if least is _ID and _NO_COOKIE.search(value):
        return False
    if prefix.isupper() and least in _IN_CAPITALS:
        least = _IN_CAPITALS[least]
    return look_of(value) >= least[place]


def _value_after(
    text: str, end: int, before: str, prefix: str
) -> tuple[re.Match[str], _Place] | None:
    if match := _ASSIGNED.match(text, end):
        return match, _place_of(match)
    if match := _IN_A_TAG.match(text, end):
        return match, _Place.ALONE
    if match := _PASSED.match(text, end):
        return match, _Place.LOOSE
    if (prefix.startswith("-") or _SETS.search(before)) and (match := _NEXT_WORD.match(text, end)):
        return match, _Place.ALONE if match.lastgroup == "bare" else _Place.LITERAL
    return None


def _place_of(match: re.Match[str]) -> _Place:
    text, end = match.string, match.end()
    as_in_a_shell = match["sign"] in {"=", ":-"} and _ENDS_A_FIELD.match(text, end)
    if match.lastgroup != "bare" or as_in_a_shell:
        return _Place.LITERAL
    is_empty_variable = match["sign"].startswith("= ")
    return _Place.ALONE if _ENDS_A_LINE.match(text, end) and not is_empty_variable else _Place.LOOSE


def _least_for(text: str, name: re.Match[str], prefix: str) -> _Least | None:
    word = name["word"]
    if word in _WHOLE_WORDS and not _STARTS_A_WORD.match(text, name.start()):
        return None
    qualifier = last[0].lower() if (last := _LAST_PART.search(prefix)) else ""
    if qualifier in words.NOT_A_CREDENTIAL and (word != "password" or qualifier in {"no", "ask"}):
        return None
    squeezed = re.sub(r"[_.-]", "", prefix.lower()) + word
    if "publickey" in squeezed:
        return None
    return next(least for ending, least in _NAMES if ending.search(squeezed))
