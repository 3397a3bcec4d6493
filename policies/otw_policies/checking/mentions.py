"""Finds where a user's text names a thing, and reads whether it is turned down there.

English and Chinese put a refusal before the thing, Korean and Japanese after it. Texts are
expected in the form that `fold` gives.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

MAX_MENTIONS = 20
CONTEXT_CHARS = 160

_SENTENCE_ENDS = (". ", "! ", "? ", "\n", "。", "！", "？")
_CLAUSE_ENDS = (
    *(", ", "; ", " - ", "—", " but ", " so ", " because ", " then ", " and ", " if ", " since "),
    *("，", "、", "；", "니까 ", "는데 ", "ので"),
)
_NEGATIONS = frozenset(
    "avoid avoiding ban banned can't cannot cant didn't didnt doesn't don't dont forbid mustn't "
    "neither never no nor not quit shouldn't shouldnt stop w/o without won't".split()
)
_NEGATING_PHRASES = ("instead of", "rather than", "hands off", "away from", "stay out", "keep out")
_FALSE_NEGATIONS = (
    *("don't forget", "dont forget", "do not forget", "never forget", "don't mind", "no problem"),
    *(
        "why not",
        "no just",
        "no worries",
        "stop asking",
        "without asking",
        "别忘",
        "不要忘",
        "别的",
        "特别",
    ),
)
_NEGATIONS_BEFORE = (
    *("不要", "别", "不用", "不能", "不许", "不准", "不得", "不是", "不可", "不该", "不应", "禁止"),
    *("严禁", "避免", "勿", "不使用", "而非", "不允许", "停止", "別用", "不想"),
)
_NEGATIONS_AFTER = (
    *("지 마", "지마", "지 말", "지말", "지 않", "말고", "금지", "안 돼", "안돼", "안 됨", "대신"),
    *("아니라", "그만", "없이", "안 써", "안 쓰", "ないで", "禁止", "ではなく", "じゃなく", "やめ"),
    *("ダメ", "だめ", "駄目", "うな", "るな", "すな", "わない", "しない", "らない", "せず", "わず"),
    *("代わりに", "いけ", "なしで", "ません", "不要用", "不能用", "不要了", "别用", "别动", "别改"),
)
_VERDICTS_AFTER = (
    *(" banned", " forbidden", " not allowed", " off limits", " off-limits", " not ok", " no-go"),
    *(" is wrong", " is bad", " isn't allowed", " must not", " should never", " is not fine"),
)
_QUESTION_WORDS = frozenset(
    "are did does how is should was were what what's when where which who why".split()
)
_REQUESTS = (
    *("can you", "could you", "would you", "will you", "can u", "please", "줄래", "주실"),
    *("くれ", "もらえ", "帮我", "请"),
)
_LEAVE = ("you're allowed", "you're clear", "you're free", "you're good")
_BLAME = (
    *("you ran", "you used", "you keep", "you kept", "you added", "you did", "you just", "you've"),
    *("you put", "you left", "you edited", "you changed", "you skipped", "you always", "you still"),
    *("you never", "you're ", "who ", "why ", "왜 ", "했잖", "썼잖", "なぜ", "なんで", "どうして"),
    *("为什么", "怎么又", "你又"),
)


class Mention:
    """The clause and the sentence around one place where a thing is named."""

    __slots__ = ("after", "before", "lead", "question", "sentence")

    def __init__(self, text: str, start: int, end: int) -> None:
        self.lead = _tail(text[max(0, start - CONTEXT_CHARS) : start], _SENTENCE_ENDS)
        following = text[end : end + CONTEXT_CHARS] + " "
        rest = _head(following, _SENTENCE_ENDS)
        self.sentence = self.lead + text[start:end] + rest
        self.before = _tail(self.lead, _CLAUSE_ENDS)
        self.after = _head(rest, _CLAUSE_ENDS)
        self.question = following.startswith(("?", "？"), len(self.after))

    @classmethod
    def between(cls, before: str, after: str) -> Mention:
        """The place between two texts, where what is named does not matter."""
        return cls(f"{before}_{after}", len(before), len(before) + 1)

    @property
    def refused(self) -> bool:
        """As in "never X", "Y instead of X" and "X is banned"."""
        return (
            negates(self.before)
            or has_any(self.after, _NEGATIONS_AFTER)
            or has_any(self.after, _VERDICTS_AFTER)
            or (self.before.strip().startswith("leave") and " alone" in self.after)
        )

    @property
    def listed_in_refusal(self) -> bool:
        """As in "never A, X or B", where the refusal stands in an earlier clause."""
        in_list = self.before.strip() in ("", "or") and " or " in self.sentence
        return in_list and negates(self.lead)

    @property
    def discussed(self) -> bool:
        """It is asked about or complained of. "Can you run X?" is a request."""
        clause = f"{self.before} {self.after}"
        for request in ("why not", "can you", "could you", *_LEAVE):
            clause = clause.replace(request, "")
        if has_any(clause, _BLAME) or self.before.strip() == "you":
            return True
        opening = words_of(self.before)[:1]
        asks = self.question or bool(_QUESTION_WORDS.intersection(opening))
        return asks and not has_any(self.sentence, _REQUESTS)


@lru_cache(maxsize=2)
def fold(text: str) -> str:
    """Lower the case, and drop the marks that only dress a word."""
    text = text.lstrip("\ufeff").lower()
    text = text.replace("never, ever", "never").replace("anything but ", "not ")
    return text.replace("’", "'").replace("`", "").replace("\r", "").replace("\xa0", " ")


def find_mentions(text: str, name: str) -> Iterator[Mention]:
    """Yield the places where `name` stands as whole words."""
    end = 0
    for _ in range(MAX_MENTIONS if name else 0):
        start = text.find(name, end)
        if start < 0:
            return
        end = start + len(name)
        joined = _is_word(name[0]) and _is_word(text[start - 1 : start])
        if not joined and not _continues(name[-1], text[end : end + 2]):
            yield Mention(text, start, end)


def negates(text: str) -> bool:
    """The text turns down whatever comes next."""
    for phrase in _FALSE_NEGATIONS:
        text = text.replace(phrase, " ")
    return (
        not _NEGATIONS.isdisjoint(words_of(text))
        or has_any(text, _NEGATING_PHRASES)
        or has_any(text, _NEGATIONS_BEFORE)
    )


def has_any(text: str, parts: Iterable[str]) -> bool:
    return any(part in text for part in parts)


def words_of(text: str) -> list[str]:
    return [word for each in text.split() if (word := each.strip("\"'()*,.:;!?"))]


def _continues(edge: str, beside: str) -> bool:
    """A name that ends in `edge` runs on, as `dev` does in `dev:mail` and `.` in `.env`."""
    if edge == ".":
        return _is_word(beside[:1]) or beside[:1] == "/"
    return _is_word(edge) and _is_word(beside.lstrip(":.")[:1])


def _is_word(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char in ("_", "-"))


def _tail(text: str, marks: Iterable[str]) -> str:
    for mark in marks:
        text = text.rpartition(mark)[2]
    return text


def _head(text: str, marks: Iterable[str]) -> str:
    for mark in marks:
        text = text.partition(mark)[0]
    return text
