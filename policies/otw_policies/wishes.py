"""Reads whether a folded prompt wants the thing that it names, or only speaks of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.mentions import find_mentions, has_any, negates, words_of

if TYPE_CHECKING:
    from otw_policies.mentions import Mention

# In a longer prompt, a name with no verb before it is more likely part of a pasted log.
MAX_TERSE_PROMPT_CHARS = 300
MAX_VERB_DISTANCE = 4
FIRST_CJK = "\u3040"

RUNNING = frozenset("call execute launch need rerun run start try use using via with".split())
_ASKING = RUNNING.union("add allow do include insert keep pass put slap want write".split())
_EDITING = frozenset(
    "add adjust append bump change correct create decrease delete disable edit enable fix "
    "hand-edit increase insert lower make modify note overwrite patch put raise record remove "
    "rename replace resolve rewrite save set touch tweak update write".split()
)
_UNDOING = frozenset(
    "change check clean convert count delete document drop explain find fix grep leftover list "
    "many mention migrate move out remove replace revert rewrite rid search skip strip swap switch "
    "undo".split()
)
_REPORTING = frozenset(
    "broke crashed crashes did died dies failed fails had happened has last mentions ran said "
    "says someone there's tried used uses was".split()
)
_STATING = frozenset(
    "are breaks broke comes crashed crashes didn't doesn't errors failed failing fails gave gives "
    "hangs has is isn't keeps messed prints runs said says takes throws was went works".split()
)
_SPEAKERS = frozenset({"i'll", "i've", "me", "we'll"})
_TOPIC_MARKS = frozenset("about after against before from like of on than".split())
_FILLERS = frozenset(
    "ahead also can could go it just let's now ok okay please pls temporarily yeah yes you".split()
)
_ARTICLES = frozenset({"a", "an", "in", "plain", "quick", "raw", "some", "the"})
_OBJECTS = frozenset(
    "everything if it my now on onto that the them there these this to what with".split()
)
_RUNNERS = frozenset({"pipx", "poetry", "uv"})
_DOCUMENTS = (" readme", " docs", " documentation")

_ALLOWING = (
    *(
        " fine",
        " ok",
        " allowed",
        " good enough",
        " i want",
        "해도 돼",
        "써도",
        "괜찮",
        "てもいい",
        "ていい",
        "でいい",
    ),
    *("没问题", "也行", "就行", "也可以"),
)
_DOING_BEFORE = ("用", "运行", "执行", "跑", "加", "直接", "修改", "编辑", "改", "创建", "写")
_DOING_AFTER = (
    *(
        "돌려",
        "실행해",
        "해줘",
        "해 줘",
        "해봐",
        "해주",
        "써",
        "사용해",
        "넣어",
        "추가해",
        "수정해",
    ),
    *("고쳐", "만들어", "설치해", "붙여", "바꿔", "して", "使って", "入れて", "付けて", "つけて"),
    *("書いて", "作って", "直して", "お願い", "一下", "ください"),
)
_UNDOING_ANYWHERE = (
    *("지워", "삭제", "제거", "빼", "찾아", "消して", "削除", "探して", "删", "去掉"),
    *("失敗", "실패", "失败", "报错"),
)


def wants(text: str, name: str, verbs: frozenset[str] = _ASKING) -> bool:
    """A command or code is wanted unless its clause says otherwise. A plain word needs a verb."""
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


def wants_edited(text: str, path: str) -> bool:
    return any(map(_is_edited, filter(is_open, find_mentions(text, path))))


def is_open(mention: Mention) -> bool:
    """It is neither turned down, nor asked about, nor complained of."""
    return not (mention.refused or mention.discussed or mention.listed_in_refusal)


def opens(mention: Mention) -> bool:
    """Nothing but a word like "please" comes before it in its clause."""
    return _FILLERS.issuperset(words_of(mention.before)) and is_open(mention)


def _is_wanted(mention: Mention, verbs: frozenset[str], *, plain: bool, terse: bool) -> bool:
    before, after = words_of(mention.before), words_of(mention.after)
    clause = mention.before + mention.after
    if not is_open(mention) or has_any(clause, _UNDOING_ANYWHERE):
        return False
    if has_any(mention.after, _ALLOWING) and "not" not in after:
        return True
    if any(char >= FIRST_CJK and char.isalpha() for char in clause):
        by_means = mention.after.lstrip().startswith(("で", "로 ", "으로 "))
        doing = has_any(mention.before, _DOING_BEFORE) or has_any(mention.after, _DOING_AFTER)
        return doing or (by_means and mention.after.rstrip().endswith(("て", "줘", "봐")))
    if _is_spoken_of(before, after) or has_any(mention.after, _DOCUMENTS):
        return False
    leading = [word for word in before if word not in _ARTICLES]
    if plain:
        return bool(verbs.intersection(leading[-1:])) or (terse and opens(mention))
    return terse or not _ASKING.isdisjoint(leading[-MAX_VERB_DISTANCE:])


def _is_spoken_of(before: list[str], after: list[str]) -> bool:
    if _STATING.intersection(after[:2]) or not _REPORTING.isdisjoint(before):
        return True
    if _SPEAKERS.intersection(before[-2:-1]) or "myself" in after or before[-2:] == ["i", "run"]:
        return True
    last = before[-1] if before else ""
    # `uv pip install` is not `pip install`.
    if last in _TOPIC_MARKS or last in _RUNNERS:
        return True
    means = _ASKING.intersection(before[-2:]) or last in ("to", "a")
    return not means and not _UNDOING.isdisjoint(before)


def _is_edited(mention: Mention) -> bool:
    # The last word can be the start of the path.
    before = words_of(mention.before.rpartition(" ")[0])
    if before in (["in"], ["open"]):
        return not _EDITING.isdisjoint(words_of(mention.sentence)) and not negates(mention.sentence)
    if {"from", "like", "match", "of", "on", "that", "using"}.intersection(before[-1:]):
        return not {"remove", "delete"}.isdisjoint(before)
    return (
        not _EDITING.isdisjoint(before)
        or has_any(mention.before, _DOING_BEFORE)
        or has_any(mention.after, _DOING_AFTER + _ALLOWING)
    )
