"""Whether a message is the one before it, edited and sent again."""

import re
from difflib import SequenceMatcher

from otw_policies.text.words import STOP_WORDS, script, words

FROM_LIKENESS = 0.8
COMPARED_CHARS = 1000
SHORTEST_MISSPELLING = 4

_NAME = re.compile(r"\w+(?:[./-]\w+)+", re.ASCII)


def is_edited_copy(earlier: str, later: str) -> bool:
    """An edit adds words or mends typos. One that swaps a word for another says something new."""
    before, after = earlier[:COMPARED_CHARS], later[:COMPARED_CHARS]
    extends = len(before.split()) > 2 and after.startswith(before)
    if not extends and SequenceMatcher(None, before, after, autojunk=False).ratio() < FROM_LIKENESS:
        return False
    if set(_NAME.findall(before)) - set(_NAME.findall(after)):
        return False  # package-lock.json has all the words of package.json.
    old, new = set(words(before)), set(words(after))
    return all(any(_mends(gone, word) for word in new - old) for gone in old - new - STOP_WORDS)


def _mends(typo: str, word: str) -> bool:
    """The word had letters swapped, left out or put in."""
    if script(typo[0]):  # An unspaced run is many words.
        return word.startswith(typo)
    if not typo.isalpha():
        return False
    shorter, longer = sorted((typo, word), key=len)
    one_off = any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
    slipped = one_off and typo[0] == word[0] and len(typo) >= SHORTEST_MISSPELLING
    return slipped or sorted(typo) == sorted(word)
