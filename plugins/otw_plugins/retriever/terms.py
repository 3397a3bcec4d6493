"""Text to the words and search terms that the retrievers compare."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

EDGE_CHARS = 1000
SHORTEST_STEM = 3
LONGEST_WORD = 30
CACHED_WORDS = 20_000

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ments", "ment", "ing", "ed", "es")

# Words with no topic, in a prompt or a correction. Contractions are split at the apostrophe.
STOP_WORDS = frozenset(
    """
    about actually after again all already also always am an and another any anything anymore are
    aren around as at back be because been before being both btw but by can cannot could couldn did
    didn do does doesn doing don dont each either else even ever every everything for from get gets
    getting give go goes going got had has have haven having he her here hey him his hmm how if im
    in instead into is isn it its just let lets like ll make makes many may maybe me might more
    most much must my need needs never no nope nor not nothing now of off ok okay on once one only
    onto or other our ours out over per please pls plz quite rather re really said same see shall
    she should shouldn so some something still such sure than thank thanks that the their them then
    there these they thing things this those though through thx to told too under until up us use
    used uses using ve very via want wants was wasn way we well were what whatever when where
    whether which while who whose why will with without won would wouldn yeah yep yes yet you your
    """.split()
)
# Grammar that would otherwise relate any two sentences in the same language.
_STOP_PAIRS = frozenset(
    """
    해줘 해주 주세 세요 하세 해요 어요 아요 니다 합니 습니 에서 으로 하고 하지 지마 말고 이거 그거
    해라 해야 하는 있는 없는 항상 절대 그냥 제발 부터 까지 에는 인데 는데 어줘 아줘 려줘 줄래 하게
    请你 帮我 一下 一个 这个 那个 不要 我们 你们 可以 需要 什么 怎么 不是 没有 以后 时候 的时 一些
    """.split()
)
_STOP_CHARACTERS = frozenset("的了是吗呢吧啊我你他把和就都也在请좀줘그이저거것수때해안더다왜뭐네응")


def clip(text: str) -> str:
    """Keep a long text's head and tail, which is where people say what they want."""
    if len(text) <= 2 * EDGE_CHARS:
        return text
    return f"{text[:EDGE_CHARS]} {text[-EDGE_CHARS:]}"


def words(text: str) -> list[str]:
    """Split into lower-case words. Identifiers are taken apart, and so are changes of script."""
    if text.isascii():
        return _WORD.findall(_HUMP.sub(" ", text).lower())
    found = _WORD.findall(_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).lower())
    return ["".join(run) for word in found for _, run in groupby(word, script)]


def script(character: str) -> str:
    """Name a Korean, Japanese or Chinese script. A pattern for these takes too long to compile."""
    if character < "\u3005":
        return ""
    if "\uac00" <= character <= "\ud7af":
        return "hangul"
    if "\u3040" <= character <= "\u309f":
        return "hiragana"
    if "\u30a0" <= character <= "\u30ff":
        return "katakana"
    if "\u3400" <= character <= "\u9fff" or character == "\u3005":
        return "han"
    return ""


def terms(text: str) -> list[str]:
    """Give the stems of a text's content words, and character pairs where words are not spaced."""
    return [term for word in words(text) for term in word_terms(word)]


@lru_cache(CACHED_WORDS)
def is_content(word: str) -> bool:
    """Say whether one of `words` is spaced as English is, and has a meaning of its own."""
    return (
        1 < len(word) <= LONGEST_WORD
        and word not in STOP_WORDS
        and not word.isdigit()
        and not script(word[0])
    )


@lru_cache(CACHED_WORDS)
def word_terms(word: str) -> list[str]:
    """Give the search terms of one of `words`."""
    match script(word[0]):
        case "":
            return [stem(word)] if is_content(word) else []
        case "hiragana":  # Particles and endings.
            return []
        case "katakana" if len(word) > 1:
            # Loan words share too many pairs of syllables with each other.
            return [word[i : i + 3] for i in range(max(1, len(word) - 2))]
        case _ if len(word) == 1:
            return [] if word in _STOP_CHARACTERS else [word]
        case _:
            pairs = (word[i : i + 2] for i in range(len(word) - 1))
            return [pair for pair in pairs if pair not in _STOP_PAIRS]


@lru_cache(CACHED_WORDS)
def stem(word: str) -> str:
    """Strip English endings, so that "migrate", "migrating" and "migrations" are one term."""
    if word.endswith(("ies", "ied")) and len(word) > SHORTEST_STEM + 1:
        return word[:-3] + "y"
    for ending in _ENDINGS:
        # A longer ending needs a longer stem, or "comment" and "update" lose their meaning.
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM + (ending[0] in "am"):
            word = word[: -len(ending)]
            break
    else:
        if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 2:
            word = word[:-1]
    if len(word) > SHORTEST_STEM and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word
