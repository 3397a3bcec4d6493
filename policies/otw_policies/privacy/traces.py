"""Tell whether a text gives away words that are to be forgotten.

A copy may be cut short, cased or escaped differently, or be no more than one telling word. So a
text is compared by its runs of words, and by its words that are not everyday ones.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from otw_policies.privacy.everyday import EVERYDAY, TOOLS

RUN_WORDS = 4
"""This many words in a row make an excerpt."""
OPENING_WORDS = 8
MOST_OF = 0.7
"""The share of a quote's runs that makes a text a copy of it, and not just a like sentence."""
SHORTEST_WORD = 3
EMBEDDED_FROM = 5
"""A word this long is also found inside another, as in `quokkapmrc`."""
UNSPACED_LETTERS = 3
"""Where words have no spaces or take particles, this many letters stand for one."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+")
_UNSPACED_WORD = re.compile("[\u30a1-\u30ff]+|[\u3400-\u9fff]+|[\uac00-\ud7a3]+")
_PIECE = re.compile(r"[^\s、。，]+")
_CUT_WORD = re.compile(r"(?<!\w)(\w{4,})\.\.\.")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")

Run = tuple[str, ...]


class Traces:
    """What some quotes, and the prompts that they came from, may have left in other texts."""

    def __init__(self, quotes: Iterable[str], prompts: Iterable[str] = ()) -> None:
        self._words: set[str] = set()
        self._runs: dict[Run, list[int]] = {}
        """By run of words, the quotes that have it."""
        self._sizes: list[int] = []
        for quote in map(_fold, set(quotes)):
            self._words.update(word for word in terms(quote) if _is_telling(word))
            self._add_runs(tuple(_TOKEN.findall(quote)))
        for prompt in prompts:
            opening = tuple(_TOKEN.findall(_fold(prompt)))[:OPENING_WORDS]
            if len(opening) >= RUN_WORDS:
                self._runs.setdefault(opening, [])
        self._lengths = {len(run) for run in self._runs}
        self._starts = {run[0] for run in self._runs}
        self._stems = {word[:EMBEDDED_FROM] for word in self._words}
        self._plain: set[str] = set()
        """Words that were looked at, and hold no telling one."""

    def allow(self, kept: str) -> None:
        """The words of a quote that stays give nothing away."""
        self._words.difference_update(terms(_fold(kept)))

    def touches(self, text: str) -> bool:
        """Whether it has any excerpt or telling word. This errs on the side of erasing."""
        return any(
            any(self._telling_words(reading)) or any(self._excerpts(reading))
            for reading in _readings(text)
        )

    def is_repeated_in(self, text: str) -> bool:
        """Whether it has most of a quote, or a rare word. This is for text worth keeping."""
        for reading in _readings(text):
            if not TOOLS.issuperset(self._telling_words(reading)):
                return True
            shared = [quote for run in set(self._excerpts(reading)) for quote in self._runs[run]]
            if any(shared.count(quote) >= MOST_OF * self._sizes[quote] for quote in set(shared)):
                return True
        return False

    def without(self, text: str) -> str:
        """The text with `…` for each rare word, or nothing if it has an excerpt."""
        if any(any(self._excerpts(reading)) for reading in _readings(text)):
            return ""
        return _PIECE.sub(lambda piece: "…" if self.is_repeated_in(piece[0]) else piece[0], text)

    def _add_runs(self, tokens: Run) -> None:
        # A letter of an unspaced script is about half a word.
        unspaced = sum(not _WORD.match(token) for token in tokens) * 2 > len(tokens)
        runs = set(_runs(tokens, min(len(tokens), RUN_WORDS * (2 if unspaced else 1))))
        for run in filter(None, runs):
            self._runs.setdefault(run, []).append(len(self._sizes))
        self._sizes.append(len(runs))

    def _excerpts(self, text: str) -> Iterator[Run]:
        tokens = tuple(_TOKEN.findall(text))
        for start in (at for at, token in enumerate(tokens) if token in self._starts):
            for length in self._lengths:
                run = tokens[start : start + length]
                # A quote such as "no" is in half of all texts, and only a whole one is its copy.
                if run in self._runs and (len(run) >= RUN_WORDS - 1 or run == tokens):
                    yield run

    def _telling_words(self, text: str) -> Iterator[str]:
        if not self._words:
            return
        for term in set(terms(text)) - self._plain:
            found = [term] if term in self._words else self._embedded(term)
            if not found:
                self._plain.add(term)
            yield from found
        for stump in _CUT_WORD.findall(text) if "..." in text else ():
            if _is_telling(stump):
                yield from (word for word in self._words if word.startswith(stump))

    def _embedded(self, term: str) -> list[str]:
        stems = {term[at : at + EMBEDDED_FROM] for at in range(len(term) - EMBEDDED_FROM + 1)}
        if stems.isdisjoint(self._stems):
            return []
        return [word for word in self._words if len(word) >= EMBEDDED_FROM and word in term]


def terms(text: str) -> list[str]:
    """The words of a text that is already in lower case."""
    words = _WORD.findall(text)
    for word in () if text.isascii() else _UNSPACED_WORD.findall(text):
        words += map("".join, _runs(word, UNSPACED_LETTERS))
    return words


def _is_telling(word: str) -> bool:
    if word in TOOLS:
        return True
    bases = {word, *(word.removesuffix(end) + e for end in _ENDINGS for e in ("", "e"))}
    return len(word) >= SHORTEST_WORD and EVERYDAY.isdisjoint(bases)


def _runs(items: Sequence[str], length: int) -> Iterator[Run]:
    return (tuple(items[at : at + length]) for at in range(len(items) - length + 1))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _readings(text: str) -> Iterator[str]:
    """As it stands too, since the backslash in a Windows path starts no escape."""
    yield _fold(text)
    if "\\" in text:
        yield _fold(_ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), text))
