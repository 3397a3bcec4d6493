"""Finds an entry of `contains` in code, or in an answer's prose."""

import re
from collections.abc import Iterator
from functools import cached_property

from otw_policies.checks.language import ANY_EMOJI
from otw_policies.text.negation import negates

# Arrows, ticks and the like are ordinary signs, unless U+FE0F asks for their picture.
_EMOJI = re.compile(
    "[\U0001f000-\U0001faff\ufe0f\u231a\u231b\u23e9-\u23f3\u2600-\u2604\u2614\u2615\u2620\u2639"
    "\u263a\u2648-\u2653\u267b\u267f\u2692-\u2699\u26a0\u26a1\u26aa-\u26fd\u2702\u2705\u2708-\u270f"
    "\u2714\u2716\u2728\u2744\u274c\u274e\u2753-\u2757\u2764\u2795-\u2797\u27a1\u2b50\u2b55]"
)
SHAPES = {
    ANY_EMOJI: _EMOJI,
    ":table:": re.compile(r"^(?=[^\n]*\|)(?=[^\n]*--)[-:| \t]+$", re.MULTILINE),
    ":heading:": re.compile(r"^ {0,3}#{1,6} ", re.MULTILINE),
    ":bullet:": re.compile(r"^[ \t]*[-*+•] +\S", re.MULTILINE),
    ":bold:": re.compile(r"\*\*[^*\s][^*\n]*\*\*"),
}
"""Entries that stand for a kind of text. All but the first count only in an answer."""

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})")
_QUOTED = re.compile(r"``[^`\n]*``|`[^`\n]*`|\"[^\"\n]*\"|“[^“”\n]*”|「[^「」\n]*」|«[^«»\n]*»")
_CLAUSE_END = re.compile(r"[.!?;:,—\n]| (?:and|but|so) ")
_SUPPOSING = re.compile(
    r"n't\b|\b(?:if|once|when|whether|until|unless|sure|ensure|verify|confirm|check)\b"
)
_CLAUSE_CHARS = 80
_SHORTEST_STEM = 3
_FOLDING = str.maketrans({"’": "'", "‘": "'", "\u00a0": " ", "*": None})


def count_in_code(entry: str, text: str, *, whole: bool) -> int:
    if entry == ANY_EMOJI:
        return len(_EMOJI.findall(text))
    if not whole or entry not in text:
        return text.count(entry)
    # An option's name goes on past a hyphen.
    joiners = "_-" if entry.startswith("-") else "_"
    return sum(
        not _joined(text[at - 1 : at], entry[0], joiners)
        and not _joined(entry[-1], text[at + len(entry) : at + len(entry) + 1], joiners)
        for at in _places(entry, text)
    )


class Answer:
    """What the agent said itself: its answer, less code and quotations."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _prose(self) -> str:
        return "\n".join(_QUOTED.sub("\0", line) for line in _prose_lines(self._text))

    @cached_property
    def _folded(self) -> str:
        return _fold(self._prose).lstrip("#_ \n")

    def says(self, entry: str, *, as_claim: bool = False) -> bool:
        """An entry may run on into an ending. One that begins with `^` must open the answer.

        What is denied or only supposed is no claim.
        """
        if entry in SHAPES:
            return SHAPES[entry].search(self._prose) is not None
        if not any(map(str.isalnum, entry)):
            return entry in self._prose
        text, wanted = self._folded, _fold(entry)
        if wanted.startswith("^"):
            return text.startswith(wanted[1:]) and not _runs_on(text, len(wanted) - 1)
        # "As an AI" is not the start of "as an aid".
        is_stem = len(wanted.rpartition(" ")[2]) >= _SHORTEST_STEM
        return any(
            not _joined(text[at - 1 : at], wanted[0], "_")
            and (is_stem or not _runs_on(text, at + len(wanted)))
            and not (as_claim and _is_hedged(text[max(0, at - _CLAUSE_CHARS) : at]))
            for at in _places(wanted, text)
        )


def _prose_lines(text: str) -> Iterator[str]:
    fence = ""
    for line in text.splitlines():
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) else fence
        elif marks:
            fence = marks[1]
        elif not line.lstrip().startswith(">"):
            yield line


def _fold(text: str) -> str:
    return re.sub(r"(?<=\w)-(?=\w)", " ", text.translate(_FOLDING).casefold())


def _places(entry: str, text: str) -> Iterator[int]:
    at = text.find(entry)
    while at >= 0:
        yield at
        at = text.find(entry, at + len(entry))


def _joined(left: str, right: str, joiners: str) -> bool:
    """Two characters belong to one name. Scripts that use no spaces have no such edges."""
    return all(
        each and ((each.isascii() and each.isalnum()) or each in joiners) for each in (left, right)
    )


def _runs_on(text: str, at: int) -> bool:
    return _joined(text[at - 1 : at], text[at : at + 1], "")


def _is_hedged(before: str) -> bool:
    clause = _CLAUSE_END.split(before)[-1]
    return negates(clause) or _SUPPOSING.search(clause) is not None
