"""Reads whether a folded prompt wants the thing that it names, or only speaks of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.cjk_requests import asks_to_edit, asks_to_use, is_cjk
from otw_policies.checking.mentions import find_mentions, has_any, negates, words_of
from otw_policies.checking.remarks import (
    ASKING,
    MODIFIERS,
    RUNNING,
    is_left_to_the_agent,
    is_request,
    is_statement,
    words_before,
)

if TYPE_CHECKING:
    from otw_policies.checking.mentions import Mention

# In a longer prompt, a name with no verb before it is more likely part of a pasted log.
MAX_TERSE_PROMPT_CHARS = 300
MAX_VERB_DISTANCE = 4

_EDITING = frozenset(
    "add adjust append bump change correct create decrease delete disable edit enable fix "
    "hand-edit increase insert lower make modify note overwrite patch put raise record remove "
    "rename replace resolve rewrite save set touch tweak update write".split()
)
_FILLERS = frozenset(
    "ahead also can could go it just let's now ok okay please pls temporarily yeah yes you".split()
)
_OBJECTS = frozenset(
    "after everything if it my now on once onto that the them there these this to what when "
    "with".split()
)
_PATH_AS_TOPIC = frozenset(
    "about calls for from import imports like load loads match of on parses read reads see that "
    "uses using".split()
)
_DOCUMENTS = (" readme", " docs", " documentation", " quickstart")

_ALLOWING = (" fine", " ok", " allowed", " good enough", " i want")
_CALLING_OFF = (
    *("don't run it", "don't run that", "don't do it", "don't do that", "cancel that"),
    *("scratch that", "changed my mind"),
)
_STOPPING = frozenset(
    "abort cancel don't dont hold never nevermind no nope not stop wait 잠깐 잠깐만 멈춰 그만 취소 "
    "마 하지마 待って やめて やっぱりやめて 中止 ストップ 実行しないで 等等 等一下 停 算了 取消 "
    "别跑 别跑了 先别跑 不要".split()
)
_BESIDE_STOPPING = _FILLERS.union(
    "actually do mind off on that yet 아니 하지 돌리지 실행하지 ちょっと やっぱり".split()
)
_UNDOING_ANYWHERE = (
    *("지워", "삭제", "제거", "빼", "찾아", "消して", "削除", "探して", "删", "去掉"),
    *("失敗", "실패", "失败", "报错"),
)


def wants(text: str, name: str, verbs: frozenset[str] = ASKING) -> bool:
    """A command or code is wanted where the agent is asked for it. A plain word needs a verb."""
    terse = len(text) <= MAX_TERSE_PROMPT_CHARS
    return any(
        _is_wanted(mention, verbs, plain=name.isalpha(), terse=terse)
        for mention in find_mentions(text, name)
    )


def orders(text: str, verb: str) -> bool:
    """The word is an imperative, as in "push it" and unlike in "push notifications"."""
    return any(
        opens(each) and _OBJECTS.issuperset(words_of(each.after)[:1])
        if verb.isascii()
        else is_open(each)
        for each in find_mentions(text, verb)
    )


def chooses(text: str, program: str) -> bool:
    """As in "use npm for this one"."""
    return any(
        _is_wanted(each, RUNNING, plain=True, terse=False)
        for each in find_mentions(text, program)
        if each.before.rstrip().endswith(("use", "with", "using", "用"))
        or each.after.lstrip().startswith(("으로", "로", "で", "を使", "써"))
    )


def wants_written(text: str, code: str) -> bool:
    """Also as in "write a script that uses X", which would ask for no command to be run."""
    return wants(text, code) or any(
        not (each.refused or each.discussed)
        and each.before.lstrip().startswith(("write ", "add ", "create "))
        and each.before.endswith((" that uses ", " that calls "))
        for each in find_mentions(text, code)
    )


def wants_edited(text: str, path: str) -> bool:
    return any(map(_is_edited, filter(is_open, find_mentions(text, path))))


def calls_off(text: str) -> bool:
    """It takes a request back without naming it, as "wait, don't" does."""
    words = set(words_of(text.translate(dict.fromkeys(map(ord, "，、。！"), " "))))
    only_stops = bool(words & _STOPPING) and words <= _STOPPING | _BESIDE_STOPPING
    return only_stops or has_any(text, _CALLING_OFF)


def is_open(mention: Mention) -> bool:
    """It is not turned down, asked about, complained of, or kept for someone else."""
    closed = mention.refused or mention.discussed or mention.listed_in_refusal
    return not closed and is_left_to_the_agent(mention)


def opens(mention: Mention) -> bool:
    """Nothing but a word like "please" comes before it in its clause."""
    return _FILLERS.issuperset(words_of(mention.before)) and is_open(mention)


def _is_wanted(mention: Mention, verbs: frozenset[str], *, plain: bool, terse: bool) -> bool:
    if not is_open(mention) or has_any(mention.before + mention.after, _UNDOING_ANYWHERE):
        return False
    if _is_allowed(mention):
        return True
    if is_cjk(mention):
        return asks_to_use(mention)
    if not is_request(mention, verbs) or has_any(mention.after, _DOCUMENTS):
        return False
    leading = [word for word in words_before(mention) if word not in MODIFIERS]
    if plain:
        return bool(verbs.intersection(leading[-1:])) or (
            terse and opens(mention) and not mention.after.startswith(":")
        )
    return terse or not ASKING.isdisjoint(leading[-MAX_VERB_DISTANCE:])


def _is_allowed(mention: Mention) -> bool:
    after = mention.after
    return has_any(after, _ALLOWING) and "not" not in words_of(after) and is_statement(mention)


def _is_edited(mention: Mention) -> bool:
    if is_cjk(mention):
        return asks_to_edit(mention) or _is_allowed(mention)
    # The last word can be the start of the path.
    before = words_of(mention.before.rpartition(" ")[0])
    if before in (["in"], ["open"]) or (not before and mention.after.startswith(" needs ")):
        return not _EDITING.isdisjoint(words_of(mention.sentence)) and not negates(mention.sentence)
    if mention.after.rstrip().endswith("ignore") and " to ." in mention.after:
        return False
    if _PATH_AS_TOPIC.intersection(before[-1:]) or before[-2:] == ["defined", "in"]:
        return not {"remove", "delete"}.isdisjoint(before)
    return not _EDITING.isdisjoint(before) or _is_allowed(mention)
