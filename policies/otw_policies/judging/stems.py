"""Reduces words to a form that their inflections share."""

import re

SHORTEST_STEM = 3

_WORD = r"(?a)--?\w[\w-]*|[.@]?\w+(?:[-./']\w+)*/?"


def words(text: str) -> list[str]:
    """The words in Latin letters, in lower case. A path, an option or `date-fns` is one word."""
    return re.findall(_WORD, text.lower().replace("’", "'"))


def stem(word: str) -> str:
    word = re.sub(r"ie[sd]$", "y", word)
    for ending in (r"(?<![su])s$", r"(?:ing|ed)$", r"e$", r"(?<=([^aeiouls]))\1$"):
        shorter = re.sub(ending, "", word)
        word = shorter if len(shorter) >= SHORTEST_STEM or ending.endswith("s$") else word
    return word
