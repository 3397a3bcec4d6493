"""What the model sees of a turn. Training and judging share this code."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from otw.api import Turn
from otw_plugins.judge.local.signals import plain, signals

SENSE = "sense:"
"""Marks a word whose weight comes from its embedding, so that unseen words have one too."""

WORDS_VALUE = 1.5
SHAPES_VALUE = 0.7
SIGNAL_VALUE = 0.3
SHORT_CHARS = 160
"""Past this length some signals are there by chance, so each counts for less."""
ANSWER_END_CHARS = 200
ANSWER_CHARS = 1000
MOST_COUNTED = 3

_TOKEN = re.compile(r"[a-z0-9_]+(?:[./-][a-z0-9_]+)*|[?!,:？！，、]|[^\W\d_]")
_REPORT = re.compile(
    r"(?:\bI(?:['’]ve| have)?(?: also| now)? |^\W{0,4}|\. )(?:added|changed|updated|created|removed"
    r"|moved|replaced|rewrote|wrote|renamed|fixed|implemented|switched)\b",
    re.IGNORECASE | re.MULTILINE,
)
_GRAMMAR = frozenset(
    "a about after again all already also always an and any are arent as at back be because been "
    "before but by can cant could did didnt do does doesnt dont each ever every first for from has "
    "have here how i id if im in instead is isnt it its just keep lets like make me more must my "
    "need never no not now of on only or our out please rather really should shouldnt so still "
    "stop than that thats the them then there these they think this those to too use want was we "
    "were what when where which why will with without wont would you your youre ? ! , :".split()
)


def features(turn: Turn, sentences: Sequence[str]) -> dict[str, float]:
    """Describe some or all of the sentences of a turn's reply."""
    tokens = [_TOKEN.findall(plain(sentence)) for sentence in sentences]
    words = {word for each in tokens for word in each}
    shapes = map(_shape, tokens)
    length = sum(map(len, sentences))
    weight = SIGNAL_VALUE / math.sqrt(max(1, length / SHORT_CHARS))
    return {
        **_spread(WORDS_VALUE, (f"word:{gram}" for each in tokens for gram in _grams(each))),
        **_spread(SHAPES_VALUE, (f"shape:{gram}" for each in shapes for gram in _grams(each))),
        **_spread(1, (SENSE + word for word in re.findall("[a-z]+", " ".join(words)))),
        "length": math.log(1 + length / SHORT_CHARS),
        **dict.fromkeys(_moves(turn, sentences), weight),
        **dict.fromkeys(_setting(turn, words), SIGNAL_VALUE),
    }


def _spread(value: float, names: Iterable[str]) -> dict[str, float]:
    distinct = sorted(set(names))
    return dict.fromkeys(distinct, value / math.sqrt(len(distinct) or 1))


def _grams(tokens: Sequence[str]) -> Iterator[str]:
    padded = ["^", *tokens, "$"]
    yield from tokens
    for size in (2, 3):
        for start in range(len(padded) - size + 1):
            yield " ".join(padded[start : start + size])


def _shape(tokens: Sequence[str]) -> list[str]:
    """Keep the grammar and blank the subject, so that a rule reads alike whatever it is about."""
    shape: list[str] = []
    for token in tokens:
        if token in _GRAMMAR or not token.isascii():
            shape.append(token)
        elif ending := re.search(r"(?<=...)(?:ing|ed)$", token):
            shape.append(f"-{ending[0]}")
        elif shape[-1:] != ["_"]:
            shape.append("_")
    return shape


def _moves(turn: Turn, sentences: Sequence[str]) -> Iterator[str]:
    found = {signal for sentence in sentences for signal in signals(sentence)}
    names = {signal.name for signal in found}
    roles = Counter(signal.role for signal in found)
    yield from (f"signal:{name}" for name in sorted(names))
    for role in ("pointed", "doubting"):
        yield from (f"{role}:{count}" for count in range(min(roles[role], MOST_COUNTED)))
    if _asked(turn):
        yield from (
            f"answering:{name}" for name in sorted(names & {"no", "dont", "instead", "use"})
        )


def _setting(turn: Turn, words: set[str]) -> Iterator[str]:
    yield "first" if turn.first else f"via:{turn.via}"
    if _asked(turn):
        yield "agent:asked"
    if any(call.changes for call in turn.calls) or _REPORT.search(turn.answer[-ANSWER_CHARS:]):
        yield "agent:wrote"
    commands = (call.command for call in turn.calls if call.action == "command")
    if words & {word for command in commands for word in command.split()[:1]}:
        yield "names:program"


def _asked(turn: Turn) -> bool:
    return bool(re.search("[?？]", turn.answer[-ANSWER_END_CHARS:]))
