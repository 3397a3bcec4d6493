"""A sentence as it was typed: words, paths and options whole, with code spans and quotations."""

import re
from typing import NamedTuple

_BULLET = re.compile(r"^[ \t>]*(?:(?:[-*+•–]|\d{1,2}[.)]|#{1,6}|\[[ xX]\])[ \t]+)*", re.MULTILINE)
_CODE = r"`[^`\n]+`"
# Stars and underscores also stand in globs and in names such as __init__.
_EMPHASIS = re.compile(
    rf"{_CODE}|(?<![\w/*.])(?P<mark>\*{{1,3}}|_{{1,2}}(?=[A-Z]|[\w']+ |never|not|always|don))"
    r"(?![\s/*_])(?P<inner>(?:[^\n*`]|`[^`\n]*`){1,300}?)(?<![\s/])(?P=mark)(?![a-zA-Z0-9/*]|\.\w)"
)
_LINK = re.compile(r"\[([^\]\n]{1,200})\]\([^)\s]+\)")
_TOKEN = re.compile(
    r"`+(?P<code>[^`\n]+)`+(?:-(?=[a-z]))?"  # In "`k`-prefixes" the hyphen begins no option.
    r"|(?P<quote>\"[^\"\n]+\"|“[^”\n]+”|「[^」\n]+」|『[^』\n]+』"
    r"|(?<![\w'])'(?:[^'\n]|(?<=\w)'(?=\w))+'(?!\w))"
    r"|(?P<word>->|=>|e\.g\.|i\.e\.|</?\w+ ?/?>"
    r"|(?<= )(?:!!(?= )|--(?= \.)|:[a-z]+\b|\./\.\.\.)|(?<= )\.(?= (?:or|and) |,|$)"
    r"|(?<=checkout )(?:--|\.)(?!\S)|(?:(?<=add )|(?<=restore ))\.(?!\S)"
    r"|(?:try|as|panic|dbg|e?println|todo|unimplemented|unreachable)!(?= [a-z]|,)"
    r"|[a-z]\w+: (?:true|false)\b(?! [a-z]+s\b)|(?:# ?)?type: ignore"
    r"|(?:[\w@$*~/\\\ue000]|[-.!#]{1,2}(?=[\w/*]))"
    r"(?:[\w@$*~/\\=+#\ue000-]|\{[\w,]+\}|\([^\s()]*\)|[.:']+(?=[\w*/{])|!(?=\())*)"
    r"|(?P<mark>[^ \t])"
)
_STRAIGHT = str.maketrans(
    {"’": "'", "‘": "'", "\xa0": " ", "\ufeff": None, "\r": None, "\ufe0f": None}
)


class Token(NamedTuple):
    kind: str
    """`word`, `code` (it stood in backticks), `quote` or `mark`."""
    text: str


def undressed(text: str) -> str:
    """The text less its bullets, emphasis and links' addresses."""
    text = _LINK.sub(r"\1", _BULLET.sub("", text.translate(_STRAIGHT)))
    return _EMPHASIS.sub(lambda found: found["inner"] or found[0], text)


def tokens(text: str) -> list[Token]:
    found = ((each.lastgroup or "", each) for each in _TOKEN.finditer(text))
    return [
        Token(kind, each[kind][1:-1] if kind == "quote" else each[kind]) for kind, each in found
    ]
