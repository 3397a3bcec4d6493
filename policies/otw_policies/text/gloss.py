"""Puts Korean, Japanese and Chinese into English words and order, so that one grammar reads all.

Only the words in each language's `gloss` tables are known. Others stay as they are, and so do
names, code and quotations.
"""

import re
from functools import cache

from otw_policies.text.lexicon import table
from otw_policies.text.scripts import CJK, SCRIPTS

_HANGUL = SCRIPTS["hangul"]
_LANGUAGES = (
    ("ko", re.compile(f"[{_HANGUL}]")),
    ("ja", re.compile(f"[{SCRIPTS['hiragana']}{SCRIPTS['katakana']}]")),
    ("zh", re.compile(f"[{SCRIPTS['han']}]")),
)
_QUOTED = r"`[^`\n]+`|\"[^\"\n]+\"|“[^”\n]+”|「[^」\n]+」|『[^』\n]+』|'[^'\n]+'"
_PUNCTUATION = dict(zip("，、。！？；：（）", ",,.!?;:()", strict=True))
_BREAK = r"[，、。！？；：（）\n]|[,.!?;:](?!\S)"
_NO_NOUNS = frozenset(
    {"", "always", "this time", "i", "never", "never use", "only", "please"}
).union(table("en", "verbs"))
_ENDING = re.compile(f"[{SCRIPTS['hiragana']}]+")


def glossed(text: str) -> str:
    """Text with none of those languages outside its quotations comes back as it is."""
    prose = "" if text.isascii() else re.sub(_QUOTED, "", text)
    code = next((code for code, letters in _LANGUAGES if letters.search(prose)), None)
    if code is None:
        return text
    pattern, known = _glossary(code)
    clause = _Clause()
    said: list[str] = []
    stem_end = -1
    for found in pattern.finditer(text):
        kind, english = known.get(found[0], ("", found[0]))
        if found.lastgroup == "break":
            said += [*clause.close(), _PUNCTUATION.get(english, english)]
        elif kind == "closers":
            said += [english, *clause.close(), ","]
        elif kind:
            clause.add(kind, english)
        elif not _is_ending(english, code, follows_stem=found.start() == stem_end):
            clause.add("words", english)
        stem_end = found.end() if kind and english else -1
    return re.sub(r"(?: ,)+(?= [,.!?;:]|$)", "", " ".join(filter(None, [*said, *clause.close()])))


class _Clause:
    """Gathers a clause as verbs, then objects, then the phrases that a postposition ends."""

    def __init__(self) -> None:
        self._verbs: list[str] = []
        self._objects: list[str] = []
        self._phrases: list[str] = []
        self._noun: list[str] = []

    def add(self, kind: str, english: str) -> None:
        if kind == "postpositions":
            self._phrases += [english, *self._noun] if self._noun else []
            self._noun = []
        elif kind == "words" and english not in _NO_NOUNS:
            self._noun.append(english)
        else:
            self._objects += self._noun
            self._noun = []
            if kind == "verbs":
                self._verbs.insert(0, english)
            elif self._phrases and english:
                self._verbs.append(english)
            else:
                self._objects.append(english)

    def close(self) -> list[str]:
        words = [*self._verbs, *self._objects, *self._noun, *self._phrases]
        self._verbs, self._objects, self._phrases, self._noun = [], [], [], []
        return words


def _is_ending(letters: str, code: str, *, follows_stem: bool) -> bool:
    if code == "ko":
        return follows_stem and not letters.isascii()
    return _ENDING.fullmatch(letters) is not None


@cache
def _glossary(code: str) -> tuple[re.Pattern[str], dict[str, tuple[str, str]]]:
    known = {
        entry: (kind, english)
        for kind in ("closers", "verbs", "postpositions", "words")
        for english, entries in table(code, "gloss", kind).items()
        for entry in entries
    }
    # A lone Korean syllable is a word of its own only where it ends one, or a negation follows.
    alone = f"(?=지 ?[마말않]|[면도고]|[^{_HANGUL}]|$)"
    entries = "|".join(
        re.escape(entry) + (alone if code == "ko" and len(entry) == 1 else "")
        for entry in sorted(known, key=len, reverse=True)
    )
    unknown = "|".join(f"[{each}](?:(?!{entries})[{each}])*" for each in SCRIPTS.values())
    other = rf"(?:(?!{_BREAK})[^\s{CJK}“「『])+"
    return re.compile(f"{_QUOTED}|(?P<break>{_BREAK})|{entries}|{unknown}|{other}"), known
