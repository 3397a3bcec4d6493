"""Tells a request from a remark in Korean, Japanese and Chinese.

A name belongs to the nearest verb: the one before it in Chinese, and after it in the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw_policies.checking.mentions import has_any

if TYPE_CHECKING:
    from otw_policies.checking.mentions import Mention

FIRST_CJK = "\u3040"

_USING_BEFORE = ("用", "运行", "执行", "跑", "加", "直接", "写", "带", "来个", "试", "可以")
_EDITING_BEFORE = ("改", "编辑", "创建", "更新", "写到", "写入", "加到")
_PLACING_BEFORE = ("在", "把", "往", "给")
_USING_AFTER = (
    *(
        "돌려",
        "돌리고",
        "돌리자",
        "실행해",
        "실행하고",
        "실행하자",
        "진행해",
        "써",
        "사용해",
        "넣어",
    ),
    *("추가해", "설치해", "붙여", "찍어", "부탁", "実行して", "実行しよう", "使って", "走らせて"),
    *("流して", "叩いて", "回して", "かけて", "やって", "入れて", "付けて", "つけて", "追加して"),
    *("書いて", "お願い", "跑一下", "执行一下", "运行一下"),
)
_LIGHT_VERBS = ("해", "하고", "하자", "して", "しよう", "しといて", "しちゃって", "一下")
_EDITING_AFTER = (
    *("수정", "편집", "변경", "추가", "삭제", "생성", "작성", "반영", "해결", "업데이트", "고쳐"),
    *("고치", "바꿔", "넣어", "만들어", "올려", "編集", "修正", "変更", "追加", "追記", "更新"),
    *("解消", "直して", "書いて", "書き", "変えて", "作って", "作成", "入れて", "上げて"),
)
_ALLOWING = (
    *("도 돼", "도 됨", "도 됩", "써도", "괜찮", "てもいい", "ていい", "でいい", "大丈夫"),
    *("没问题", "也行", "就行", "也可以"),
)
_ASIDES = ("에서", "열어서", "열고", "들어가서", "開いて", "すべて", "全て", "改めて")
# One of these between the name and a verb gives the name to another verb.
_OTHER_VERBS = (
    *(
        "서 ",
        "고 ",
        "하는",
        "할 ",
        "면 ",
        "참고",
        "참조",
        "기준",
        "기반",
        "바탕",
        "대로",
        "처럼",
        "맞",
    ),
    *(
        "따라",
        "읽",
        "봐",
        "て",
        "んで",
        "する",
        "した",
        "見",
        "読",
        "参考",
        "参照",
        "元に",
        "もとに",
    ),
    *("基", "ベース", "通り", "よう", "から"),
)
_NOT_THE_AGENT = (
    *("내가", "제가", "나중에", "볼게", "둘게", "봤", "놨", "했는", "했어", "했더", "고 있"),
    *(
        "私が",
        "僕が",
        "俺が",
        "自分で",
        "こっちで",
        "こちらで",
        "後で",
        "ておく",
        "てみた",
        "ている",
    ),
    *(
        "てしま",
        "たらどう",
        "我来",
        "我自己",
        "等我",
        "我确认",
        "之前",
        "的时候",
        "会",
        "的话",
        "太",
    ),
)
_NOT_THE_AGENT_BEFORE = (
    "我",
    "他",
    "她",
    "同事",
    "刚",
    "已经",
    "昨天",
    "怎么",
    "如何",
    "脚本",
    "会",
)
_FOR_THE_USER = ("帮我", "给我", "替我", "为我", "我们")


def is_cjk(mention: Mention) -> bool:
    return any(char >= FIRST_CJK and char.isalpha() for char in mention.before + mention.after)


def asks_to_use(mention: Mention) -> bool:
    after = mention.after.strip()
    verb = after.lstrip("을를は도も좀を ").removeprefix("다시 ").removeprefix("한번 ").rstrip(".")
    by_means = after.startswith(("で", "로 ", "으로 ")) and after.endswith(
        ("て", "ください", "줘", "봐", "해", "요")
    )
    return _is_for_the_agent(mention) and (
        has_any(mention.before, _USING_BEFORE)
        or by_means
        or _governs(after, _USING_AFTER + _ALLOWING)
        or verb.startswith(_LIGHT_VERBS)
        or verb in ("실행", "実行")
    )


def asks_to_edit(mention: Mention) -> bool:
    # What comes last can be the start of the path.
    before = mention.before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789_-./ ").rstrip("一下")
    placed = before.endswith(_PLACING_BEFORE) and has_any(mention.after, (*_EDITING_BEFORE, "加"))
    return _is_for_the_agent(mention) and (
        before.endswith(_EDITING_BEFORE)
        or placed
        or _governs(mention.after, _EDITING_AFTER + _ALLOWING)
    )


def _governs(after: str, verbs: tuple[str, ...]) -> bool:
    for aside in _ASIDES:
        after = after.replace(aside, " ")
    places = [after.index(verb) for verb in verbs if verb in after]
    return bool(places) and not has_any(after[: min(places)], _OTHER_VERBS)


def _is_for_the_agent(mention: Mention) -> bool:
    before = mention.before.rpartition("你")[2]
    for phrase in _FOR_THE_USER:
        before = before.replace(phrase, "")
    return not (
        has_any(before, _NOT_THE_AGENT_BEFORE)
        or before.rstrip().endswith(("了", "过"))
        or has_any(before.replace("的时候", "").replace("之前", "") + mention.after, _NOT_THE_AGENT)
        or has_any(mention.lead, ("等我", "我确认"))
    )
