"""Which of a quote's words give it away, each by itself."""

import re
from collections.abc import Iterator

from otw_policies.privacy.everyday import SHORT, TOOLS, is_everyday
from otw_policies.text.scripts import CJK
from otw_policies.text.words import STOP_WORDS, script, words

PAIR = 2
UNSPACED_LETTERS = 3
"""Where words have no spaces or take particles, this many letters stand for one."""

_NAME = re.compile(
    rf"(?:(?<=[^\W_A-Z][ ,])|(?<=[^\W_], )|(?<=[{CJK}]))"
    r"[\"'`]?([A-Z][a-z]*)(?![A-Za-z\d'])"
)
_EVERYDAY_NAME = re.compile(r"\b(?:Will|May|Max|Page)(?='s\b| (?:is|has|must|should|does|can)\b)")
"""At a sentence's start the capital tells nothing, so the verb must."""
_KOREAN_NOUN = re.compile(
    r"(..)(?:씨|님)?(?:은|는|이|가|을|를|의|도|만|와|과|랑|에게|한테)|(.[^지고해요게면자다줘라야마할한된는은을를에로])"
)


def telling_words(quote: str) -> set[str]:
    """In lower case. Of a script without spaces, they are a few letters each."""
    return {each for word in words(quote.casefold()) for each in _telling(word)}


def names_in(quote: str) -> set[str]:
    """Words with a capital in mid-sentence. "Will" and "Q" tell what "will" and "q" do not."""
    found = (*_NAME.findall(quote), *_EVERYDAY_NAME.findall(quote))
    return {name for name in found if name != "I" and name.lower() not in TOOLS}


def _telling(word: str) -> Iterator[str]:
    kind = script(word[0])
    if not kind:
        short = len(word) <= PAIR
        common = word in STOP_WORDS or (word in SHORT if short else is_everyday(word))
        if word in TOOLS or not (common or len(word) == 1 or (short and word.isdigit())):
            yield word
    elif kind != "hiragana":
        pieces = _of_han(word) if kind == "han" else _of_syllables(word, kind)
        yield from (piece for piece in pieces if piece not in SHORT and not is_everyday(piece))


def _of_syllables(word: str, kind: str) -> Iterator[str]:
    yield from _pieces(word, UNSPACED_LETTERS)
    if kind == "hangul" and (noun := _KOREAN_NOUN.fullmatch(word)):
        yield noun[1] or noun[2]
    elif kind == "katakana" and len(word) == PAIR:
        yield word


def _of_han(word: str) -> Iterator[str]:
    """Many words have two letters, but two that straddle a known word are none."""
    unknown = set(range(len(word)))
    for at in range(len(word)):
        for piece in (word[at : at + PAIR], word[at]):
            if piece in SHORT or piece in STOP_WORDS:
                unknown -= set(range(at, at + len(piece)))
    for at, piece in enumerate(_pieces(word, PAIR)):
        if {at, at + 1} <= unknown:
            yield piece
    for at, piece in enumerate(_pieces(word, UNSPACED_LETTERS)):
        if unknown.intersection(range(at, at + UNSPACED_LETTERS)):
            yield piece


def _pieces(word: str, length: int) -> Iterator[str]:
    return (word[at : at + length] for at in range(len(word) - length + 1))
