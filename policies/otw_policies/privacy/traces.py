"""Tell whether a text gives away words that are to be forgotten.

An echo may be cut short, cased or escaped differently, or be no more than one telling word. So a
text is compared by its runs of words, and by its words that are not everyday ones.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from otw_policies.privacy.everyday import TOOLS
from otw_policies.privacy.telling import names_in, telling_words
from otw_policies.text.negation import negates
from otw_policies.text.scripts import CJK
from otw_policies.text.sentences import sentences
from otw_policies.text.words import is_content, script, words

RUN_WORDS = 4
"""This many words in a row make an excerpt."""
PROMPT_OPENING_WORDS = 8
QUOTE_OPENING_WORDS = 16
MOST_OF = 0.7
"""The share of a quote's runs that makes a text repeat it, and not just be a like sentence."""
EMBEDDED_FROM = 5
"""A word this long is also found inside another, as in `quokkapmrc`."""
SHORTEST_STUMP = 4
MAX_CLUES = 300
"""With more words to look for, it is quicker to split a text than to search it for each."""

_PIECE = re.compile(r"[^\s、。，]+")
_CUT_WORD = re.compile(rf"(?<!\w)(\w{{{SHORTEST_STUMP},}})\.\.\.")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
_SPACED_WORD = re.compile(rf"[^\W_{CJK}]+")
_CLAUSE_END = re.compile(r"[.,;:!?](?!\w)|\n")
_ASIDES = re.compile(
    r"\A(?:\W*(?:(?:no+|nope|nah|ok|okay|hmm+|ugh|wait|stop|again|actually|remember)\s*[,.:;!–—-]"
    r"|(?:please|and|also|but|from now on|going forward|i (?:said|told you))\b))+"
    r"|\b(?:please|thanks|ok|from now on|going forward)\W*\Z",
    re.IGNORECASE,
)
"""What stands before and after a rule, and is no part of it. A bare "no" is: it forbids."""

Run = tuple[str, ...]


class _Quote(NamedTuple):
    text: str
    runs: int
    meaning: set[str]
    """The words that carry it."""

    def is_said_in(self, text: str) -> bool:
        """A clause that narrows it or turns it round is a rule of its own."""
        if not self.meaning <= set(tokens(text)):
            return False
        clauses = [each for each in _CLAUSE_END.split(text) if self.meaning <= set(tokens(each))]
        return not clauses or not all(map(self._is_changed_by, clauses))

    def _is_changed_by(self, clause: str) -> bool:
        said, last = tokens(_ASIDES.sub("", clause)), tokens(self.text)[-1]
        following = (after for word, after in pairwise(said) if word == last)
        goes_on = any(is_content(word) and word not in self.meaning for word in following)
        return goes_on or (negates(clause) and not negates(self.text))


