"""Whether a quote says what to do, or only points at something in its turn."""

from otw_policies.text.gloss import glossed
from otw_policies.text.lexicon import listed
from otw_policies.text.negation import NEGATIONS
from otw_policies.text.words import fold, script

MAX_READ = 400
ENOUGH_WORDS = 3
"""With this many words of substance, a "that" no longer carries the meaning."""
CHARS_PER_UNSPACED_WORD = 2

_POINTING = listed("pointing", "en")
_HOLLOW = listed("hollow", "en")
_DIRECTING = (listed("directing", "en") | NEGATIONS) - _HOLLOW
_EMPTY = _POINTING | _DIRECTING | _HOLLOW


def stands_alone(quote: str) -> bool:
    """Say whether a reader who has not seen the turn could follow the quote."""
    text = fold(glossed(quote[:MAX_READ]))
    words = [word for each in text.split() if (word := each.strip(".,!?;:…\"'()~"))]
    directs = not _DIRECTING.isdisjoint(words)
    substance = sum(_weight(word) for word in words if word not in _EMPTY)
    if not _POINTING.isdisjoint(words):
        return substance >= ENOUGH_WORDS - directs
    return substance >= 2 - directs


def _weight(word: str) -> int:
    """Count words, which Japanese and Chinese do not separate."""
    unspaced = sum(script(char) in ("han", "hiragana") for char in word)
    return max(unspaced // CHARS_PER_UNSPACED_WORD, any(map(str.isalpha, word)))
