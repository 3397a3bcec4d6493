"""Text to words, stems and search terms.

Nothing here is cached: a cache of words would outlive the erasure of the text that they came from.
"""

import re
import unicodedata

from otw_policies.text.lexicon import listed
from otw_policies.text.scripts import CJK, SCRIPTS

SHORTEST_STEM = 3
LONGEST_WORD = 30

STOP_WORDS = listed("stop")
"""Words with no topic, as `words` gives them. Of unspaced scripts, characters and their pairs."""

_SCRIPT = re.compile("|".join(f"(?P<{name}>[{chars}])" for name, chars in SCRIPTS.items()))
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_WORD = re.compile(
    "".join(rf"(?:(?=\w)[{each}])+|" for each in SCRIPTS.values()) + rf"[^\W_{CJK}]+"
)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_NAME = re.compile(r"\w[/_.](?!md\b)\w|[a-z][A-Z][a-z]|(?<![a-z])\d")
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ments", "ment", "ing", "ed", "es")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "\xa0": " ", "\ufeff": None, "\r": None, "`": None})


def fold(text: str) -> str:
    """Lower the case, and drop or straighten the marks that only dress a word."""
    return text.lower().translate(_PLAIN)


def words(text: str) -> list[str]:
    """Split into lower-case words. Identifiers are taken apart, and so are changes of script."""
    if text.isascii():
        return _ASCII_WORD.findall(_HUMP.sub(" ", text).lower())
    return _WORD.findall(_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).lower())


def without_names(text: str) -> str:
    """Leave out identifiers, paths and numbers, whose parts only look like words."""
    return " ".join(each for each in text.split(" ") if not (each.isascii() and _NAME.search(each)))


def script(character: str) -> str:
    """One of `SCRIPTS`, or "" for any other."""
    found = None if character.isascii() else _SCRIPT.match(character)
    return (found and found.lastgroup) or ""


def terms(text: str) -> list[str]:
    """Give the stems of a text's content words, and character pairs where words are not spaced."""
    return [term for word in words(text) for term in word_terms(word)]


def is_content(word: str) -> bool:
    """Say whether one of `words` is spaced as English is, and has a meaning of its own."""
    return (
        1 < len(word) <= LONGEST_WORD
        and word not in STOP_WORDS
        and not word.isdigit()
        and not script(word[0])
    )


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
        case _:
            pairs = (word[i : i + 2] for i in range(max(1, len(word) - 1)))
            return [pair for pair in pairs if pair not in STOP_WORDS]


def stem(word: str) -> str:
    """Strip English endings, so that "migrate", "migrating" and "migrations" are one term."""
    if word.endswith(("ies", "ied")) and len(word) > SHORTEST_STEM + 1:
        return word[:-3] + "y"
    for ending in _ENDINGS if word.endswith(_ENDINGS) else ():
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