class Traces:
    """What some quotes, and the prompts that they came from, may have left in other texts."""

    def __init__(self, quotes: Iterable[str], prompts: Iterable[str] = ()) -> None:
        self._words: set[str] = set()
        self._names: set[str] = set()
        """These are telling only with their capital, as "Will" is."""
        self._runs: dict[Run, list[int]] = {}
        """By run of words, the quotes that have it."""
        self._quotes: list[_Quote] = []
        for quote in map(_normal, set(quotes)):
            self._words |= telling_words(quote)
            self._names |= names_in(quote)
            self._add_runs(quote)
        for prompt in prompts:
            if len(first := tokens(prompt)[:PROMPT_OPENING_WORDS]) >= RUN_WORDS:
                self._runs.setdefault(first, [])
        self._lengths = {len(run) for run in self._runs}
        self._starts = {run[0] for run in self._runs}
        self._stems = {word[:EMBEDDED_FROM] for word in self._words}
        self._unspaced = {word for word in self._words if script(word[0])}
        self._stumps = {word[:SHORTEST_STUMP].casefold() for word in self._words | self._names}
        self._clues = self._stumps.union(*self._runs)
        self._plain: set[str] = set()
        """Words that were looked at, and hold no telling one."""

    def allow(self, kept: str) -> None:
        """The words of a quote that stays give nothing away."""
        self._words -= telling_words(_normal(kept))
        self._names -= set(_SPACED_WORD.findall(kept))

    def touches(self, text: str) -> bool:
        """Whether it has any excerpt or telling word. This errs on the side of erasing."""
        return any(
            any(self._telling_in(reading)) or any(self._excerpts(tokens(reading)))
            for reading in self._readings(text)
        )

    def is_repeated_in(self, text: str) -> bool:
        """Whether it has most of a quote, or a rare word."""
        return any(
            not TOOLS.issuperset(self._telling_in(reading)) or self._mostly(tokens(reading))
            for reading in self._readings(text)
        )

    def is_copied_in(self, text: str) -> bool:
        """Whether it says all that a quote says. A like rule about something else is no copy."""
        return any(
            self._quotes[at].is_said_in(reading)
            for reading in self._readings(text)
            for at in self._mostly(tokens(reading))
        )

    def without(self, text: str) -> str:
        """The text with `…` for each rare word, or nothing if it has an excerpt."""
        if any(any(self._excerpts(tokens(reading))) for reading in self._readings(text)):
            return ""
        if not self.is_repeated_in(text):
            return text
        return _PIECE.sub(lambda piece: "…" if self.is_repeated_in(piece[0]) else piece[0], text)

    def _add_runs(self, quote: str) -> None:
        said = tokens(quote)
        # A letter of an unspaced script is about half a word.
        unspaced = sum(bool(script(token[0])) for token in said) * 2 > len(said)
        found = set(runs(said, min(len(said), RUN_WORDS * (2 if unspaced else 1))))
        for run in filter(None, found):
            self._runs.setdefault(run, []).append(len(self._quotes))
        meaning = {token for token in said if is_content(token) or not token.isalpha()}
        self._quotes.append(_Quote(quote, len(found), set(said) if unspaced else meaning))

    def _readings(self, text: str) -> list[str]:
        """As it stands too, since the backslash in a Windows path starts no escape."""
        readings = [_normal(text)]
        if "\\" in text:
            readings.append(_normal(_ESCAPE.sub(lambda code: chr(int(code[1] or "20", 16)), text)))
        return list(filter(self._has_clues, readings))

    def _has_clues(self, text: str) -> bool:
        """Nearly every text has none, and need not be split into words."""
        if len(self._clues) > MAX_CLUES:
            return True
        present = set(filter(text.casefold().__contains__, self._clues))
        return not present.isdisjoint(self._stumps) or any(map(present.issuperset, self._runs))

    def _excerpts(self, said: Run) -> Iterator[Run]:
        for start in (at for at, token in enumerate(said) if token in self._starts):
            for length in self._lengths:
                run = said[start : start + length]
                # A quote such as "no" is in half of all texts, and only a whole one is its copy.
                if run in self._runs and (len(run) >= RUN_WORDS - 1 or run == said):
                    yield run

    def _mostly(self, said: Run) -> list[int]:
        """The quotes that it has most of."""
        shared = Counter(at for run in set(self._excerpts(said)) for at in self._runs[run])
        return [at for at, count in shared.items() if count >= MOST_OF * self._quotes[at].runs]

    def _telling_in(self, text: str) -> Iterator[str]:
        folded = text.casefold()
        for word in set(words(folded)) - self._plain:
            found = [word] if word in self._words else self._embedded(word)
            if not found:
                self._plain.add(word)
            yield from found
        if self._names:
            yield from self._names.intersection(_SPACED_WORD.findall(text))
        if not text.isascii():
            yield from (word for word in self._unspaced & self._words if word in folded)
        for stump in _CUT_WORD.findall(folded) if "..." in text else ():
            if telling_words(stump):
                yield from (word for word in self._words if word.startswith(stump))

    def _embedded(self, word: str) -> list[str]:
        if self._stems.isdisjoint(map("".join, runs(word, EMBEDDED_FROM))):
            return []
        return [each for each in self._words if len(each) >= EMBEDDED_FROM and each in word]


def tokens(text: str) -> Run:
    """The words of a text in lower case, and each letter of a script that has no spaces."""
    said = words(_normal(text).casefold())
    if text.isascii():
        return tuple(said)
    return tuple(token for word in said for token in (word if script(word[0]) else (word,)))


def openings(quote: str) -> set[Run]:
    """Enough of a quote to know it by, also where it was said with other words around it."""
    telling = [each for each in sentences(quote) if telling_words(each) - TOOLS]
    parts = {quote, *telling}
    return {opening(each) for part in parts for each in (part, _ASIDES.sub("", part))} - {()}


def opening(quote: str) -> Run:
    """One such as "not that" has none."""
    first = tokens(quote)[:QUOTE_OPENING_WORDS]
    short = len(first) < RUN_WORDS
    return () if short and (len(first) == 1 or not telling_words(quote)) else first


def runs(items: Sequence[str], length: int) -> Iterator[Run]:
    return (tuple(items[at : at + length]) for at in range(len(items) - length + 1))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
