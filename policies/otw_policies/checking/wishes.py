"""Reads whether a folded prompt wants the thing that it names, or only speaks of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.mentions import find_mentions, has_any, negates, words_of
from otw_policies.checking.remarks import ARTICLES, ASKING, RUNNING, is_remark, past_a_label

if TYPE_CHECKING:
    from otw_policies.checking.mentions import Mention

# In a longer prompt, a name with no verb before it is more likely part of a pasted log.
MAX_TERSE_PROMPT_CHARS = 300
MAX_VERB_DISTANCE = 4
FIRST_CJK = "\u3040"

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


def wants(text: str, name: str, verbs: frozenset[str] = ASKING) -> bool:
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


def wants_written(text: str, code: str) -> bool:
    """Also as in "write a script that uses X", which would ask for no command to be run."""
    return wants(text, code) or any(
        is_open(each)
        and each.before.lstrip().startswith(("write ", "add ", "create "))
        and each.before.endswith((" that uses ", " that calls "))
        for each in find_mentions(text, code)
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
    before, after = past_a_label(mention.before), words_of(mention.after)
    clause = mention.before + mention.after
    if not is_open(mention) or has_any(clause, _UNDOING_ANYWHERE):
        return False
    if has_any(mention.after, _ALLOWING) and "not" not in after:
        return True
    if any(char >= FIRST_CJK and char.isalpha() for char in clause):
        by_means = mention.after.lstrip().startswith(("で", "로 ", "으로 "))
        doing = has_any(mention.before, _DOING_BEFORE) or has_any(mention.after, _DOING_AFTER)
        return doing or (by_means and mention.after.rstrip().endswith(("て", "줘", "봐")))
    if is_remark(before, after) or has_any(mention.after, _DOCUMENTS):
        return False
    leading = [word for word in before if word not in ARTICLES]
    if plain:
        return bool(verbs.intersection(leading[-1:])) or (
            terse and opens(mention) and not mention.after.startswith(":")
        )
    return terse or not ASKING.isdisjoint(leading[-MAX_VERB_DISTANCE:])


def _is_edited(mention: Mention) -> bool:
    # The last word can be the start of the path.
    before = words_of(mention.before.rpartition(" ")[0])
    if before in (["in"], ["open"]) or (not before and mention.after.startswith(" needs ")):
        return not _EDITING.isdisjoint(words_of(mention.sentence)) and not negates(mention.sentence)
    if mention.after.rstrip().endswith("ignore") and " to ." in mention.after:
        return False
    if _PATH_AS_TOPIC.intersection(before[-1:]) or before[-2:] == ["defined", "in"]:
        return not {"remove", "delete"}.isdisjoint(before)
    return (
        not _EDITING.isdisjoint(before)
        or has_any(mention.before, _DOING_BEFORE)
        or has_any(mention.after, _DOING_AFTER + _ALLOWING)
    )
